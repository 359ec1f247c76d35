#!/bin/bash
# MinGW's own compilers and runtime. What they make for x86-64 is run under Wine.
# shellcheck disable=SC2086 # a compiler is several words
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=abi-tests/coff.sh
. "$TESTS/coff.sh"
# shellcheck source=abi-tests/mingw.sh
. "$TESTS/mingw.sh"

# catches CODE: Wine may exit 0 having run nothing, so the program must also be seen to fail.
catches() {
    on_wine 0 catch.exe "$1"
    on_wine 1 catch.exe wrong; says '^failed'
}

# works COMPILER TYPE CODE [OPTION...]
works() {
    local support linkage
    $1 -O1 -DTYPE="$2" -c "$FIXTURES/catch.cc"
    fails $1 catch.o "${@:4}" -o catch.exe; says "undefined.*(typeinfo for|_ZTI)"
    for support in rtti.o rtti.a; do
        zti emit --target $MINGW --types "$2" -o $support
        for linkage in -Wl,-Bdynamic -static; do
            $1 catch.o $support $linkage "${@:4}" -Wl,--fatal-warnings -o catch.exe
            catches "$3"
        done
    done
}

scenario_catch_with_gcc() {
    works $MINGW_GXX _Float16 DF16_
}

scenario_catch_with_clang_and_ld() {
    works "$MINGW_CLANGXX" __fp16 Dh
}

scenario_catch_with_clang_and_lld() {
    works "$MINGW_CLANGXX" _Float16 DF16_ -fuse-ld="lld-$LLVM"
}

# The program needs a type that the set lacks, so the runtime's member comes in and must merge.
scenario_whole_set_merges_with_the_static_runtime() {
    echo '#include <typeinfo>
const void *other = &typeid(__int128);' >other.cc
    $MINGW_GXX -O1 -DTYPE='long double' -c "$FIXTURES/catch.cc" other.cc
    zti emit --target $MINGW --set abi -o abi.o
    for linker in "$MINGW_GXX" "$MINGW_CLANGXX -fuse-ld=lld-$LLVM"; do
        expect 0 $linker abi.o catch.o other.o -static -o catch.exe; never_says .
        catches e
    done
}

scenario_i686_links() {
    i686-w64-mingw32-g++ -msse2 -O1 -DTYPE=_Float16 -c "$FIXTURES/catch.cc"
    for support in rtti.o rtti.a; do
        zti emit --like catch.o --set gcc -o $support
        for linker in i686-w64-mingw32-g++ "$CLANGXX --target=i686-w64-mingw32 -fuse-ld=lld-$LLVM"; do
            [ $support = rtti.a ] || { fails $linker catch.o -static -o catch.exe; says "undefined.*(typeinfo for|_ZTI)"; }
            for linkage in -Wl,-Bdynamic -static; do
                expect 0 $linker catch.o $support $linkage -o catch.exe; never_says .
                expect 0 zti nm -lU catch.exe; says 'pointer _Float16 const\*, 16 bytes, .*flags 0x1 const'
            done
        done
    done
}

scenario_objects_match_gccs() {
    for gxx in $MINGW_GXX i686-w64-mingw32-g++; do
        $gxx -c "$FIXTURES/oracle.cc"
        zti emit --like oracle.o --types "$(type_codes --defined-only oracle.o | tr ' ' ,)" -o ours.o
        # GCC aligns each section more than its contents need.
        coff_records ours.o | sed 's/ (0x[0-9A-F]*)//' >out; says '_ZTIPKi .*_ZTIi size'
        same "$gxx" "$(cat out)" "$(coff_records oracle.o | grep -v '^[^ ]*cxxabiv1' | sed 's/ (0x[0-9A-F]*)//')"
    done
}

