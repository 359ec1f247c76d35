#!/bin/bash
# The C output.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

scenario_same_as_the_object() {
    zti emit --set abi -o abi.o
    zti emit --set abi -o abi.c
    for compiler in "gcc -std=c89" "$CLANG -std=c17" "g++ -xc++" "$CLANGXX -xc++"; do
        $compiler -Wall -Wextra -pedantic -Werror -fPIC -fvisibility=hidden -c abi.c -o from-c.o
        same "$compiler" "$(records from-c.o)" "$(records abi.o)"
        expect 0 zti verify --exact from-c.o
    done
}

scenario_other_formats() {
    for target in arm64-apple-macos x86_64-apple-macos x86_64-w64-mingw32 i686-w64-mingw32 wasm32-wasip1; do
        zti emit --target $target --types _Float16 -o other.c
        $CLANG --target=$target -Wall -Werror -c other.c
        same "$target" "$(rtti_symbols --defined-only --extern-only other.o)" "$(family DF16_)"
        same "$target: the vtables" "$("llvm-nm-$LLVM" -uC other.o | grep -c 'vtable for __cxxabiv1::')" 2
        cp other.o again.o
        case $target in
        *apple*) "ld64.lld-$LLVM" -arch "${target%%-*}" -platform_version macos 12 12 -dylib -undefined dynamic_lookup other.o again.o ;;
        wasm*) "wasm-ld-$LLVM" -r other.o again.o -o linked.o ;;
        esac
    done
}

scenario_the_only_form_for_webassembly() {
    expect 2 zti emit --target wasm32-wasip1 --types half -o refused.o; says 'rtti\.c'
}

scenario_relative_vtables() {
    zti emit --target aarch64-fuchsia --set abi -o fuchsia.c
    $CLANG --target=aarch64-fuchsia -c fuchsia.c
    expect 0 zti verify --target aarch64-fuchsia fuchsia.o
}

scenario_link_time_optimisation() {
    zti emit --types _Float16 -o rtti.c
    cat >app.cc <<'END'
#include <typeinfo>
struct S {};
int main(int count, char **) { return *(count > 1 ? typeid(S *) : typeid(_Float16)).name() != 'D'; }
END
    for flags in "" -static -fuse-ld=gold -fuse-ld=mold -xc; do
        g++ -O2 -flto -Wall -Werror app.cc $flags rtti.c -o app; ./app
    done
}

scenario_non_unique_bit_as_clang_sets_it() {
    tagged() { grep -cE -- '__ZTS\w+-9223372036854775808' "$1" || true; }
    echo 'template <class T> struct S { virtual ~S() {} }; template struct S<int>;' >weak.cc
    echo 'struct S { virtual ~S(); }; S::~S() {}' >strong.cc
    for target in arm64-apple-macos x86_64-apple-macos arm64_32-apple-watchos; do
        for pair in 'weak.cc:' 'strong.cc:--strong' 'weak.cc -fvisibility=hidden:--hidden'; do
            read -ra source <<<"${pair%:*}"; read -ra option <<<"${pair#*:}"
            zti emit --types half "${option[@]}" -o ours.c
            $CLANG --target=$target -S "${source[@]}" -o theirs.s
            $CLANG --target=$target -Wall -Werror -S ours.c
            same "$target $pair" "$(tagged ours.s)" $((3 * $(tagged theirs.s)))
        done
    done
}

run_scenarios "$@"
