#!/bin/bash
# Outside projects use the installed package.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/cmake.sh
. "$(dirname "$0")/../cmake.sh"

scenario_plugins_with_gcc_and_a_version_script() {
    echo '{ global: throw_*; catch_*; local: *; };' >narrow.map
    CXX=g++ consumer env -DCMAKE_MODULE_LINKER_FLAGS="-Wl,--version-script=$PWD/narrow.map"
}

scenario_plugins_with_libcxx() {
    CXX=$LIBCXX consumer env -G Ninja
    expect 0 "$ZTI_BUILD/zti" audit --strict installed/bin/host --plugin installed/libexec/consumer/plugins/lib{a,b}.so
    same "support libraries" "$(find installed/lib -name 'libzti_support_libcxx_*.so' | wc -l)" 1
}

scenario_cross_compiling() {
    consumer "run_on $CROSS_TARGET" "${CROSS_OPTIONS[@]}"
}

scenario_lone_program_by_its_own_flags() {
    CXX=$CLANGXX build "$TESTS/consumer" -DSTANDALONE='-stdlib=libc++;-static'
    build/catch DF16_
    same "shared support" "$(find build -name 'libzti*')" ""
}

scenario_each_configuration_gets_its_runtime() {
    project 'add_library(inner STATIC l.cc)' 'add_executable(app m.cc)' 'target_link_libraries(app inner)' \
        'set(runtime $<IF:$<CONFIG:Debug>,-stdlib=libstdc++,-stdlib=libc++>)' \
        "target_compile_options(inner PUBLIC \${runtime})" "target_link_options(inner PUBLIC \${runtime})" \
        'zti_target_support(inner)'
    CXX=$CLANGXX build . -G 'Ninja Multi-Config'
    expect 0 cmake --build build --config Release
    build/Debug/app; build/Release/app
    # libstdc++ lacks __fp16, and libc++ has it.
    [[ $(type_codes --defined-only build/Debug/libinner.a) == *Dh* ]]
    [[ $(type_codes --defined-only build/Release/libinner.a) != *Dh* ]]
    expect 0 cmake --build build --config Release; says "no work to do"
}

scenario_static_runtime_in_standard_libraries() {
    project 'add_library(l SHARED l.cc)' 'zti_target_support(l)'
    CXX=$LIBCXX build . -DCMAKE_CXX_STANDARD_LIBRARIES=-static-libstdc++
    expect 0 readelf -d build/libl.so; never_says 'NEEDED.*(c\+\+|zti)'
    [[ $(type_codes --defined-only -D build/libl.so) == *DF16_* ]]
}

scenario_only_a_subfolder_has_cxx() {
    mkdir inner; cd inner
    project 'add_library(l STATIC l.cc)' 'zti_target_support(l)' 'add_executable(app m.cc)' 'target_link_libraries(app l)'
    cd ..; printf '%s\n' 'cmake_minimum_required(VERSION 4.4)' 'project(top NONE)' 'add_subdirectory(inner)' >CMakeLists.txt
    build . -DCMAKE_CXX_LINKER_LAUNCHER=env; build/inner/app
}

scenario_a_target_imported_in_a_subfolder() {
    project 'add_subdirectory(inner)'; mkdir inner
    printf '%s\n' 'add_library(far::lib INTERFACE IMPORTED)' 'zti_target_support(far::lib)' \
        'add_executable(app ../m.cc ../l.cc)' 'target_link_libraries(app far::lib)' >inner/CMakeLists.txt
    build .; build/inner/app
}

# That generator runs only on a Mac, so the script that it would be given is tried by itself.
scenario_the_linker_that_xcode_is_given() {
    project 'set(XCODE ON)' 'add_executable(app m.cc l.cc)' 'zti_target_support(app)' \
        'file(GENERATE OUTPUT linker CONTENT $<TARGET_PROPERTY:app,XCODE_ATTRIBUTE_LDPLUSPLUS>)'
    CXX=$LIBCXX build .
    fails "$CLANGXX" -stdlib=libc++ m.cc l.cc -o app; says "undefined reference to .typeinfo"
    expect 0 "$(cat build/linker)" -stdlib=libc++ m.cc l.cc -o app; ./app
}

# installed_libraries KIND...: each is installed, and linked by a project that has no zti.
installed_libraries() {
    local kind source lines=() users=()
    for kind; do
        source=l.cc
        [ "$kind" != INTERFACE ] || source=
        lines+=("add_library($kind-l $kind $source)" "zti_target_support($kind-l)"
            "install(TARGETS $kind-l EXPORT e OBJECTS DESTINATION lib)")
        [ "$source" ] && source= || source=../l.cc
        users+=("add_executable($kind-app ../m.cc $source)" "target_link_libraries($kind-app $kind-l)")
    done
    project "${lines[@]}" 'install(EXPORT e DESTINATION lib)'
    build .
    expect 0 cmake --install build --prefix staged
    mv staged installed; rm -r build; mkdir user
    printf '%s\n' 'cmake_minimum_required(VERSION 4.4)' 'project(user CXX)' 'include(../installed/lib/e.cmake)' \
        "${users[@]}" >user/CMakeLists.txt
    build user
    for kind; do "build/$kind-app"; done
}

scenario_users_of_installed_libraries() {
    installed_libraries STATIC OBJECT INTERFACE
    g++ m.cc installed/lib/libSTATIC-l.a; ./a.out
}

scenario_users_of_installed_libraries_share_one_copy() {
    CXX=$LIBCXX installed_libraries STATIC SHARED OBJECT INTERFACE
    same "copies" "$(type_codes --defined-only build/*-app installed/lib/libSHARED-l.so)" ""
}

run_scenarios "$@"
