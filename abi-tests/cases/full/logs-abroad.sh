#!/bin/bash
# Logs in every language that the linkers have, and of other linkers and loaders; MinGW's lists.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

USE='extern char _ZTIDh[]; char *use(void) { return _ZTIDh; }'
MAIN='char *use(void); int main(void) { return !use(); }'

mends() {
    expect 0 zti fix -o rtti.o "$1"
    same "$1" "$(rtti_symbols --defined-only rtti.o)" "$(family Dh)"; rm rtti.o
}

# in_language LANGUAGE COMMAND...
in_language() { LOCPATH=$PWD/locales LC_ALL=en_US.UTF-8 LANGUAGE=$1 "${@:2}"; }

# The distribution's compiler runs the linkers that have the translations.
translations() {
    local linker=$1 catalogue language translated=0
    mkdir locales; localedef -i en_US -f UTF-8 locales/en_US.UTF-8
    cc -xc -c - -o use.o <<<"$USE"; cc -xc -c - -o main.o <<<"$MAIN"
    zti emit --strong --types half -o strong.o; cp strong.o again.o
    fails /usr/bin/g++ -fuse-ld="$linker" main.o use.o; cp err english.log
    for catalogue in /usr/share/locale/*/LC_MESSAGES/"$2".mo; do
        language=$(cut -d/ -f5 <<<"$catalogue")
        fails in_language "$language" /usr/bin/g++ -fuse-ld="$linker" main.o use.o
        cmp -s err english.log || translated=$((translated + 1))
        cp err "$language.log"; mends "$language.log"
        fails in_language "$language" /usr/bin/g++ -fuse-ld="$linker" main.o use.o strong.o again.o
        cp err "$language.log"; expect 2 zti fix -o rtti.o "$language.log"; says "another kind"
        expect 0 in_language "$language" /usr/bin/g++ -fuse-ld="$linker" -Wl,--warn-unresolved-symbols main.o use.o
        cp err "$language.log"; expect 0 zti fix -o rtti.o "$language.log"; says "No type_info is missing"
    done
    [ $translated -ge 5 ] || fail "only $translated logs were translated"
}

scenario_gnu_ld() {
    translations bfd ld
}

scenario_gold() {
    translations gold gold
}

scenario_lld_14() {
    cc -xc -shared -nostdlib -fPIC - -o libuse.so <<<"$USE"; cc -xc -c - -o main.o <<<"$MAIN"
    fails ld.lld-14 -e main main.o libuse.so; says no-allow-shlib-undefined
    cp err link.log; mends link.log
}

scenario_musls_loader() {
    musl-gcc -xc -shared -fPIC - -o libuse.so <<<"$USE"
    musl-gcc -xc - -xnone ./libuse.so -Wl,--allow-shlib-undefined -o app <<<"$MAIN"
    fails ./app; cp err load.log; mends load.log
}

scenario_mingws_linker() {
    fails x86_64-w64-mingw32-g++ -xc - <<<"$USE $MAIN"; cp err link.log
    zti fix -q -o rtti.o link.log
    x86_64-w64-mingw32-g++ -xc - -xnone rtti.o -lstdc++ <<<"$USE $MAIN"
}

scenario_apples_linker() {
    local option
    $CLANGXX --target=x86_64-apple-macos11 -c -xc++ - -o m.o <<<'namespace std { struct type_info; }
        struct Shape { virtual void key(); Shape() {} }; struct Mine : Shape { void key(); }; void Mine::key() {}
        const void *id = &typeid(_Float16); int main() { Shape s; }'
    for option in -demangle -w; do
        fails "$ZTI_CACHE"/ld64/bin/x86_64-apple-darwin*-ld $option -dylib -arch x86_64 -platform_version macos 11.0 11.0 m.o
        cp err link.log; expect 1 zti audit --json link.log
        same $option "$(jq -r '.findings[].symbol' out | words)" "_ZTI5Shape _ZTIDF16_ _ZTV5Shape"
    done
}

scenario_emscripten() {
    fails em++ -xc - <<<"${USE//Dh/DF16_} $MAIN"; cp err link.log
    expect 2 zti fix -o rtti.o link.log; says "WebAssembly.*_Float16.*--target"
}

# The DLL's symbol table names a _Float16 that its linker dropped.
scenario_mingws_lists() {
    local target nm
    for target in x86_64-w64-mingw32 i686-w64-mingw32; do
        for nm in "llvm-nm-$LLVM" "$target-nm" "$target-nm -C"; do
            $nm "$(library libstdc++-6.dll "$target-g++")" >dll.txt
            $nm "$(library libstdc++.dll.a "$target-g++")" >imports.txt
            for list in dll.txt imports.txt; do
                expect 0 zti verify --target $target --set core $list
                expect 1 zti verify --target $target --types _Float16 $list
            done
        done
    done
}

run_scenarios "$@"
