#!/bin/bash
# The object's shape, and the other output forms.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

stack_notes() { readelf -SW "$1" | awk '/GNU-stack/ { count++ } END { print count + 0 }'; }

scenario_shape() {
    zti emit --set abi -o abi.o
    expect 0 zti verify --exact abi.o
    # Itanium C++ ABI 2.9.2.
    abi_list=$(family v Dn b w c a h s t i j l m x y f d e Du Ds Di Df Dd De Dh)
    same "the ABI's list" "$(rtti_symbols abi.o)" "$abi_list"
    eu-elflint --gnu-ld -q abi.o
    same "weak" "$(nm --defined-only abi.o | cut -d' ' -f2 | words)" V
    same "a group each" "$(readelf -g abi.o | grep -c '^COMDAT group')" 150
    same "vtables" "$(nm -uj abi.o | c++filt | paste -sd,)" \
        "vtable for __cxxabiv1::__pointer_type_info,vtable for __cxxabiv1::__fundamental_type_info"
}

scenario_streams_and_devices() {
    zti emit --set abi -o abi.o
    zti emit --set abi -o - | cmp - abi.o
    zti emit --set abi -o /dev/null
    [ -c /dev/null ] || fail "/dev/null was replaced"
    echo -n first >appended; zti emit --set abi -o /dev/stdout >>appended
    cmp <(echo -n first; cat abi.o) appended
}

scenario_same_types_same_bytes() {
    zti emit --types 'const __fp16, std::float16_t' -o one.o
    zti emit --types 'DF16_,_ZTIPKDh,half *' -o other.o
    cmp one.o other.o
}

scenario_binding() {
    zti emit --set abi -o abi.o
    zti emit --types half --strong --hidden -o strong.o
    same "strong and hidden" "$(readelf -sW strong.o | awk '$4 == "OBJECT" { print $5, $6 }' | words)" "GLOBAL HIDDEN"
    fails g++ -shared strong.o strong.o; says "multiple definition"
    g++ -shared abi.o abi.o -o twice.so
}

scenario_hardening() {
    zti emit --set abi -o abi.o
    echo 'void _start(void) {}' | gcc -fcf-protection -fPIC -xc -c - -o start.o
    g++ -shared -nostdlib -Wl,-z,relro,-z,cet-report=error,--fatal-warnings start.o abi.o -o marked.so
    expect 0 readelf -nlW marked.so; says 'IBT, SHSTK'; says 'GNU_STACK.* RW '
    read -r relro size < <(awk '$1 == "GNU_RELRO" { print $3, $6 }' out)
    address=0x$(nm marked.so | awk '$3 == "_ZTIPKDh" { print $1 }')
    ((address >= relro && address < relro + size)) || fail "the type_info is writable"
}

scenario_archive() {
    # An archive gives a link only the types that it uses.
    zti emit --set all -o all.a
    printf '#include <typeinfo>\nint main() { return !typeid(__fp16 *).name(); }' | $CLANGXX -xc++ -c - -o user.o
    for linker in bfd gold "lld-$LLVM" mold; do
        $CLANGXX -fuse-ld="$linker" user.o all.a -o user; ./user
        same "$linker takes one member" "$(rtti_symbols --defined-only user)" "$(family Dh)"
    done
    expect 0 zti verify --set all --exact all.a
    cp all.a indexed.a; ranlib indexed.a
    same "the index" "$(nm -s all.a)" "$(nm -s indexed.a)"
}

scenario_version_script() {
    zti emit --set abi -o abi.o
    zti emit --set abi --version-node RT_1 -o abi.map
    for linker in bfd "lld-$LLVM"; do
        $CLANGXX -fuse-ld="$linker" -shared abi.o -Wl,--version-script=abi.map -o versioned.so
        same "$linker: the map" "$(nm -D versioned.so | grep -c '_ZT[IS].*@@RT_1')" 150
    done
    expect 2 zti emit --set abi --version-node '1;' -o bad.map
}

scenario_list() {
    zti emit --set abi -o abi.o
    same "the list" "$(zti emit --set abi --format txt -o - | words)" "$(nm -j --defined-only abi.o | words)"
}

scenario_stack_note_follows_the_file() {
    echo 'int x;' >x.c; gcc -c x.c -o marked.o
    objcopy -R .note.GNU-stack marked.o unmarked.o
    for file in marked.o unmarked.o; do
        zti emit --types half --like $file -o ours.o
        ld -shared --fatal-warnings $file ours.o -o linked.so
        same $file "$(stack_notes ours.o)" "$(stack_notes $file)"
    done
}

scenario_stack_note_follows_gcc() {
    for target in $CROSS; do
        echo 'int x;' | "$(cross_gxx "$target")" -xc++ -c - -o theirs.o
        zti emit --target "$target" --types half -o ours.o
        same "$target" "$(stack_notes ours.o)" "$(stack_notes theirs.o)"
    done
}

scenario_code_object_version() {
    for version in 4 5 6; do
        echo 'int x;' | $CLANG --target=amdgcn-amd-amdhsa -mcpu=gfx90a -mcode-object-version=$version -nogpulib -xc -c - -o theirs.o
        zti emit --types i --target amdgcn-amd-amdhsa --cpu gfx90a --code-object-version $version -o named.o
        zti emit --types i --like theirs.o -o like.o
        "$LLD" -r --fatal-warnings theirs.o named.o like.o -o linked.o
    done
    expect 0 zti emit --types i --target amdgcn-amd-amdhsa --cpu gfx90a -o ours.o
    says 'code object version 6.*--code-object-version'
    expect 0 zti emit --types i --like theirs.o -o ours.o; never_says .
}

run_scenarios "$@"
