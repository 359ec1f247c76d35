#!/bin/bash
# Seeded hierarchies on every kind of target and file. ZTI_FIRST_SEED and ZTI_SEEDS choose them.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=abi-tests/layouts.sh
. "$TESTS/layouts.sh"

FIRST_SEED=${ZTI_FIRST_SEED:-100}
HIDDEN=(-fPIC -fvisibility=hidden)
echo 'int main() {}' >main.c
echo '{ local: *; };' >hide

# check_link PERCENT COMMAND...: links h.o. See check_stripped for PERCENT.
check_link() { "${@:2}" h.o -o linked.so; check_layouts linked.so; check_stripped linked.so "$1"; }

scenario_gcc_linkers() {
    hierarchies 20; with_gcc x86_64-linux-gnu "${HIDDEN[@]}" -O2; check_layouts h.o
    for option in -fuse-ld={bfd,gold,mold} -Wl,-z,pack-relative-relocs; do check_link 0 g++ -shared "$option"; done
    STRIP="strip" check_link 1 g++ -static ../main.c
}

scenario_gcc_targets() {
    hierarchies 4
    for target in $ALL_CROSS_TARGETS; do
        with_gcc "$target" "${HIDDEN[@]}"; check_layouts h.o
        STRIP=$target-strip check_link 3 "$(cross_gxx "$target")" -shared
        STRIP=$target-strip check_link 3 "$(cross_gxx "$target")" -no-pie ../main.c
    done
}

scenario_clang_targets() {
    hierarchies 6
    for target in {x86_64,i686,armv7,aarch64_be,powerpc64le,riscv32,mips,loongarch64}-linux-gnu; do
        with_clang "$target" "${HIDDEN[@]}" -O1; check_layouts h.o
        check_link 3 "$LLD" -shared
    done
    for target in msp430 powerpc64-linux-gnu; do with_clang $target; check_layouts h.o; done
}

scenario_relative() {
    hierarchies 8
    for target in {x86_64,aarch64,riscv64}-fuchsia; do
        with_clang "$target" -fPIC -fexperimental-relative-c++-abi-vtables; check_layouts h.o
        check_link 10 "$LLD" -shared
        check_link 10 "$LLD" -shared --version-script ../hide
    done
}

# The first classes of each hierarchy are another module's, so their type_info tell nothing.
scenario_imported_bases() {
    hierarchies 12
    with_gcc x86_64-linux-gnu -fPIC -DNO_ROOTS; check_layouts h.o; check_link 10 g++ -shared -Wl,--version-script=../hide
    with_clang x86_64-linux-gnu -fPIC -DNO_ROOTS; check_layouts h.o; check_link 10 g++ -shared -Wl,--version-script=../hide
}

scenario_mach_o() {
    hierarchies 8
    for target in {x86_64,arm64}-apple-macos12; do
        with_clang "$target" "${HIDDEN[@]}"; check_layouts h.o
        check_link 10 "ld64.lld-$LLVM" -dylib -arch "${target%%-*}" -platform_version macos 12.0 12.0 -undefined dynamic_lookup
    done
}

scenario_coff() {
    hierarchies 8
    for target in {x86_64,i686}-w64-mingw32; do
        with_clang "$target"; check_layouts h.o
        check_link 10 "$target-g++" -shared -Wl,--exclude-all-symbols
    done
}

run_scenarios "$@"
