#!/bin/bash
# PE/COFF for each processor, against Clang and lld. cases/full/mingw.sh has GCC, and runs programs.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=abi-tests/coff.sh
. "$TESTS/coff.sh"

sound() { expect 0 zti verify --set core --json "$@"; same "$*: errors" "$(findings error)" ""; }

classes() {
    cat >classes.cc <<'END'
namespace std { class type_info; }
struct Top { virtual ~Top() {} int top; };
struct Side { virtual void side() {} };
struct Low : virtual Top, private Side {};
namespace { struct Lower : Low {}; }
enum Colour {};
extern const void *const all[];
const void *const all[] = {&typeid(Lower), &typeid(int Top::*), &typeid(const Side *), &typeid(Colour), &typeid(long)};
END
    compile "$1" -O1 -c classes.cc
}

scenario_objects_match_clangs() {
    for cpu in $PROCESSORS; do
        compile "$cpu" -fdata-sections -c "$FIXTURES/oracle.cc"
        zti emit --like oracle.o --types "$(type_codes --defined-only oracle.o | tr ' ' ,)" -o ours.o
        coff_records ours.o >out; says '_ZTIPKi 0?[18]0*1 .*_ZTSPKi .*_ZTIi size'
        same "$cpu" "$(cat out)" "$(coff_records oracle.o | grep -v '^[^ ]*cxxabiv1')"
        same "$cpu: symbols" "$("llvm-nm-$LLVM" -g --defined-only ours.o)" \
            "$("llvm-nm-$LLVM" -g --defined-only oracle.o | grep '_ZT[IS][^N]')"
    done
}

scenario_objects_and_archives_link() {
    echo 'namespace std { class type_info; } const void *used[] = {&typeid(const _Float16 *), &typeid(int)};' >user.cc
    for cpu in $PROCESSORS; do
        small_runtime "$cpu"
        if [ "$cpu" = i686 ]; then compile "$cpu" -msse2 -c user.cc; else compile "$cpu" -c user.cc; fi
        fails link_pe "$cpu" user.o runtime.a -o user.dll; says 'undefined symbol.*_Float16'
        for support in rtti.o rtti.a; do
            zti emit --like user.o --set all -o $support
            link_pe "$cpu" user.o $support runtime.a -o user.dll
            expect 0 zti verify --types _Float16 user.dll
            # Clang's own definitions do not merge, so beside those only the gap is filled.
            zti emit --like user.o --types _Float16 -o $support
            link_pe "$cpu" user.o $support runtime.o -o user.dll
            expect 0 zti verify --types _Float16,int user.dll
        done
    done
}

scenario_strong_objects_clash() {
    small_runtime x86_64
    zti emit --like runtime.o --types _Float16 --strong -o strong.o; cp strong.o again.o
    link_pe x86_64 strong.o runtime.a -o once.dll
    fails link_pe x86_64 strong.o again.o runtime.a -o twice.dll; says 'duplicate symbol'
}

scenario_hidden_objects_are_not_exported() {
    for cpu in $PROCESSORS; do
        small_runtime "$cpu"
        zti emit --like runtime.o --types _Float16 -o visible.o
        zti emit --like runtime.o --types _Float16 --hidden -o hidden.o
        link_pe "$cpu" visible.o runtime.a -o visible.dll; link_pe "$cpu" hidden.o runtime.a -o hidden.dll
        same "$cpu" "$(without "$(exports_of visible.dll)" "$(exports_of hidden.dll)")" \
            "$(sorted "$(family DF16_) $(family DF16_ | sed s/_ZTI/_ZTS/g)")"
        expect 1 zti verify --json --types _Float16 hidden.o; same "$cpu" "$(findings error)" "$(SUFFIX=:hidden family DF16_)"
    done
}

scenario_symbols_as_nm_prints_them() {
    for cpu in $PROCESSORS; do
        small_runtime "$cpu"; classes "$cpu"
        for file in classes.o runtime.o libstdc++-6.dll; do
            same "$cpu, $file" "$(zti nm $file | sed 's/^0*//; s/^ *//' | sort)" \
                "$("llvm-nm-$LLVM" $file | grep ' _*_ZTI' | sed 's/^0*//; s/^ *//' | sort)"
        done
        same "$cpu, imports" "$(zti nm -j runtime.a | grep _ZTI | words)" "$("llvm-nm-$LLVM" -j runtime.a | grep _ZTI | words)"
        same "$cpu, JSON" "$(zti nm --json runtime.a | jq -r '.typeinfos[].symbol' | words)" \
            "$(exports_of libstdc++-6.dll | tr ' ' '\n' | grep ^_ZTI | words)"
    done
}

