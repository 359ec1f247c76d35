#!/bin/bash
# An outside project uses the installed package, and the source as a subproject.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

cmake --install "$ZTI_BUILD" --prefix first >/dev/null; mv first moved
export CMAKE_PREFIX_PATH=$PWD/moved
PATH=${PATH#*:}

# build NAME CMAKE-OPTION...
build() {
    expect 0 cmake -S "$TESTS/consumer" -B "$1" "${@:2}"
    expect 0 cmake --build "$1" --parallel 2
}
# project NAME RUNNER CMAKE-OPTION...: it works where it is built, and installed and moved.
project() {
    local name=$1 run
    read -ra run <<<"$2"
    build "$name" "${@:3}"
    "${run[@]}" "$name/host" "$name/liba.so" "$name/libb.so"
    expect 0 ctest --test-dir "$name"; says "0 tests failed out of 2"
    expect 0 cmake --install "$name" --prefix staged
    expect 0 cmake --install "$name" --prefix part --component plugins
    rm -rf "$name" installed; mv staged installed
    "${run[@]}" installed/bin/host part/libexec/consumer/plugins/lib{a,b}.so; rm -r part
    "${run[@]}" installed/bin/host installed/libexec/consumer/plugins/lib{a,b}.so
}

echo '{ global: throw_*; catch_*; local: *; };' >narrow.map
CXX=g++ project gcc env -DCMAKE_MODULE_LINKER_FLAGS="-Wl,--version-script=$PWD/narrow.map"
CXX=$LIBCXX project clang env
expect 0 "$ZTI_BUILD/zti" audit --strict installed/bin/host --plugin installed/libexec/consumer/plugins/liba.so \
    --plugin installed/libexec/consumer/plugins/libb.so
target=aarch64-linux-gnu
cross=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER="$CLANGXX"
    -DCMAKE_CXX_COMPILER_TARGET="$target" -DCMAKE_C_COMPILER="$CLANG" -DCMAKE_C_COMPILER_TARGET="$target")
project cross "run_on $target" "${cross[@]}"

# A lone program takes the object itself, by its own flags.
CXX=$CLANGXX build lone -DSTANDALONE='-stdlib=libc++;-static'
lone/catch DF16_
same "only the gap" "$(rtti_symbols --defined-only "$(find lone -name 'zti_support*.o')")" "$(family DF16_)"

unset CMAKE_PREFIX_PATH
if [ "${ZTI_TEST_ALL:-}" ]; then
    CXX=$LIBCXX project fetched env -DZTI_SOURCE="$SOURCE"
    [ ! -e installed/bin/zti ]
    project fetched-cross "run_on $target" "${cross[@]}" -DZTI_SOURCE="$SOURCE" -DZTI_EXECUTABLE=/nowhere
fi
