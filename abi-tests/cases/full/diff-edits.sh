#!/bin/bash
# Seeded edits of hierarchies, by each compiler. ZTI_SEEDS="FIRST LAST" chooses them.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=abi-tests/edits.sh
. "$TESTS/edits.sh"

read -r first last <<<"${ZTI_SEEDS:-101 180}"

scenario_gcc() {
    judge_edits "$first" "$last" g++ -O2 -fvisibility-inlines-hidden
}

scenario_clang() {
    judge_edits "$first" "$last" "$CLANGXX" -O2 -fvisibility-inlines-hidden
}

# No relocation names a function, and many functions share an address.
scenario_folded() {
    LINK_FLAGS="-fuse-ld=lld-$LLVM -ffunction-sections -Wl,-Bsymbolic,--icf=all" \
        judge_edits "$first" "$last" "$CLANGXX" -O1
}

scenario_relative() {
    judge_edits "$first" "$last" "$CLANGXX" -fexperimental-relative-c++-abi-vtables -fuse-ld="lld-$LLVM"
}

run_scenarios "$@"