# The compiler's own account of the bases is in its IR.
scenario_bases_are_decoded() {
    for cpu in $PROCESSORS; do
        classes "$cpu"
        read -r first second < <(compile "$cpu" -S -emit-llvm classes.cc -o - |
            sed -En 's/^@_ZTI3Low .*@_ZTI3Top, i[0-9]+ (-?[0-9]+), ptr @_ZTI4Side, i[0-9]+ (-?[0-9]+).*/\1 \2/p')
        same "$cpu" "$(listed classes.o | jq -r 'select(.symbol == "_ZTI3Low").bases[] | "\(.symbol) \(.offset) \(.virtual) \(.public)"')" \
            "_ZTI3Top $((first >> 8)) true true"$'\n'"_ZTI4Side $((second >> 8)) false false"
    done
}

scenario_stripping_loses_nothing() {
    for cpu in $PROCESSORS; do
        small_runtime "$cpu"; classes "$cpu"
        for options in "runtime.a --entry=start" "runtime.o --entry=start" "runtime.a --exclude-all-symbols" \
            "runtime.a --entry=start -Xlink=-fixed --disable-dynamicbase" "runtime.o --entry=start -Xlink=-fixed --disable-dynamicbase"; do
            [[ $cpu != aarch64 || $options != *fixed* ]] || continue # which Windows does not allow there
            read -ra words <<<"$options"
            link_pe "$cpu" classes.o "${words[@]}" -o whole.exe; "llvm-strip-$LLVM" whole.exe -o stripped.exe
            listed whole.exe >out; says '"_ZTIN12_GLOBAL__N_15LowerE".*"_ZTI3Low"'
            same "$cpu $options" "$(listed stripped.exe)" "$(cat out)"
            same "$cpu $options, against the object" "$(listed classes.o -U | jq -c 'del(.address)' |
                comm -23 - <(listed stripped.exe | jq -c 'del(.address)' | sort))" ""
        done
    done
}

scenario_slots_name_imported_functions() {
    echo 'struct Base { virtual void f(); virtual void g(); }; void Base::f() {} void Base::g() {}' >base.cc
    echo 'struct Base { virtual void f(); virtual void g(); }; struct Own : Base { void g(); }; void Own::g() {}' >own.cc
    for cpu in $PROCESSORS; do
        small_runtime "$cpu"; compile "$cpu" -c base.cc own.cc
        link_pe "$cpu" base.o runtime.a -o base.dll --out-implib base.a
        link_pe "$cpu" own.o base.a runtime.a -o own.dll; "llvm-strip-$LLVM" own.dll -o stripped.dll
        for file in own.o own.dll stripped.dll; do
            same "$cpu, $file" "$(zti nm --vtables --json $file | jq -r '.vtables[] | select(.symbol == "_ZTV3Own").entries[].symbol' | paste -sd' ')" \
                "null _ZTI3Own _ZN4Base1fEv _ZN3Own1gEv"
        done
    done
}

scenario_one_fault_in_each_kind_of_file() {
    for cpu in $PROCESSORS; do
        compile "$cpu" -O1 -S "$FIXTURES/runtime.cc" -o good.s
        sed -E '/^_*_ZTIPKi:/,/_ZTIi$/s/_ZTIi$/_ZTIj/' good.s >bad.s
        compile "$cpu" -c good.s bad.s
        for side in good bad; do
            "llvm-ar-$LLVM" rc "$side-$cpu.a" $side.o; link_pe "$cpu" $side.o -s -o $side.dll
        done
        for ending in .o "-$cpu.a" .dll; do
            sound "good$ending"
            expect 1 zti verify --set core --json "bad$ending"; same "$cpu, bad$ending" "$(findings error)" _ZTIPKi:pointee
        done
    done
}

scenario_import_library_is_judged_by_name() {
    small_runtime x86_64
    sound runtime.a; same "names only" "$(jq '.files[0].names_only' out)" true
    expect 1 zti verify --json runtime.a; same "missing" "$(findings error)" "$(SUFFIX=:missing family Df Dd De)"
    expect 0 zti diff libstdc++-6.dll runtime.a
}

