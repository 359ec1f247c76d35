#!/bin/bash
# What audit says of MinGW's links and programs, against the linker and Wine.
# shellcheck disable=SC2086 # a compiler is several words
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=abi-tests/mingw.sh
. "$TESTS/mingw.sh"

# shape CLASS-MARK MEMBER-MARK [OPTION...]: shape.o, and shape.dll with its import library.
shape() {
    echo "struct $1 Shape { Shape() {} $2 virtual ~Shape(); $2 virtual int sides(); };
        Shape::~Shape() {} int Shape::sides() { return 4; }
        $2 void throw_shape() { throw Shape(); }" >shape.cc
    $MINGW_GXX -c shape.cc; $MINGW_GXX -shared shape.o "${@:3}" -o shape.dll -Wl,--out-implib,libshape.dll.a
}

# user CLASS-MARK: user.o, whose program prints 4.
user() {
    echo "extern \"C\" int putchar(int);
        struct $1 Shape { Shape() {} virtual ~Shape(); virtual int sides(); }; void throw_shape();
        int main() { Shape own; try { throw_shape(); } catch (Shape &caught) { putchar('0' + caught.sides()); } }" >user.cc
    $MINGW_GXX -c user.cc
}

EXPORT='__declspec(dllexport)' IMPORT='__declspec(dllimport)'
audit() { expect "$1" zti audit --json --cxx $MINGW_GXX "${@:2}"; }
audit_program() { WINEPATH=$(runtime_dlls) expect "$1" zti audit --json "${@:2}"; }

scenario_copies_are_no_fault() {
    shape "" ""; user ""
    audit 0 user.o libshape.dll.a; same "the link" "$(findings error)$(findings warning)" ""
    $MINGW_GXX user.o -L. -lshape -o user.exe
    for file in user.exe shape.dll; do expect 0 zti nm -U $file; says _ZTI5Shape; done
    on_wine 0 user.exe; says '^4$'
    audit_program 0 --strict user.exe
}

scenario_static_runtimes_are_only_a_warning() {
    shape "" "" -static-libstdc++; user ""
    $MINGW_GXX user.o -L. -lshape -static-libstdc++ -o user.exe
    on_wine 0 user.exe; says '^4$'
    audit_program 0 user.exe; same "warnings" "$(findings warning)" :two-runtimes
}

scenario_rethrow_needs_one_runtime() {
    echo 'int which() { try { throw; } catch (int n) { return n; } }' >which.cc
    echo 'extern "C" int putchar(int); int which(); int main() { try { throw 4; } catch (...) { putchar(48 + which()); } }' >main.cc
    $MINGW_GXX -c which.cc main.cc
    $MINGW_GXX -shared which.o -o which.dll; $MINGW_GXX main.o which.dll -o main.exe
    on_wine 0 main.exe; says '^4$'; audit_program 0 --strict main.exe
    $MINGW_GXX -shared which.o -static-libstdc++ -o which.dll
    on_wine 3 main.exe; says 'without an active exception'
    audit_program 0 main.exe; same "warnings" "$(findings warning)" :two-runtimes
}

scenario_members_exported_without_their_class() {
    user ""
    for strip in -O0 -s; do
        shape "" "$EXPORT" $strip
        fails $MINGW_GXX user.o -L. -lshape -o user.exe; says 'undefined reference to .vtable for Shape'
        for library in libshape.dll.a shape.dll; do
            audit 1 user.o $library; same "$library $strip" "$(findings error)" _ZTV5Shape:not-exported; says dllexport
        done
    done
    fails zti link $MINGW_GXX user.o -L. -lshape -o user.exe; says not-exported; says dllexport
}

scenario_the_same_with_only_the_import_library() {
    user ""; shape "" "$EXPORT"; rm shape.dll
    audit 1 user.o libshape.dll.a; same "findings" "$(findings error)" _ZTV5Shape:not-exported; says dllexport
}

scenario_dllexport_is_the_cure() {
    user "$IMPORT"; shape "$EXPORT" "" -Wl,--export-all-symbols
    audit 0 --strict user.o libshape.dll.a
    $MINGW_GXX user.o -L. -lshape -o user.exe; on_wine 0 user.exe; says '^4$'
}

