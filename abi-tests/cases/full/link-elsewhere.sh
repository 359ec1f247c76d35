#!/bin/bash
# The launcher and the CMake helper with other drivers, on bare metal, and as a subproject.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/cmake.sh
. "$(dirname "$0")/../../cmake.sh"

ZTI=$ZTI_BUILD/zti
export NODE_PATH=/usr/share/nodejs

# No compiler for these targets has a type that the runtime lacks, so this names the symbol itself.
needs_decimal32() {
    echo 'extern "C" const char *const _ZTIDf[]; int main() { return _ZTIDf[1][1] != 102; }' >decimal.cc
}

scenario_zig() {
    local zig=("$ZTI_CACHE/zig/bin/zig" c++)
    project; "${zig[@]}" -c l.cc -o l.o; "${zig[@]}" -c m.cc -o m.o
    fails "${zig[@]}" l.o m.o -o app
    expect 0 "$ZTI" fix -o rtti.o --cxx "${zig[*]}" l.o m.o; says 'libc\+\+abi\.a'
    "${zig[@]}" l.o m.o rtti.o -o fixed; ./fixed
    expect 0 "$ZTI" link "${zig[@]}" l.o m.o -o mended; says "added the type_info"; ./mended
}

scenario_emscripten_is_handed_c() {
    needs_decimal32
    em++ -c decimal.cc; fails em++ decimal.o -o app.js
    expect 0 "$ZTI" link em++ -sSINGLE_FILE decimal.o -o app.js; says "added the type_info of decimal32"
    node app.js
}

scenario_emscripten_with_cmake() {
    needs_decimal32
    project 'add_library(l STATIC decimal.cc)' 'zti_target_support(l TYPES decimal32)' \
        'add_executable(app decimal.cc)' 'zti_target_support(app)'
    expect 0 emcmake cmake -B build -DCMAKE_EXE_LINKER_FLAGS=-sSINGLE_FILE -Dzti_DIR="$CMAKE_PREFIX_PATH/lib/cmake/zti"
    expect 0 cmake --build build
    node build/app.js
    same "in the library" "$(type_codes --defined-only build/libl.a)" Df
}

scenario_cortex_m() {
    needs_decimal32; echo 'int main() {}' >empty.cc
    project 'add_executable(plain empty.cc)' 'add_executable(empty empty.cc)' 'zti_target_support(empty)' \
        'add_executable(mended decimal.cc)' 'zti_target_support(mended)' \
        'add_library(l STATIC decimal.cc)' 'zti_target_support(l TYPES decimal32)' \
        'add_executable(user nothing.cc)' 'target_link_libraries(user l)'
    : >nothing.cc
    local flags name
    for flags in '-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16' '-mcpu=cortex-m0 -mthumb'; do
        rm -rf build
        build . -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_CXX_COMPILER=arm-none-eabi-g++ -DCMAKE_CXX_FLAGS="$flags" \
            -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_EXE_LINKER_FLAGS=--specs=nosys.specs
        never_says "executable stack"
        cmp build/plain build/empty
        for name in mended user; do
            same "$name" "$(readelf -A build/$name | grep -E 'CPU_arch|ISA|VFP_args')" \
                "$(readelf -A build/plain | grep -E 'CPU_arch|ISA|VFP_args')"
        done
    done
}

# CMake has the linker list its inputs, and can run each folder's install script by itself.
scenario_a_parallel_install() {
    project 'set_property(GLOBAL PROPERTY INSTALL_PARALLEL ON)' 'add_subdirectory(plugins)' \
        "add_executable(host $FIXTURES/host.cc)" 'install(TARGETS host)'
    mkdir plugins
    local name
    for name in a b; do
        printf '%s\n' "add_library($name MODULE $FIXTURES/thrower.cc)" "zti_target_support($name)" \
            "target_compile_definitions($name PRIVATE TYPE=_Float16 THROW=throw_$name CATCH=catch_$name)" \
            "install(TARGETS $name DESTINATION libexec/deep/down COMPONENT plugins)"
    done >plugins/CMakeLists.txt
    CXX=$LIBCXX build . -G Ninja
    expect 0 cmake --build build; says "no work to do"
    expect 0 cmake --install build --prefix installed --parallel 2
    expect 0 cmake --install build --prefix part --component plugins --parallel 2
    expect 0 env DESTDIR="$PWD/staged" cmake --build build --target install/parallel
    rm -r build; installed/bin/host installed/libexec/deep/down/lib{a,b}.so
    installed/bin/host part/libexec/deep/down/lib{a,b}.so
    staged/usr/local/bin/host staged/usr/local/libexec/deep/down/lib{a,b}.so

    project 'add_executable(app l.cc m.cc)' 'zti_target_support(app)'
    build . -G Ninja; build/app
    expect 0 cmake --build build; says "no work to do"
}