scenario_only_exports_count() {
    small_runtime x86_64
    { echo EXPORTS; exports_of libstdc++-6.dll | tr ' ' '\n' | grep -vx _ZTIPi; } >some.def
    link_pe x86_64 runtime.o some.def -o some.dll
    expect 1 zti verify --set core --json some.dll; same "unexported" "$(findings error)" _ZTIPi:hidden
    echo '_ZTIPi = libstdc++-6._ZTIPi DATA' >>some.def
    link_pe x86_64 runtime.o some.def -o forwarding.dll; sound forwarding.dll
}

scenario_big_object() {
    compile x86_64 -O1 -S "$FIXTURES/runtime.cc" -o runtime.s
    { seq 66000 | sed 's/.*/.section .s&,"dr"/'; cat runtime.s; } | compile x86_64 -xassembler -c - -o big.o
    same "its signature" "$(od -An -N6 -tx1 big.o)" " 00 00 ff ff 02 00"
    sound big.o
}

scenario_many_relocations() {
    printf '%s\n' .data '.rept 70000' '.quad other' .endr \
        '_ZTI1A: .quad _ZTVN10__cxxabiv120__si_class_type_infoE+16, 1f, _ZTI1B' '1: .asciz "1A"' |
        compile x86_64 -xassembler -c - -o many.o
    expect 0 zti nm -l many.o; says 'base B, public'
}

scenario_microsofts_abi_is_named() {
    cat >microsoft.cc <<'END'
struct A { virtual int f() { return 0; } };
extern "C" EXPORT void *start() { static A a; return &a; }
extern "C" const void *const type_info_vtable __asm__("??_7type_info@@6B@") = 0;
END
    $CLANGXX --target=x86_64-pc-windows-msvc -DEXPORT= -fno-threadsafe-statics -c microsoft.cc -o ms.obj
    "llvm-ar-$LLVM" rc ms.lib ms.obj
    "lld-link-$LLVM" ms.obj /entry:start /subsystem:console /out:ms.exe
    "lld-link-$LLVM" ms.obj /dll /noentry '/export:?f@A@@UEAAHXZ' /out:ms.dll /implib:imports.lib
    for file in ms.obj ms.lib ms.exe ms.dll imports.lib; do
        for command in nm verify audit "diff $file" "fix -o never.o"; do
            # shellcheck disable=SC2086
            expect 2 zti $command $file; says "$file.*Microsoft's C\+\+ ABI"
        done
    done
    mkdir plugins; cp ms.dll plugins; expect 2 zti audit --plugin plugins; says "ms.dll.*Microsoft's C\+\+ ABI"
    printf '\0\0\xff\xff\1\0\x64\x86%048d' 0 >ltcg.obj; expect 2 zti nm ltcg.obj; says "Microsoft's C\+\+ ABI"
}

scenario_microsofts_dll_may_be_a_dependency() {
    echo 'struct __declspec(dllexport) A { int f(); }; int A::f() { return 0; } extern "C" __declspec(dllexport) void c() {}' |
        $CLANGXX --target=x86_64-pc-windows-msvc -xc++ -c - -o ms.obj
    "lld-link-$LLVM" ms.obj /dll /noentry /out:MS.dll /implib:ms.lib; mv MS.dll Ms.DLL
    echo 'extern "C" void c(); void user() { c(); }' | compile x86_64 -xc++ -c - -o user.o
    link_pe x86_64 user.o ms.lib --entry=start -o user.exe
    expect 0 zti audit user.exe; says ^PASS
    rm Ms.DLL; expect 1 zti audit --strict user.exe; says 'needs MS.dll, which was not found'
}

# user_of DLL NAME: user.exe, which imports the function NAME from there.
user_of() {
    echo "void f() __asm__(\"$2\"); void f() {}" | compile x86_64 -xc++ -c - -o f.o
    echo "void f() __asm__(\"$2\"); void user() { f(); }" | compile x86_64 -xc++ -c - -o user.o
    link_pe x86_64 f.o -o "$1" --out-implib imports.a; link_pe x86_64 user.o imports.a --entry=start -o user.exe
}

scenario_absent_dll_may_be_windows_own() {
    user_of WinSCard.dll f; rm WinSCard.dll; expect 0 zti audit --strict user.exe
    user_of rare.dll f; rm rare.dll; expect 0 zti audit --json user.exe; same "C" "$(findings warning)" :undefined
    user_of rare.dll _Z1fv; rm rare.dll; expect 1 zti audit user.exe
    user_of libgcc.dll f; rm libgcc.dll; expect 1 zti audit user.exe
}

scenario_own_dll_with_a_name_of_windows() {
    user_of hal.dll _Z1fv; expect 0 zti audit user.exe; says ' 2 modules read'
}

