#!/bin/bash
# Projects from Debian's sources gain a use of __fp16, and build through zti link as they are.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

# with_half PACKAGE FILE: enters a copy of the project.
with_half() {
    cp -r "$ZTI_CACHE/sources/$1" .; cd "$1"
    printf '\n#include <typeinfo>\nconst char *volatile half_name = typeid(__fp16 *).name();\n' >>"$2"
}

scenario_tinyxml2_with_cmake() {
    with_half tinyxml2 tinyxml2.cpp
    expect 0 cmake -B build -DBUILD_SHARED_LIBS=ON -DCMAKE_CXX_COMPILER="$CLANGXX"
    fails cmake --build build; says "typeinfo for half"
    expect 0 cmake -B build -DCMAKE_CXX_LINKER_LAUNCHER='zti;link'
    rm build/libtinyxml2.so*
    expect 0 cmake --build build; says "libtinyxml2.so.*added the type_info"
    expect 0 ctest --test-dir build; says "100% tests passed"
}

scenario_tinyxml_with_make() {
    with_half tinyxml tinyxml.cpp
    fails make DEBUG=YES TINYXML_USE_STL=YES CXX="$CLANGXX"; says "typeinfo for half"
    rm xmltest.o
    expect 0 make DEBUG=YES TINYXML_USE_STL=YES CXX="zti link $CLANGXX" LD='zti link g++'; says "xmltest: added the type_info"
    expect 0 ./xmltest; says "Fail 0"
}

run_scenarios "$@"
