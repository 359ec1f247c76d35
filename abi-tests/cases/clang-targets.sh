#!/bin/bash
# Every target that Clang has, against it: layout, flags, sets, sizes and a link.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# shellcheck source=abi-tests/targets.sh
. "$TESTS/targets.sh"
READELF=llvm-readelf-$LLVM

targets=$(zti targets --json | jq -r '.targets[].triple' | grep -vE '^(alpha|arc|hppa|m68k|sh4|r600)-')
targets+=" aarch64-linux-android armv7a-linux-androideabi x86_64-linux-musl s390x-linux-musl
    powerpc64le-unknown-freebsd i686-unknown-freebsd thumbv7em-none-eabihf"
[ "${ZTI_TEST_ALL:-}" ] || targets="x86_64-linux-gnu x86_64-linux-android i686-linux-gnu aarch64-unknown-fuchsia
    armeb-none-eabi mips64el-linux-gnuabi64 powerpc-linux-musl riscv32-linux-gnu avr amdgcn-amd-amdhsa arm64-apple-macos"

# each_target FUNCTION: calls it with $target, and the options for it in $clang and $cpu.
each_target() {
    local target clang cpu
    for target in $targets; do
        clang=("$CLANGXX" --target="$target" -w)
        cpu=()
        case $target in
        amdgcn*) clang+=(-nogpulib -mcpu=gfx900 -fvisibility=default) cpu=(--cpu gfx900) ;;
        i686*) clang+=(-msse2) ;;
        powerpc64le*) clang+=(-mfloat128) ;;
        xtensa*) clang+=(-ffunction-sections) ;; # or its assembler misaligns the second function
        esac
        "$1"
    done
}

is_elf() { [ "$(zti targets "$target" --json | jq -r .object_format)" = ELF ]; }

sizes_and_set() {
    usable_types "${clang[@]}" -std=c++20 -ferror-limit=0
    "${clang[@]}" -std=c++20 -c types.cc
    check_sizes "$target" types.o
    "${clang[@]}" -fPIC -c "$FIXTURES/oracle.cc"
    check_set "$target" clang "$(type_codes --defined-only oracle.o) $(type_codes -u types.o)" ''
}

floats() { check_floats "$target" "$CLANG" --target="$target" -nogpulib; }

layout() {
    is_elf || return 0
    "${clang[@]}" -fPIC -c "$FIXTURES/oracle.cc"
    check_layout "$target" oracle.o
    zti emit --target "$target" "${cpu[@]}" --set all -o all.o
    case $target in
    # Either compiler's flags link with the other's; zti's are GCC's.
    powerpc-linux-gnu | sparc64*) ;;
    *) same "$target: e_flags" "$(header_flags all.o "$target")" "$(header_flags oracle.o "$target")" ;;
    esac
    expect 0 zti verify --set all --exact all.o
    expect 0 zti verify --set core --target "$target" oracle.o
}

links() {
    is_elf || return 0
    case $target in
    xtensa*) return ;; # lld has no port, and Debian no binutils for this variant
    sparc-*) link=(sparc64-linux-gnu-ld -m elf32_sparc -shared) ;;
    sparc64*) link=(sparc64-linux-gnu-ld -shared) ;;
    avr* | msp430* | powerpc64-linux-gnu) link=("$LLD" -e0 --image-base=0 -z max-page-size=8 --unresolved-symbols=ignore-all) ;;
    *) link=("$LLD" -shared) ;;
    esac
    zti emit --target "$target" "${cpu[@]}" --set all -o all.o
    echo 'int anchor = 1;' | "${clang[@]}" -fPIC -xc -c - -o anchor.o
    "${link[@]}" --fatal-warnings anchor.o all.o -o linked
    [[ ${link[*]} != *-shared* ]] || expect 0 zti verify --set all --target "$target" linked
}

scenario_sizes_and_sets() {
    each_target sizes_and_set
}

scenario_float_formats() {
    each_target floats
}

scenario_layout() {
    each_target layout
}

scenario_links() {
    each_target links
}

scenario_variants_without_a_row() {
    for variant in "mipsel-linux-gnu -mnan=2008" "mips-linux-gnu -msoft-float" "loongarch64-linux-gnusf" \
        "riscv64-linux-gnu -march=rv64imac -mabi=lp64" "riscv32 -march=rv32e -mabi=ilp32e" "avr -mmcu=atmega328p"; do
        read -ra flags <<<"--target=$variant"
        echo 'float twice(float x) { return x + x; }' | $CLANG "${flags[@]}" -w -fPIC -xc -c - -o variant.o
        zti emit --like variant.o --types half -o like.o
        same "$variant" "$($READELF -hA like.o | grep -E 'Flags|ABI|Tag|Value')" "$($READELF -hA variant.o | grep -E 'Flags|ABI|Tag|Value')"
        "$LLD" -r --fatal-warnings variant.o like.o -o linked.o
    done
}

scenario_aarch64_link_stays_hardened() {
    echo 'void f(void) {}' >code.c
    zti emit --target aarch64-linux-gnu --set abi -o data.o
    $CLANG --target=aarch64-linux-gnu -mbranch-protection=standard -fPIC -c code.c
    "$LLD" -shared code.o -o alone.so; "$LLD" -shared code.o data.o -o with.so
    expect 0 "$READELF" -n with.so; says 'BTI, PAC'
    same "AArch64" "$(cat out)" "$($READELF -n alone.so)"
}

scenario_riscv_link_stays_hardened() {
    for bits in 3 6; do
        printf '.section .note.gnu.property,"a",@note\n.p2align 3\n.long 4,16,5\n.asciz "GNU"\n.long 0xc0000000,4,%s,0\n' $bits |
            $CLANG --target=riscv64-linux-gnu -xassembler -c - -o code.o
        if [ $bits = 3 ]; then choice=(--target riscv64-linux-gnu); else choice=(--like code.o); fi
        zti emit "${choice[@]}" --set abi -o data.o
        "$LLD" -shared code.o -o alone.so; "$LLD" -shared --fatal-warnings code.o data.o -o with.so
        expect 0 "$READELF" -n with.so; says NT_GNU_PROPERTY
        same "RISC-V $bits" "$(cat out)" "$($READELF -n alone.so)"
    done
}

run_scenarios "$@"