scenario_libraries_are_found_as_ld_finds_them() {
    user ""; shape "" ""; mv shape.dll dll; mv libshape.dll.a imports
    for name in imports:libshape.dll.a imports:shape.dll.a imports:shape.lib dll:libshape.dll dll:shape.dll; do
        cp "${name%:*}" "${name#*:}"
        $MINGW_GXX user.o -L. -lshape -o user.exe
        expect 0 zti audit --strict user.o --cxx "$MINGW_GXX -L. -lshape"
        rm "${name#*:}"
    done
}

scenario_dllimport_from_a_static_library() {
    user "$IMPORT"; shape "" ""; $MINGW-ar rc libstatic.a shape.o
    fails $MINGW_GXX user.o libstatic.a -o user.exe; says 'undefined reference to .__imp__ZTV5Shape'
    audit 1 user.o libstatic.a; same "findings" "$(findings error)" _ZTV5Shape:undefined; says dllimport
    fails zti link $MINGW_GXX user.o libstatic.a -o user.exe; says 'declared __declspec\(dllimport\)'
    local with_lld="$MINGW_CLANGXX -fuse-ld=lld-$LLVM"
    expect 0 $with_lld user.o libstatic.a -o user.exe; expect 0 zti audit --cxx "$with_lld" user.o libstatic.a
}

scenario_key_function_that_nothing_defines() {
    user ""; echo 'struct Shape { virtual ~Shape(); virtual int sides(); }; int Shape::sides() { return 4; } void throw_shape() {}' >part.cc
    $MINGW_GXX -c part.cc
    fails zti link $MINGW_GXX user.o part.o -o user.exe; says 'undefined reference to .vtable for Shape'; says no-key-function
    audit 1 user.o part.o; same "findings" "$(findings error)" _ZTV5Shape:no-key-function
}

scenario_runtime_gap() {
    $MINGW_GXX -DTYPE=_Float16 -c "$FIXTURES/catch.cc"
    audit 1 catch.o; same "findings" "$(findings error)" "$(SUFFIX=:runtime-gap family DF16_)"
    expect 0 zti audit catch.o --cxx "$MINGW_GXX -static"
}

scenario_dll_that_no_longer_exports_it() {
    user ""; shape "" ""; $MINGW_GXX user.o -L. -lshape -o user.exe
    shape "" "$EXPORT"
    audit_program 1 user.exe; same "findings" "$(findings error)" _ZTV5Shape:not-exported; says dllexport
    expect 0 "llvm-readobj-$LLVM" --coff-imports user.exe; says _ZTV5Shape
    expect 0 "llvm-readobj-$LLVM" --coff-exports shape.dll; never_says _ZTV5Shape
}

scenario_an_import_binds_only_to_its_own_dll() {
    user ""; shape "" ""; $MINGW_GXX user.o -L. -lshape -o user.exe
    mv shape.dll other.dll; shape "" "$EXPORT"
    audit_program 1 user.exe other.dll; [[ $(findings error) == _ZTV5Shape:* ]] || fail "$(cat out)"
}

scenario_dlls_are_found_as_wine_finds_them() {
    user ""; shape "" ""; $MINGW_GXX user.o -L. -lshape -o user.exe
    mv shape.dll SHAPE.DLL; on_wine 0 user.exe; says '^4$'; audit_program 0 --strict user.exe
    mkdir away; mv SHAPE.DLL away; WINEPATH=$(runtime_dlls) fails wine user.exe
    audit_program 1 --strict user.exe; says 'needs shape.dll, which was not found'
    export WINEPATH; WINEPATH="$PWD/away;$(runtime_dlls)"
    expect 0 wine user.exe; says '^4'; expect 0 zti audit --strict user.exe
}

scenario_the_compiler_knows_its_dlls() {
    user ""; shape "" ""; $MINGW_GXX user.o -L. -lshape -o user.exe
    audit 0 --strict user.exe
    audit 0 --strict --plugin .
}

run_scenarios "$@"
