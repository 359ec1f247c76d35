#!/bin/bash
# zti_target_support for MinGW, with the programs run under Wine.
# shellcheck source=abi-tests/cmake.sh
. "$(dirname "$0")/../../cmake.sh"
# shellcheck source=abi-tests/mingw.sh
. "$TESTS/mingw.sh"

# runs LIBRARY-KIND CMAKE-OPTION...
runs() {
    project "add_library(l $1 l.cc)" 'add_executable(app m.cc)' 'target_link_libraries(app l)' 'zti_target_support(l)'
    sed -i 's/^int main.*/extern "C" int puts(const char *); int main() { puts(f() == typeid(_Float16) ? "same" : "other"); }/' m.cc
    build . -DCMAKE_SYSTEM_NAME=Windows "${@:2}"
    on_wine 0 build/app.exe; says '^same$'
}

scenario_static_library_with_gcc() {
    runs STATIC -DCMAKE_CXX_COMPILER=$MINGW_GXX
}

scenario_dll_with_gcc() {
    runs SHARED -DCMAKE_CXX_COMPILER=$MINGW_GXX -G Ninja
}

scenario_dll_with_clang_and_lld() {
    runs SHARED -DCMAKE_CXX_COMPILER="$CLANGXX" -DCMAKE_CXX_COMPILER_TARGET=$MINGW -DCMAKE_RC_COMPILER=$MINGW-windres \
        -DCMAKE_{EXE,SHARED}_LINKER_FLAGS="-fuse-ld=lld-$LLVM"
}

run_scenarios "$@"
