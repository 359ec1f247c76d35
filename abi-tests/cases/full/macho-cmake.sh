#!/bin/bash
# zti_target_support, with no TYPES, in projects that are cross-built for macOS.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/cmake.sh
. "$(dirname "$0")/../../cmake.sh"
# shellcheck source=abi-tests/macho.sh
. "$TESTS/macho.sh"
make_sdk
mkdir bin; ln -s "$(command -v "$LIPO")" bin/lipo
printf '#!/bin/sh\necho 13.0\n' >bin/sw_vers; chmod +x bin/sw_vers # or CMake writes no run paths
PATH=$PWD/bin:$ZTI_BUILD:$PATH

# for_macos KIND ARCHITECTURES: a program and a library of that kind, which both use _Float16.
for_macos() {
    project "add_library(l $1 l.cc)" 'add_executable(m m.cc)' 'target_link_libraries(m l)' \
        'zti_target_support(l)' 'zti_target_support(m)'
    echo 'namespace std { class type_info; } const void *f() { return &typeid(_Float16); }' >l.cc
    echo 'namespace std { class type_info; } const void *f(); int main() { return f() != &typeid(_Float16); }' >m.cc
    build . -G Ninja -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_VERSION=22.1.0 -DCMAKE_CXX_COMPILER="$CLANGXX" \
        -DCMAKE_CXX_COMPILER_TARGET=arm64-apple-macos -DCMAKE_OSX_SYSROOT="$SDK" -DCMAKE_OSX_DEPLOYMENT_TARGET=13 \
        -DCMAKE_OSX_ARCHITECTURES="$2" -DCMAKE_CXX_FLAGS="-stdlib=libc++ -w ${LINKER[*]} -Qunused-arguments" \
        -DCMAKE_INSTALL_NAME_TOOL="$(command -v "llvm-install-name-tool-$LLVM")" \
        -DCMAKE_CXX_CREATE_STATIC_LIBRARY="llvm-libtool-darwin-$LLVM -static -o <TARGET> <OBJECTS>"
    never_says 'ld.*warning'
    same slices "$("$LIPO" -archs build/m | words)" "$(sorted "${2//;/ }")"
    expect 0 zti audit --strict --sysroot "$SDK" build/m
    for arch in ${2//;/ }; do "$NM" --arch="$arch" build/m | grep -q ' __ZTIDF16_$'; done
}

scenario_static_library() {
    for_macos STATIC arm64
}

scenario_shared_library() {
    for_macos SHARED x86_64
}

scenario_universal_shared_library() {
    for_macos SHARED 'arm64;x86_64'
}

scenario_universal_static_library_by_apples_linker() {
    use_apples_linker
    for_macos STATIC 'arm64;x86_64'
}

run_scenarios "$@"