scenario_a_program_that_links_as_fortran() {
    project 'enable_language(Fortran)' 'add_library(l STATIC l.cc c.cc)' 'add_executable(app main.f90)' \
        'target_link_libraries(app l)' 'set_property(TARGET app PROPERTY LINKER_LANGUAGE Fortran)' \
        "zti_target_support(app \${HOW})"
    echo 'namespace std { class type_info; } const std::type_info &f(); extern "C" void use_() { f(); }' >c.cc
    printf '%s\n' 'call use()' end >main.f90
    build .; build/app
    rm -r build; build . -G Ninja -DHOW=SHARED; build/app
    rm -r build; build . -G Ninja; build/app
}

# An SDK of two stubs, whose runtime has the vtables and no _Float16. Sets $apple, a compiler.
apple_sdk() {
    mkdir -p sdk/usr/lib bin; ln -s "$(command -v "llvm-lipo-$LLVM")" bin/lipo; PATH=$PWD/bin:$PATH
    local stub
    for stub in libSystem:dyld_stub_binder 'libc++:__ZTIi, __ZTVN10__cxxabiv117__class_type_infoE,
        __ZTVN10__cxxabiv123__fundamental_type_infoE, __ZTVN10__cxxabiv119__pointer_type_infoE'; do
        printf '%s\n' '--- !tapi-tbd' 'tbd-version: 4' 'targets: [ x86_64-macos, arm64-macos ]' \
            "install-name: /usr/lib/${stub%%:*}.dylib" 'exports:' '  - targets: [ x86_64-macos, arm64-macos ]' \
            "    symbols: [ ${stub#*:} ]" ... >"sdk/usr/lib/${stub%%:*}.tbd"
    done
    echo 'namespace std { class type_info; } const void *use() { return &typeid(_Float16); } int main() {}' >use.cc
    apple=("$CLANGXX" --target=arm64-apple-macos13 -isysroot sdk -arch arm64 -arch x86_64)
}

in_each_slice() {
    local arch
    for arch in arm64 x86_64; do [[ $(type_codes --defined-only --arch=$arch "$1") == *DF16_* ]]; done
}

scenario_each_of_apples_architectures() {
    apple_sdk
    local linker kind
    for linker in -fuse-ld=lld "-mlinker-version=956 --ld-path=$(echo "$ZTI_CACHE"/ld64/bin/*-ld)"; do
        for kind in '' -dynamiclib '-bundle -undefined dynamic_lookup'; do
            # shellcheck disable=SC2086
            expect 0 "$ZTI" link "${apple[@]}" $linker $kind use.cc -o made
            says "added the type_info of _Float16"; in_each_slice made
        done
        says "RTLD_LOCAL.*--share DIR"
        # shellcheck disable=SC2086
        expect 0 "$ZTI" link --share one "${apple[@]}" $linker -bundle use.cc -o made
        same "copies" "$(type_codes --defined-only --arch=all made)" ""
        in_each_slice one/libzti_support_libcxx.dylib; rm -r one
    done
}

scenario_subproject() {
    unset CMAKE_PREFIX_PATH
    CC=gcc CXX=$LIBCXX consumer env -DZTI_SOURCE="$SOURCE"
    [ ! -e installed/bin/zti ]
}

scenario_subproject_of_one_with_an_older_compiler() {
    unset CMAKE_PREFIX_PATH
    CC=/usr/bin/gcc CXX=$LIBCXX consumer env -DZTI_SOURCE="$SOURCE" -DZTI_EXECUTABLE="$ZTI"
}

scenario_subproject_when_cross_compiling() {
    unset CMAKE_PREFIX_PATH
    consumer "run_on $CROSS_TARGET" "${CROSS_OPTIONS[@]}" -DZTI_SOURCE="$SOURCE" -DZTI_EXECUTABLE=/nowhere
}

run_scenarios "$@"
