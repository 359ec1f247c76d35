#!/bin/bash
# Half-precision types fail to link unaided, and work with zti's object.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

link_lld_here() {
    mkdir linkers; ln -s "$(command -v "$LLD")" linkers/ld.lld
}

# works COMPILER TYPE CODE
works() {
    local compiler=$1 type=$2 code=$3 linker linkage
    link_lld_here
    $compiler -O1 -DTYPE="$type" -c "$FIXTURES/catch.cc"
    zti emit --types "$type" -o rtti.o
    for linker in bfd gold lld mold; do
        for linkage in -pie -static; do
            local link=(-B linkers -fuse-ld="$linker" "$linkage")
            # shellcheck disable=SC2086
            if $compiler catch.o "${link[@]}" -o catch 2>err; then
                # Only libstdc++ has any of these.
                [[ $type == _Float16 && $compiler != *libc++* ]] ||
                    fail "$compiler, $type, $linker, $linkage linked unaided"
            else
                grep -qE "undefined.*(typeinfo for|_ZTI)" err || fail "another error: $(cat err)"
            fi
            $compiler catch.o rtti.o "${link[@]}" -o catch
            ./catch "$code"
        done
    done
}

scenario_float16_with_gcc() {
    works g++ _Float16 DF16_
}

scenario_float16_with_clang() {
    works "$CLANGXX" _Float16 DF16_
}

scenario_fp16_with_clang() {
    works "$CLANGXX" __fp16 Dh
}

scenario_float16_with_libcxx() {
    works "$LIBCXX" _Float16 DF16_
}

# libc++abi has __fp16's already. Ours is weak, so it does no harm beside it.
scenario_beside_the_runtimes_own() {
    zti emit --types __fp16 -o rtti.o
    for linkage in -pie -static; do
        $LIBCXX -DTYPE=__fp16 "$FIXTURES/catch.cc" rtti.o $linkage -o catch; ./catch Dh
    done
}

# libc++abi is all of libc++ that the program needs.
scenario_gcc_with_libcxxabi() {
    link_lld_here
    g++ -O1 -DTYPE=_Float16 -c "$FIXTURES/catch.cc"
    zti emit --types _Float16 -o rtti.o
    for linker in bfd gold lld mold; do
        for runtime in libc++abi.so libc++abi.a; do
            link=(gcc -B linkers -fuse-ld="$linker" catch.o -o catch)
            fails "${link[@]}" "$(library $runtime "$CLANGXX")" -lgcc_s; says 'undefined.*(_Float16|DF16_)'
            "${link[@]}" rtti.o "$(library $runtime "$CLANGXX")" -lgcc_s; ./catch DF16_
        done
    done
}

run_scenarios "$@"
