#!/bin/bash
# Each compiler and runtime links every type it knows after one zti fix, with no more than the gap.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

mended=0
# pair COMPILER [LINKER]
pair() {
    local compile link gap
    read -ra compile <<<"$1"
    read -ra link <<<"${2:-$1}"
    [[ $1 != *clang* ]] || compile+=(-ferror-limit=0)
    usable_types "${compile[@]}" -std=c++20
    "${compile[@]}" -std=c++20 -fPIC -w -c types.cc
    # The linker says what the gap is.
    "${link[@]}" types.o -Wl,--no-demangle -o program 2>err || mended=$((mended + 1))
    gap=$(sed -En "s/.*undefined reference to .(_ZTI[^']*)'.*/\1/p" err | words)
    zti fix -q -o rtti.o --cxx "${link[*]}" types.o
    same "$*" "$(rtti_symbols --defined-only rtti.o)" "$gap"
    "${link[@]}" types.o rtti.o -o program
    zti fix -q -o expected.o --cxx "${link[*]}"
    [ $# = 2 ] || "${link[@]}" types.o expected.o -o program
    rm rtti.o expected.o
}

scenario_gcc() {
    local target
    for target in x86_64-linux-gnu $CROSS; do pair "$(cross_gxx "$target")"; done
    [ "$mended" -gt 0 ]
}

scenario_clang() {
    local target
    for target in x86_64-linux-gnu $CROSS; do
        case $target in
        alpha* | arc* | hppa* | sh4*) ;;
        # Clang does not find Debian's x32 libraries, so GCC links.
        *x32) pair "$CLANGXX --target=$target" "$(cross_gxx "$target")" ;;
        *) pair "$CLANGXX --target=$target" ;;
        esac
    done
    [ "$mended" -gt 0 ]
}

scenario_libcxx() {
    pair "$LIBCXX"
    pair g++ "$LIBCXX"
    [ "$mended" -gt 0 ]
}

run_scenarios "$@"
