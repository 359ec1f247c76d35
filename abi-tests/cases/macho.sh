#!/bin/bash
# Mach-O, against Clang, ld64.lld and LLVM's tools. full/macho-apple.sh has Apple's own linker.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=abi-tests/macho.sh
. "$TESTS/macho.sh"
make_sdk

scenario_objects_match_clangs() {
    for target in x86_64-apple-macos11 arm64-apple-macos13 arm64e-apple-ios16 arm64_32-apple-watchos9; do
        compile $target "$FIXTURES/oracle.cc"
        zti emit --target $target --strong --types "$(type_codes -U oracle.o | tr ' ' ,)" -o ours.o
        [ "$(objects_in oracle.o | grep -c '^__ZTI.*\[.*__ZTS')" -ge 60 ]
        same $target "$(objects_in ours.o)" "$(objects_in oracle.o)"
    done
    compile arm64e-apple-macos -fptrauth-type-info-vtable-pointer-discrimination "$FIXTURES/oracle.cc"
    zti emit --like oracle.o --strong --types "$(type_codes -U oracle.o | tr ' ' ,)" -o ours.o
    same "with a discriminator" "$(objects_in ours.o)" "$(objects_in oracle.o)"
}

# Clang writes the type_info of _BitInt itself, as a weak copy, which it hides where it tags it.
scenario_weak_objects_match_clangs() {
    echo 'namespace std { class type_info; } const void *p[] = {&typeid(const _BitInt(7) *), &typeid(_BitInt(7) *)};' >weak.cc
    for target in x86_64-apple-macos arm64-apple-macos arm64e-apple-macos arm64_32-apple-watchos; do
        compile $target weak.cc -fvisibility=hidden -o weak.o
        zti emit --target $target --types '_BitInt(7)' -o ours.o
        same $target "$(objects_in ours.o)" "$(objects_in weak.o | sed 's/private //')"
    done
}

scenario_platforms_match_clangs() {
    for target in x86_64-apple-{darwin,darwin13.4.0,darwin25,macos10.13,macosx10.14.6,ios,ios12,ios13.1-macabi,watchos6-simulator} \
        arm64-apple-{macos,macos10.13,darwin23.1.0,ios,ios11,ios17.2,ios-simulator,ios-macabi,tvos,tvos12,xros,watchos-simulator} \
        arm64e-apple-{macos,ios12} arm64_32-apple-watchos{,5} x86_64h-apple-macos11 aarch64-apple-driverkit; do
        "$CLANG" --target="$target" -w -xc -c /dev/null -o clang.o
        zti emit --target "$target" --types i -o ours.o
        same "$target" "$(header_of ours.o)" "$(header_of clang.o)"
        [[ $target == *tvos ]] && continue # Clang's object names no platform
        zti emit --like clang.o --types i -o like.o
        cmp ours.o like.o
    done
}

scenario_lld_links_them() {
    for target in x86_64-apple-macos10.13 arm64-apple-macos13 arm64-apple-ios15-simulator x86_64-apple-ios14-macabi \
        arm64_32-apple-watchos9; do
        check_links $target
    done
}

scenario_opcodes() {
    check_reading x86_64-apple-macos11 x86_64-linux-gnu
    same "by fixups" "$(addresses_by_zti program-stripped)" "$(addresses_by_fixups program-stripped)"
    check_reading arm64-apple-macos11 aarch64-linux-gnu
}

scenario_chains() {
    check_reading x86_64-apple-macos13 x86_64-linux-gnu -Wl,-fixup_chains
    same "by fixups" "$(addresses_by_zti program-stripped)" "$(addresses_by_fixups program-stripped)"
    check_reading arm64-apple-macos13 aarch64-linux-gnu -Wl,-fixup_chains
}

scenario_a_program_at_a_fixed_address() {
    check_reading x86_64-apple-macos11 x86_64-linux-gnu
    link_for x86_64-apple-macos11 -Wl,-no_pie shapes.o main.cc libforeign.dylib -o fixed
    "$STRIP" fixed
    same "without rebases" "$(shapes fixed)" "$(shapes elf.o)"
}

scenario_planted_faults() {
    check_faults arm64-apple-macos13
}

scenario_copies_on_x86_64() {
    check_copies x86_64-apple-macos11 split
}

scenario_copies_on_arm64() {
    check_copies arm64-apple-macos13 same
}

scenario_link() {
    check_mending
}

run_scenarios "$@"