# One link asks for every symbol, and the linker lists those that it cannot find.
scenario_verify_agrees_with_what_links() {
    for cpu in x86_64 i686; do
        gxx=$cpu-w64-mingw32-g++
        zti emit --target $cpu-w64-mingw32 --set all -o all.txt
        if [ $cpu = i686 ]; then word=".long _"; else word=".quad "; fi
        { echo .data; sed -n "s/^_ZTI/$word&/p" all.txt; } | $gxx -xassembler -c - -o wants.o
        for runtime in libstdc++.dll.a libstdc++-6.dll libstdc++.a; do
            path=$($gxx -print-file-name=$runtime)
            fails ${gxx%++}cc -shared wants.o "$path" -Wl,--no-demangle -o wants.dll
            unlinked=$(grep -o '_ZTI\w*' err | sed 's/$/:missing/' | words)
            [[ $unlinked == *_ZTIDh:missing* ]] || fail "$runtime: the link failed otherwise: $(head err)"
            expect 1 zti verify --set all --json "$path"
            same "$cpu, $runtime" "$(findings error)$(findings warning)" "$unlinked"
        done
    done
}

scenario_verify_asks_the_compiler() {
    expect 1 zti verify --cxx $MINGW_GXX; says 'libstdc\+\+\.dll\.a'
    expect 1 zti verify --types _Float16 --cxx "$MINGW_CLANGXX"
    read -ra cure < <(tail -n 1 out); "${cure[@]}"
    expect 0 zti verify --types _Float16 --with rtti.o --cxx "$MINGW_CLANGXX"
    expect 0 zti verify --types _Float16 --cxx "$MINGW_GXX -static"; says 'libstdc\+\+\.a'
}

scenario_runtimes_symbols_as_nm_lists_them() {
    for gxx in $MINGW_GXX i686-w64-mingw32-g++; do
        dll=$($gxx -print-file-name=libstdc++-6.dll)
        same "$gxx" "$(zti nm "$dll" | sed 's/^0*//' | sort)" \
            "$("llvm-nm-$LLVM" "$dll" | grep ' [^?] _*_ZTI' | sed 's/^0*//' | sort)"
        "${gxx%g++}strip" "$dll" -o stripped.dll
        same "$gxx, stripped" "$(listed stripped.dll)" "$(listed "$dll")"
    done
}

# What zti decodes, stripped or not, is what the running program's own runtime reports.
scenario_hierarchy_as_the_runtime_sees_it() {
    decoded() {
        zti nm --json "$1" | jq -r '.typeinfos[] | select(.defined) | [.symbol,
            (.kind | sub("member-pointer"; "pointer_to_member") | sub("-"; "_")), .flags // empty, .pointee // empty,
            (.bases[] | "\(.symbol):\(.offset):\(.virtual):\(.public)")] | join(" ")' | sort
    }
    sed 's/%ld/%d/; s/base->__offset_flags >> 8/int(&)/' "$FIXTURES/hierarchy.cc" >hierarchy.cc
    for compiler in $MINGW_GXX "$MINGW_CLANGXX"; do
        $compiler -std=c++17 -O1 -c hierarchy.cc
        [ "$compiler" = $MINGW_GXX ] || compiler+=" -fuse-ld=lld-$LLVM"
        for linkage in -Wl,-Bdynamic -static "-static -Wl,--disable-reloc-section,--disable-dynamicbase"; do
            $compiler hierarchy.o $linkage -o whole.exe; $MINGW-strip whole.exe -o stripped.exe
            on_wine 0 stripped.exe; same "lines reported" "$(wc -l <out)" 16
            same "$compiler $linkage" "$(sort out | comm -23 - <(decoded whole.exe))" ""
            same "$compiler $linkage, stripped" "$(listed stripped.exe)" "$(listed whole.exe)"
        done
    done
}

