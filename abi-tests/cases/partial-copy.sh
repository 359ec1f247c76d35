#!/bin/bash
# By default the library copies only the parts of a large file that it reads. None may be missed.
# Not under sanitizers, since the program here is built without them.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

read_alike() {
    gcc -I "$SOURCE/include" "$FIXTURES/copied-and-mapped.c" -L "$ZTI_BUILD" -lzti -Wl,-rpath,"$ZTI_BUILD" -o compare
    MALLOC_PERTURB_=90 expect 0 ./compare "$@"
    (($(cat out) > 100)) || fail "only $(cat out) records were compared"
}

scenario_runtimes() {
    local target
    for target in $CROSS; do cp "$(library libstdc++.so "$(cross_gxx "$target")")" "$target.so"; done
    read_alike ./*.so "$(library libstdc++.so g++)" "$(library libstdc++.a g++)"
}

scenario_a_large_library() {
    read_alike "$(ldd "$(command -v "$CLANG")" | awk '/libLLVM/ { print $3 }')"
}

# Only a string among its constants shows that the stripped library has a name of its own for Tag.
scenario_a_name_among_many_constants() {
    local head='#include <typeinfo>
        struct Tag {}; __attribute__((visibility("default"))) bool is_tag(const std::type_info &);'
    $LIBCXX -O2 -shared -fPIC -s -fvisibility=hidden -xc++ - -o libtag.so <<<"$head"'
        extern const char filler[3 << 20] = {1};
        bool is_tag(const std::type_info &type) { return type == typeid(Tag) && !filler[*type.name()]; }'
    $LIBCXX -xc++ - -xnone ./libtag.so -o app <<<"$head int main() { return !is_tag(typeid(Tag)); }"
    fails ./app; expect 1 zti audit app; says Tag
    read_alike app "$(library libstdc++.so g++)"
}

scenario_without_section_headers() {
    "llvm-objcopy-$LLVM" --strip-sections "$(library libstdc++.so g++)" bare.so
    read_alike bare.so
}

scenario_static_programs() {
    printf '#include <iostream>\nint main() { std::cout << 1; }' | g++ -xc++ -c - -o main.o
    g++ -static main.o -o fixed; strip fixed -o stripped
    g++ -static-pie -Wl,-z,pack-relative-relocs main.o -o packed
    read_alike fixed stripped packed
}

scenario_truncated() {
    head -c 1500000 "$(library libstdc++.so g++)" >short.so
    read_alike short.so "$(library libstdc++.so g++)"
}

run_scenarios "$@"
