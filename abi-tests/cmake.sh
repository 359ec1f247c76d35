# Shared by the cases that build CMake projects against an installed zti, which is not on PATH.
# shellcheck shell=bash disable=SC2034
# shellcheck source=abi-tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

cmake --install "$ZTI_BUILD" --prefix first >/dev/null; mv first 'moved here'
export CMAKE_PREFIX_PATH="$PWD/moved here"
PATH=${PATH#*:}

CROSS_TARGET=aarch64-linux-gnu
CROSS_OPTIONS=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER="$CLANGXX"
    -DCMAKE_CXX_COMPILER_TARGET="$CROSS_TARGET" -DCMAKE_C_COMPILER="$CLANG" -DCMAKE_C_COMPILER_TARGET="$CROSS_TARGET")

# build SOURCE CMAKE-OPTION...: into the folder build, with no warning from CMake.
build() {
    expect 0 cmake -S "$1" -B build -Wno-unused-cli "${@:2}"; never_says 'CMake Warning'
    expect 0 cmake --build build --parallel 2
}

# project LINE...: writes a project, and its sources. m.cc succeeds if it and l.cc agree on a type.
project() {
    printf '%s\n' 'cmake_minimum_required(VERSION 4.4)' 'project(p CXX)' 'find_package(zti REQUIRED)' "$@" >CMakeLists.txt
    printf '%s\n' '#include <typeinfo>' 'const std::type_info &f() { return typeid(_Float16); }' >l.cc
    printf '%s\n' '#include <typeinfo>' 'const std::type_info &f();' 'int main() { return f() != typeid(_Float16); }' >m.cc
}

# consumer RUNNER CMAKE-OPTION...: that project works where it is built, and installed and moved.
consumer() {
    local run
    read -ra run <<<"$1"
    build "$TESTS/consumer" "${@:2}"
    "${run[@]}" build/host build/liba.so build/libb.so
    expect 0 ctest --test-dir build; says "100% tests passed out of 2"
    expect 0 cmake --install build --prefix staged
    expect 0 cmake --install build --prefix part --component plugins
    rm -r build; mv staged installed
    same "programs" "$(ls installed/bin)" host
    "${run[@]}" installed/bin/host part/libexec/consumer/plugins/lib{a,b}.so
    "${run[@]}" installed/bin/host installed/libexec/consumer/plugins/lib{a,b}.so
}