scenario_winepath_as_windows_spells_it() {
    user_of libf.dll f; mkdir away; mv libf.dll away
    WINEPATH="C:\\tools;Z:${PWD//\//\\}\\away" expect 0 zti audit --strict user.exe
}

scenario_import_library_is_one_module() {
    small_runtime x86_64; classes x86_64; rm libstdc++-6.dll
    expect 0 zti audit classes.o --runtime runtime.a; says ' 2 modules read'
}

scenario_microsofts_further_tables_in_an_archive() {
    classes x86_64; "llvm-lib-$LLVM" /machine:arm64ec /out:classes.lib classes.o
    grep -qa '/<ECSYMBOLS>/' classes.lib; expect 0 zti nm classes.lib; says _ZTI3Low
}

scenario_microsofts_c_is_only_c() {
    echo '__declspec(dllexport) const char *text(void) { return "text"; }' | $CLANG --target=x86_64-pc-windows-msvc -xc -c - -o c.obj
    "lld-link-$LLVM" c.obj /dll /noentry /out:c.dll
    expect 0 zti nm c.obj c.dll
}

scenario_other_processors_are_named() {
    echo 'int x = 1;' | compile armv7 -xc -c - -o arm.o
    expect 2 zti nm arm.o; says '32-bit Arm'
    "llvm-ar-$LLVM" rc arm.a arm.o; expect 2 zti nm arm.a; says 'arm.o.*32-bit Arm'
    zti emit --target i686-w64-mingw32 --set core -o i686.o
    expect 2 zti verify --target x86_64-w64-mingw32 i686.o; says 'is for i686'
    expect 2 zti verify --target i686-linux-gnu i686.o; says 'is for i686-w64-mingw32'
}

scenario_text_that_begins_like_a_program() {
    printf 'MZ_symbol\n_ZTIi\n' >list; expect 0 zti nm list; says _ZTIi
}

scenario_truncated() {
    small_runtime x86_64
    for file in runtime.o libstdc++-6.dll; do
        for size in 10 150 500 3000 -1; do
            [ "$size$file" != -1libstdc++-6.dll ] || size=-600 # past the padding at its end
            head -c "$size" $file >short; expect 2 zti nm short; says 'short: truncated'
        done
    done
}

# The optional header of a 64-bit file has the directories from offset 112.
scenario_damaged_directories() {
    small_runtime x86_64; classes x86_64; link_pe x86_64 classes.o runtime.a -o whole.dll
    local optional=$(($(od -An -j60 -N4 -tu4 whole.dll) + 24))
    for directory in 0 1 5; do
        cp whole.dll damaged.dll; overwrite damaged.dll $((optional + 112 + 8 * directory)) '\xff\xff\xff\x7f'
        expect 2 zti nm damaged.dll; says 'damaged.dll: damaged PE'
    done
}

scenario_damaged_symbols() {
    classes x86_64
    local table count; read -r table count < <(od -An -j8 -N8 -tu4 classes.o)
    cp classes.o section.o; overwrite section.o $((table + 12)) '\xff\x70'
    expect 2 zti nm section.o; says "symbol's section is out of range"
    cp classes.o records.o; overwrite records.o $((table + 17)) '\xff'
    ((count < 255)); expect 2 zti nm records.o; says 'runs past the end of its table'
}

# The first section's header follows the file's, and is made to cover all the rest.
scenario_overlapping_sections() {
    printf '%s\n' .data '.zero 70000' | compile x86_64 -xassembler -c - -o zeros.o
    overwrite zeros.o $((20 + 16)) '\0\0\1\0\1\0\0\0'
    expect 2 zti nm zeros.o; says 'sections overlap'
}

scenario_limit_on_sections() {
    seq 300 | sed 's/.*/.section .s&,"dr"; .byte 1/' | compile x86_64 -xassembler -c - -o sections.o
    link_pe x86_64 sections.o -o sections.dll
    expect 2 zti nm sections.dll; says 'limit of 256 sections'
}

# Every export's name is the same megabyte.
scenario_limit_on_overlapping_names() {
    printf '%s\n' '.section .edata,"dr"' '.long 0, 0, 0, 0, 1, 1, 50000' '.rva names, names, numbers' \
        'names: .rept 50000' '.rva name' .endr 'numbers: .zero 100000' 'name: .fill 1000000, 1, 65' '.byte 0' |
        compile x86_64 -xassembler -c - -o exports.o
    link_pe x86_64 exports.o --exclude-all-symbols -o exports.dll
    expect 2 zti nm exports.dll; says 'exports overlap'
}

run_scenarios "$@"