scenario_stripped_i686_program() {
    i686-w64-mingw32-g++ -std=c++17 -O1 -c "$FIXTURES/hierarchy.cc"
    for linkage in -Wl,-Bdynamic -static "-Wl,--disable-reloc-section,--disable-dynamicbase"; do
        i686-w64-mingw32-g++ hierarchy.o "$linkage" -o whole.exe; i686-w64-mingw32-strip whole.exe -o stripped.exe
        listed stripped.exe >out; says '"_ZTI7Diamond".*"_ZTI5Right"'
        same "$linkage" "$(cat out)" "$(listed whole.exe)"
    done
}

scenario_first_pseudo_relocations_are_refused() {
    i686-w64-mingw32-g++ -std=c++17 -s "$FIXTURES/hierarchy.cc" -Wl,--enable-runtime-pseudo-reloc-v1 -o old.exe
    expect 2 zti nm old.exe; says 'pseudo-relocations of version 1'
}

scenario_separate_debug_file_is_named() {
    $MINGW_GXX -g -std=c++17 "$FIXTURES/hierarchy.cc" -o whole.exe; $MINGW-objcopy --only-keep-debug whole.exe whole.debug
    expect 2 zti nm whole.debug; says 'a separate debug file'
}

scenario_big_object_of_gnu_as() {
    $MINGW_GXX -Wa,-mbig-obj -c "$FIXTURES/runtime.cc" -o big.o
    same "its signature" "$(od -An -N6 -tx1 big.o)" " 00 00 ff ff 02 00"
    expect 0 zti verify --set core big.o
}

scenario_slim_lto_object_is_refused() {
    for gxx in $MINGW_GXX i686-w64-mingw32-g++; do
        $gxx -flto -c "$FIXTURES/runtime.cc" -o slim.o; expect 2 zti nm slim.o; says "slim LTO"
    done
}

scenario_dllexport_hides_the_rest_of_an_object() {
    echo 'struct __declspec(dllexport) A { virtual void f(); }; struct B { virtual void f(); }; void A::f() {} void B::f() {}' >two.cc
    for gxx in $MINGW_GXX i686-w64-mingw32-g++; do
        $gxx -c two.cc; $gxx -shared two.o -o two.dll
        for file in two.o two.dll; do
            same $file "$(zti nm --json $file | jq -r '.typeinfos[] | select(.visibility == "exported").symbol')" \
                "$(exports_of two.dll | grep -o '_ZTI\w*')"
        done
    done
}

scenario_hidden_object_with_gnu_ld() {
    echo 'int f() { return 0; }' >lib.cc
    for cpu in x86_64 i686; do
        zti emit --target $cpu-w64-mingw32 --types _Float16 --hidden -o hidden.o
        $cpu-w64-mingw32-g++ -shared lib.cc hidden.o -Wl,--fatal-warnings -o lib.dll
        same $cpu "$(exports_of lib.dll)" _Z1fv
    done
}

# The slots are those that GCC dumps.
scenario_vtables() {
    cat >shapes.cc <<'END'
#include <exception>
struct Top { virtual ~Top(); virtual int top(); long data; };
struct Left : virtual Top { virtual int left(); int top(); };
struct Error : Left, std::exception { int left(); };
struct Middle { virtual ~Middle(); virtual int pure() = 0; virtual int last(); };
struct Ending { virtual int first(); virtual int pure() = 0; };
Middle::~Middle() {} int Middle::last() { return 5; } int Ending::first() { return 6; }
Top::~Top() {} int Top::top() { return 1; } int Left::left() { return 2; } int Left::top() { return 3; } int Error::left() { return 4; }
END
    for gxx in $MINGW_GXX i686-w64-mingw32-g++; do
        $gxx -c shapes.cc -fdump-lang-class=classes; $gxx -shared shapes.o -o shapes.dll
        "llvm-strip-$LLVM" shapes.dll -o stripped.dll
        for file in shapes.o shapes.dll stripped.dll; do
            zti nm --vtables --json $file >out; says _ZNKSt9exception4whatEv
            sizes=$(jq -r '.vtables[] | select(.defined and (.symbol | test("^_ZT[VT]"))) | "\(.symbol):\(.entries | length)"' out)
            unsure=
            # GCC leaves a pure slot null here. Without symbols, x86-64's last is as good as padding.
            [ "$gxx $file" != "$MINGW_GXX stripped.dll" ] || { unsure=_ZTV6Ending:4; sizes=${sizes/_ZTV6Ending:3/}; says '"_ZTV6Ending".*open_end'; }
            same "$gxx, $file" "$(sorted "$sizes $unsure")" "$(sed -En 's/.*::(_ZT[VT][0-9]\w+): ([0-9]+) entries/\1:\2/p' classes | words)"
        done
    done
}

