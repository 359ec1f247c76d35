#!/bin/bash
# A zti that was built without libelf refuses ELF clearly, and does everything else.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

scenario_needs_no_libelf() {
    expect 0 readelf -d "$ZTI_BUILD/zti" "$ZTI_BUILD/libzti.so"; says NEEDED; never_says libelf
}

scenario_refuses_to_read_elf() {
    local job
    for job in nm verify audit "fix -o rtti.c"; do
        read -ra job <<<"$job"
        expect 2 zti "${job[@]}" "$(library libstdc++.so g++)"; says 'libstdc.*an ELF file.*without libelf'
    done
}

scenario_writes_c_for_elf() {
    expect 2 zti emit --types half -o rtti.o; says 'rtti\.c'
    zti emit --types half -o rtti.c; gcc -c rtti.c
    nm rtti.o | expect 0 zti verify --types half -
}

scenario_reads_and_writes_macho() {
    zti emit --target arm64-apple-macos --set abi -o abi.o
    expect 0 zti verify --exact abi.o
    same "the names" "$(zti nm -jC abi.o | sort)" "$("llvm-nm-$LLVM" -j abi.o | grep ZTI | c++filt -_ | sort)"
}

run_scenarios "$@"
