#!/bin/bash
# zti's C, compiled by Emscripten and run under node.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

# The runtime lacks no type that Clang accepts here, and its own definitions would win over zti's.
# So the program is made to ask for decimal32, by renaming __fp16 in its IR.
scenario_throw_and_catch() {
    em++ -fexceptions -DTYPE=__fp16 -S -emit-llvm "$FIXTURES/catch.cc" -o catch.ll
    sed -Ei 's/(_ZT[IS]P?K?)Dh\b/\1Df/g; s/c"Dh\\00"/c"Df\\00"/' catch.ll
    em++ -fexceptions -c catch.ll
    fails em++ -fexceptions catch.o -o catch.js; says 'undefined symbol.*(decimal32|Df)'
    zti emit --target wasm32-unknown-emscripten --types decimal32 -o rtti.c
    emcc -Wall -Werror -c rtti.c
    em++ -fexceptions catch.o rtti.o -s EXIT_RUNTIME=1 -s SINGLE_FILE=1 -o catch.js
    expect 0 node catch.js Df
    expect 1 node catch.js Dh; says '^failed'
}

run_scenarios "$@"