scenario_diff_of_two_releases() {
    local body='int A::f() { return 1; } int A::g() { return 2; }'
    echo "struct A { virtual int f(); virtual int g(); }; $body" >old.cc
    echo "struct A { virtual int g(); virtual int f(); }; $body" >new.cc
    $MINGW_GXX -shared old.cc -o old.dll -Wl,--out-implib,libold.dll.a; $MINGW_GXX -shared -s new.cc -o new.dll
    $MINGW_CLANGXX -fuse-ld="lld-$LLVM" -shared -s old.cc -o again.dll
    expect 0 zti diff old.dll again.dll
    expect 0 zti diff old.dll libold.dll.a
    zti nm --baseline old.dll >baseline.json
    for old in old.dll baseline.json; do
        expect 1 zti diff --breaking --json $old new.dll; same $old "$(jq -r '.changes[].symbol' out | words)" _ZTV1A
    done
}

# Zeros follow each of these vtables, which may be padding or null slots.
scenario_diff_sees_the_last_slot_of_a_stripped_dll() {
    local slots=("int g(); int h();" "virtual int g(); int h();" "virtual int g(); virtual int h();") count
    for gxx in $MINGW_GXX i686-w64-mingw32-g++; do
        for count in 0 1 2; do
            echo "struct A { virtual int f(); ${slots[count]} }; int A::f() { return 1; } int A::g() { return 2; } int A::h() { return 3; }" |
                $gxx -xc++ - -shared -s -o $count.dll
        done
        expect 1 zti diff --breaking 1.dll 0.dll; says 'A::g\(\)'
        expect 1 zti diff --breaking 2.dll 1.dll; says 'A::h\(\)'
        expect 1 zti diff 0.dll 1.dll; says 'A::g\(\)'
        echo 'struct A { virtual int f(); virtual int g() = 0; }; int A::f() { return 1; }' >pure.cc
        $gxx pure.cc -shared -s -o pure.dll; expect 0 zti diff 0.dll pure.dll; says 'in 1 vtable, .* unseen'
        $gxx pure.cc -shared -o pure.dll; expect 1 zti diff --breaking pure.dll 2.dll
    done
}

scenario_fix() {
    $MINGW_GXX -O1 -DTYPE=_Float16 -c "$FIXTURES/catch.cc"
    fails $MINGW_GXX catch.o -o catch.exe; mv err link.log
    for source in catch.o link.log ""; do
        rm -f rtti.o
        for round in first "over its own output"; do
            zti fix $source --cxx $MINGW_GXX -o rtti.o >out 2>err || fail "$source, $round: $(cat err)"
        done
        $MINGW_GXX catch.o rtti.o -o catch.exe; catches DF16_
    done
    cp catch.o precious.o; expect 2 zti fix precious.o --cxx $MINGW_GXX -o precious.o; cmp catch.o precious.o
}

scenario_link() {
    for compiler in $MINGW_GXX "$MINGW_CLANGXX -fuse-ld=lld-$LLVM"; do
        $MINGW_GXX -O1 -DTYPE=_Float16 -c "$FIXTURES/catch.cc"
        expect 0 zti link $compiler catch.o -o catch; says "added the type_info of _Float16"
        catches DF16_; rm catch.exe
    done
}

run_scenarios "$@"
