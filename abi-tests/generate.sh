#!/bin/bash
# generate.sh SHAPE COUNT: x86-64 assembly for COUNT classes' type_info, for tests and benchmarks.
#   tree     eight heirs to a base     chain    each derives from the one before
#   diamond  each from the two before  cycle    a chain that closes on itself
set -euo pipefail
awk -v shape="$1" -v count="$2" '
function name(i) { return "N5space" length(i) + 1 "C" i "E" }
BEGIN {
    print ".section .note.GNU-stack,\"\",@progbits"
    for (i = 0; i < count; i++) {
        print ".section .rodata\n.L" i ": .asciz \"" name(i) "\"\n.section .data.rel.ro,\"aw\""
        if (i % 2) print ".globl _ZTI" name(i)
        print ".type _ZTI" name(i) ",@object\n_ZTI" name(i) ":"
        base = shape == "tree" ? int((i - 1) / 8) : (i + count - 1) % count
        if (i == 0 && shape != "cycle")
            print ".quad _ZTVN10__cxxabiv117__class_type_infoE+16, .L" i
        else if (shape == "diamond" && i > 1)
            print ".quad _ZTVN10__cxxabiv121__vmi_class_type_infoE+16, .L" i "\n.long 2, 2\n" \
                ".quad _ZTI" name(i - 1) ", 2, _ZTI" name(i - 2) ", 2050"
        else
            print ".quad _ZTVN10__cxxabiv120__si_class_type_infoE+16, .L" i ", _ZTI" name(base)
        print ".size _ZTI" name(i) ", .-_ZTI" name(i)
    }
}'
