#!/bin/bash
# Files that look sound and hold no data must not pass as having no RTTI.
# Debian 12 has no upx, so the packed files are given the shapes that UPX 4.2 leaves.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=abi-tests/coff.sh
. "$TESTS/coff.sh"

CLASS='struct A { virtual void f() {} } a;'

refused() {
    expect 2 zti nm "$1"; says "$2"
    expect 2 zti audit "$1"; says "$2"; never_says PASS
    expect 2 zti diff "$1" "$1"; says "$2"
}

drop_sections() { overwrite "$1" 40 '\0\0\0\0'; overwrite "$1" 60 '\0\0\0\0'; }

scenario_packed_elf() {
    g++ -xc++ - -shared -fPIC -o lib.so <<<"$CLASS"
    { printf 'UPX!'; head -c 32 /dev/zero; } >>lib.so; refused lib.so 'a packed file'
    # A stub, with room to unpack into.
    echo '.globl _start; _start: ret; .bss; .zero 100000' | as -o stub.o
    ld stub.o -o stub; expect 0 zti nm stub
    drop_sections stub; refused stub 'a packed file'
    g++ -xc++ - -static -o whole <<<"$CLASS int main() {}"
    drop_sections whole; expect 0 zti nm whole; says _ZTI1A
}

scenario_packed_pe() {
    echo '.section UPX0,"wx"; .zero 9000' | compile x86_64 -xassembler -c - -o room.o
    link_pe x86_64 room.o -o a.dll; expect 0 zti nm a.dll
    overwrite a.dll $(($(grep -abo UPX0 a.dll | sed 's/:.*//; q') + 16)) '\0\0\0\0'
    refused a.dll 'a packed file'
}

scenario_packed_macho() {
    echo '.section __TEXT,upxTEXT; .globl _main; _main: ret' | $CLANG --target=x86_64-apple-macos11 -xassembler -c - -o stub.o
    "ld64.lld-$LLVM" -arch x86_64 -platform_version macos 11 11 stub.o -o stub; refused stub 'a packed file'
}

scenario_debug_files_of_objects() {
    echo "$CLASS" >a.cc
    g++ -g -gsplit-dwarf -c a.cc; refused a.dwo 'debug file'; expect 0 zti nm a.o
    $CLANGXX -g -gsplit-dwarf=single -c a.cc; expect 0 zti nm a.o; says _ZTI1A
    compile x86_64 -g -c a.cc
    for objcopy in objcopy "llvm-objcopy-$LLVM"; do
        $objcopy --only-keep-debug a.o debug.o; refused debug.o 'debug file'
    done
    compile x86_64 -g -xc -c - -o zeros.o <<<'int zeros[9];'; expect 0 zti nm zeros.o
}

run_scenarios "$@"
