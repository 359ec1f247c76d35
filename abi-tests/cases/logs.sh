#!/bin/bash
# Logs of real linkers and loaders, judged by the names in them.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

NEEDS="_ZTI5Shape _ZTIDh"
TYPEID='namespace std { struct type_info; } struct Shape { virtual void key(); };'

# m.o needs two type_info. Its own, of Mine, is only a referrer.
make_object() {
    $CLANGXX -c -xc++ - -o m.o "$@" <<<"$TYPEID"'
        struct Mine : Shape { void key(); }; void Mine::key() {}
        const void *id = &typeid(__fp16); int main() {}'
}

# log_of NAME COMMAND...
log_of() { fails "${@:2}"; cp err "$1"; }
lld() { "$CLANGXX" -fuse-ld="lld-$LLVM" "$@"; }

# gives LOG [SYMBOLS]
gives() {
    expect 1 zti audit --json "$1"
    same "$1" "$(jq -r '.findings[] | select(.code != "no-runtime") | .symbol' out | words)" "${2:-$NEEDS}"
}

of_another_kind() {
    expect 2 zti audit "$1"; says "another kind"; never_says PASS
    expect 2 zti fix -o rtti.o "$1"; says "another kind"; never_says safe
    [ ! -e rtti.o ] || fail "an object was written for $1"
}

scenario_each_linker() {
    local linker option
    make_object -g
    for linker in bfd gold "lld-$LLVM" mold; do
        for option in --demangle --no-demangle; do
            log_of "$linker.log" "$CLANGXX" -fuse-ld="$linker" -Wl,$option m.o; gives "$linker.log"
        done
    done
}

scenario_vtables() {
    local linker
    $CLANGXX -c -xc++ - -o m.o <<<'struct A { virtual void key(); }; struct B : virtual A { void key(); B() {} }; int main() { B b; }'
    for linker in bfd gold "lld-$LLVM" mold; do
        log_of link.log "$CLANGXX" -fuse-ld="$linker" m.o; gives link.log "_ZTV1A _ZTV1B"
        expect 1 zti fix -o rtti.o link.log
    done
}

scenario_as_people_bring_them() {
    local log
    make_object; log_of gnu c++ m.o; log_of lld lld -Wl,--color-diagnostics m.o
    { echo '#!/bin/bash -eo pipefail'; echo make; cat gnu; echo '#define PACKAGE_NAME "app"'; } >ci.log
    { printf 'a.cc:3:9: warning: redefined\n#define LIMIT 2\n        ^\n'; cat gnu; } >excerpt.log
    { printf '\xef\xbb\xbf'; sed 's/^/ /; s/$/ \r\n\r/' gnu; } >untidy.log
    sed 's/^/2026-01-02T03:04:05.6789012Z /; s/$/\r/' gnu >actions.log
    sed 's/^/C\/C++: /; s/$/\x1b(B\x1b[m/' lld >gradle.log
    sed 's/^/# /' gnu >tap.log
    sed "s/\`/‘/; s/'\$/’/; s/ /\xc2\xa0/g" gnu >typeset.log
    sed 's/to `/to /' gnu >markdown.log
    sed "s/'/\&#39;/g; s/\$/<br>/" gnu >html.log
    grep --color=always -E 'typeinfo|$' gnu >grep.log
    iconv -t UTF-16 gnu >powershell.log
    { printf '\xfe\xff'; iconv -t UTF-16BE lld; } >big-endian.log
    jq -Rs '{message: .}' lld >json.log
    { echo 'ld: warning: a'; sed 's/.*: undefined/libm.so: undefined/' gnu; } | jq -cRn '[inputs]' >array.log
    jq -aRs '{output: .}' json.log >nested.log
    for log in *.log; do gives "$log"; done
}

scenario_wrapped() {
    local log width wrap
    make_object; log_of gnu c++ m.o; log_of lld lld m.o; log_of mangled lld -Wl,--no-demangle m.o
    for log in gnu lld mangled; do
        for width in 20 37 45 60; do
            for wrap in fold "fold -s" fmt; do $wrap -w $width $log >"$log $wrap $width"; gives "$log $wrap $width"; done
        done
    done
}

scenario_cut_beyond_repair() {
    local text
    for text in "a.o:(.text+0x1): undefined reference to \`typeinfo for _Float32" \
        "ld.lld: error: undefined symbol: typeinfo for _Float1" "ld.lld: error: undefined symbol: typeinfo for unsigned" \
        "ld.lld: error: undefined symbol: typeinfo for Box<int" "./a: undefined symbol: _ZTI5Sha" \
        "ld.lld: error: undefined symbol: typeinfo for half..." $'wasm-ld: error: undefined symbol: typeinfo for half\nway'; do
        expect 2 zti fix -o rtti.o - <<<"$text"; says "cut short"
    done
}

scenario_a_name_over_too_many_lines() {
    name_over() { printf 'ld: undefined reference to `typeinfo for A'; seq -f '::b%g' "$1"; echo "'"; }
    name_over 60 >fits.log; expect 1 zti audit fits.log; says '::b60$'
    name_over 70 >long.log; expect 2 zti audit long.log; says "cut short"
}

scenario_failures_of_another_kind() {
    local linker
    cc -xc -c - -o main.o <<<'int main(void) { return 0; }'
    cc -xc -c - -o calls.o <<<'void helper(void); void f(void) { helper(); }'
    cc -xc -c - -fno-pic -o fixed.o <<<'extern char _ZTIDh[]; char *f(void) { return _ZTIDh; }'
    zti emit --strong --types half -o strong.o; cp strong.o again.o
    for linker in bfd gold "lld-$LLVM" mold; do
        log_of link.log "$CLANGXX" -fuse-ld="$linker" main.o -lnowhere; of_another_kind link.log
        log_of link.log "$CLANGXX" -fuse-ld="$linker" main.o calls.o; of_another_kind link.log
        log_of link.log "$CLANGXX" -fuse-ld="$linker" main.o strong.o again.o; of_another_kind link.log
        log_of link.log "$CLANGXX" -fuse-ld="$linker" -shared fixed.o; of_another_kind link.log
    done
    log_of link.log ld -lnowhere; of_another_kind link.log
    log_of compile.log cc -xc - <<<'int i = _ZTIDh;'; of_another_kind compile.log
    log_of shell.log bash -c 'absent++ main.o'; of_another_kind shell.log
    log_of make.log make -f - <<<$'all:\n\t@false'; of_another_kind make.log
}

# A warning is all that would be left of these, were the last line not understood.
scenario_failures_after_a_warning() {
    local text
    for text in 'Command Ld failed with a nonzero exit code' '##[error]Process completed with exit code 2.' \
        '[ERROR] Failed to execute goal' 'LINK : fatal error LNK1104: cannot open file' 'CMake Error at a.cmake:3 (b):' \
        'error[E0425]: cannot find value' 'ImportError: x.so: wrong ELF class' 'Aborted (core dumped)' Killed \
        $'*** Error code 1\n\nStop.' '/usr/bin/g++-12: fel: a.o: Filen finns inte' \
        'ld: cannot find -la ld: warning: b' "ld: a.o: in function \`f':" 'Undefined symbols for architecture arm64' \
        $'ld: cannot find -la\n^C' 'sh: 1: c++: not found' "main.cc|12|undefined reference to \`helper()'|"; do
        printf '%s\n' 'ld: warning: ignoring duplicate libraries' "$text" >link.log; of_another_kind link.log
    done
    printf '%s\n' '/bin/sh: 1: git: not found' 'a.cc: In function f:' 'g++: warning: unused input' \
        '   12 | printf("a\nerror: b", "error: c");' >build.log
    expect 0 zti audit build.log
}

scenario_failures_in_unknown_words() {
    local text
    for text in 'Linking of app failed.' 'FAILURE: Build failed with an exception.' 'npm ERR! code 1' \
        $'Error 2 while running the linker\nSee build.txt for more\n\nTime: 3 s' 'Fatal problem in step 3' \
        'Finished: FAILURE' '    1 Error(s)' '2 errors generated.' 'xlink: an error occurred' 'exit status 1' \
        'Building wheel for app failed' '50% tests passed, 1 tests failed out of 2' 'Summary: 1 failed, 0 skipped' \
        'Job exited with code 2' '-- Build failed'; do
        printf '%s\n' 'ld: warning: ignoring duplicate libraries' "$text" >link.log; of_another_kind link.log
        echo "$text" >link.log; of_another_kind link.log
    done
}

scenario_failures_that_cannot_be_understood() {
    local text warning='ld: warning: ignoring duplicate libraries'
    for text in 'Der Bau ist fehlgeschlagen.' '构建失败' 'Linking fehlgeschlagen' '  échec de la cible app' '[3/3] échec' \
        'Befehl g++ -o app fehlgeschlagen' 'xlink.py:12: kaputt' 'xlink: ignoring the rest; build failed' \
        'Build not successful' '0 tests passed' 'xlink: 1 warning, 2 Fehler'; do
        printf '%s\n' "$warning" "$text" >link.log; expect 2 zti audit link.log; says "may or may not.*${text##* }"
        printf '%s\n' "$text" "$warning" >link.log; expect 2 zti audit link.log; never_says PASS
    done
    for text in '+ rm -rf tmp' 'Upload succeeded' 'Creating the report'; do
        printf '%s\n' "$warning" 'xlink: step failed' "$text" >link.log; expect 2 zti audit link.log; says 'may or may not'
    done
    for text in '** BUILD SUCCEEDED **' 'INFO: Build completed successfully' '[100%] Built target app'; do
        printf '%s\n' "$warning" 'Übersetze app' "$text" >link.log; expect 0 zti audit link.log
    done
    { echo "$warning"; echo 'xlink: step failed'; seq -f 'cleaning up %g' 100; } >link.log; of_another_kind link.log
    { echo 'xlink: step failed'; seq -f "$warning %g" 100; } >link.log; of_another_kind link.log
}

# Each line of these is understood, though none says that the build went on.
scenario_real_warnings_pass() {
    echo 'template <class T> inline int f(T unused) { int spare; return 0; }' >inner.h
    echo '#include "inner.h"' >outer.h
    printf '%s\n' '#include "outer.h"' '#include <stdio.h>' 'int main() { char name[99]; return f(1) + !tmpnam(name); }' >app.cc
    for compiler in g++ "$CLANGXX"; do
        make -wB CXX="$compiler" CXXFLAGS='-Wall -Wextra' app >build.log 2>&1
        grep -q dangerous build.log; expect 0 zti audit build.log
    done
    printf '%s\n' 'cmake_minimum_required(VERSION 4.4)' 'project(p CXX)' 'add_executable(app app.cc)' >CMakeLists.txt
    for generator in Ninja 'Unix Makefiles'; do
        cmake -G "$generator" -B "$generator" >/dev/null
        for option in -j1 --verbose; do
            rm -f "$generator/app"; cmake --build "$generator" $option >build.log 2>&1
            grep -q dangerous build.log; expect 0 zti audit build.log
        done
    done
}

scenario_good_builds_that_speak_of_errors() {
    local text
    for text in '-- Performing Test A - Failed' 'checking for error... yes' '[100%] Built target error' 'cc -o error error.o' \
        '100% tests passed, 0 tests failed out of 3' '100% tests passed out of 3' 'Tests run: 3, Failures: 0' '    0 Error(s)' 'Done, with no errors' \
        'make: [Makefile:2: all] Error 1 (ignored)' $'Download failed, trying a mirror\n[2/2] Linking C executable app' \
        'a.c:1:2: warning: failed to inline' $'  puts( error );\n  ^' "a.cc: In instantiation of 'A<T> [with T = Error ]':" \
        'Process exited with code 0' '  CXXLD    app' 'libtool: link: g++ -o app a.o' '2 warnings generated.' 'ar rcs liberror.a error.o fatal.o failed.o'; do
        printf '%s\n' 'ld: warning: ignoring duplicate libraries' "$text" >build.log
        expect 0 zti audit build.log; expect 0 zti fix -o rtti.o build.log
    done
    printf '%s\n' _ZTIDh '# the link failed without these' >list; expect 0 zti audit list
}

scenario_emphasis_is_no_pointer() {
    local start='ld.lld: error: undefined symbol:' text
    for text in "**$start typeinfo for _Float16**" "$start **typeinfo for _Float16**" "$start typeinfo for **_Float16**" \
        "*$start typeinfo for _Float16*" "> ***$start typeinfo for _Float16***"; do
        echo "$text" >link.log; gives link.log _ZTIDF16_
    done
    echo "**$start typeinfo for _Float16***" >link.log; gives link.log _ZTIPDF16_
    echo "**ld.lld: error:** undefined symbol: typeinfo for A**" >link.log; expect 1 zti audit link.log; says 'for A\*\*$'
    echo "**$start typeinfo for Box<int**>**" >link.log; expect 1 zti audit link.log; says 'for Box<int\*\*>$'
}

scenario_links_that_worked() {
    local linker
    make_object; zti emit --types _Float16 -o cure.o
    for linker in bfd gold "lld-$LLVM" mold; do
        expect 0 "$CLANGXX" -fuse-ld="$linker" -v -Wl,--warn-unresolved-symbols,-y,_ZTIDF16_ m.o cure.o
        cat err out >link.log; says "warning"
        expect 0 zti fix -o rtti.o link.log; says "No type_info is missing"
    done
    printf '%s\n' '-- Looking for dlopen - not found' '-- Performing Test A - Failed' '[ 50%] Building CXX object error.cc.o' \
        'c++ -Werror -fsanitize=undefined -Wl,--no-undefined error.cc.o' '[100%] Built target app' >build.log
    expect 0 zti fix -o rtti.o build.log; expect 2 zti audit build.log
    expect 0 zti fix -o rtti.o - </dev/null
    : | expect 2 zti audit -; says "2>&1"
}

build() { cmake -B build -DCMAKE_C_FLAGS="-Wall -Wl,-z,execstack" && cmake --build build --verbose; }

scenario_a_real_build_twice() {
    # shellcheck disable=SC2016
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(error C)' 'file(GLOB cure *.o)' \
        'add_executable(app error.c ${cure})' 'target_link_libraries(app stdc++)' >CMakeLists.txt
    echo 'extern char _ZTIDh[]; char *tmpnam(char *); int main(void) { int error; return tmpnam(_ZTIDh) != 0; }' >error.c
    fails build; cat out err | zti fix -q -o rtti.o -
    expect 0 build; says dangerous; cat out err >build.log
    expect 0 zti fix -o rtti.o build.log; says "for: half"
}

scenario_glibcs_loader() {
    make_object -fPIC; $CLANGXX -shared m.o -o libm.so
    $CLANGXX -xc - -xnone -Wl,--allow-shlib-undefined,--no-as-needed ./libm.so -o app <<<'int main(void) { return 0; }'
    log_of load.log ./app; expect 1 zti audit load.log; says "typeinfo for (Shape|half)"
    ldd -r app >ldd.log 2>&1; gives ldd.log
}

asks_for_target() {
    expect 2 zti fix -o rtti.o "$1"; says "$2.*_Float16.*--target"
    [ ! -e rtti.o ] || fail "$1 got an object for this machine"
    expect 1 zti audit "$1"; never_says 'libstdc\+\+\.so'
    says "zti emit --target TRIPLE .* rtti.$([ "$2" = WebAssembly ] && echo c || echo o)$"
}

scenario_other_formats() {
    local source='extern char _ZTIDF16_[]; char *start(void) { return _ZTIDF16_; }'
    $CLANG --target=wasm32 -xc -c - -o w.o <<<"$source"
    log_of wasm.log "wasm-ld-$LLVM" -e start w.o -o w.wasm; asks_for_target wasm.log WebAssembly
    $CLANG --target=arm64-apple-macos13 -xc -c - -o m.o <<<"$source"
    log_of macho.log "ld64.lld-$LLVM" -arch arm64 -platform_version macos 13 13 -e _start m.o
    asks_for_target macho.log Mach-O
    $CLANG --target=x86_64-w64-mingw32 -xc -c - -o c.o <<<"$source"
    log_of coff.log "$LLD" -m i386pep -e start c.o; asks_for_target coff.log COFF
    zti fix -q --target wasm32-unknown-emscripten -o rtti.c wasm.log
}

# These cannot run here, so their messages are typed in their formats.
scenario_other_systems() {
    local text
    for text in 'Undefined symbol: typeinfo for _Float16' 'dyld[1]: symbol not found in flat namespace (__ZTIDF16_)' \
        "ImportError: dlopen(x.so, 0x0002): symbol not found in flat namespace '__ZTIDF16_'" \
        $'ImportError: dlopen(x.so, 2): Symbol not found: __ZTIDF16_\n  Referenced from: x.so' \
        $'ld: Undefined symbols:\n  typeinfo for _Float16, referenced from:\n      typeinfo for Mine in m.o'; do
        echo "$text" >apple.log; asks_for_target apple.log Mach-O
    done
    for text in 'ld-elf.so.1: /x/libp.so: Undefined symbol "_ZTIDF16_"' \
        'CANNOT LINK EXECUTABLE "./app": cannot locate symbol "_ZTIDF16_" referenced by "/data/app"...' \
        './a: relocation error: ./a: symbol _ZTIDF16_ version V2 not defined in file libs.so with link time reference'; do
        zti fix -q -o rtti.o - <<<"$text"; cc -xc - -xnone rtti.o -lstdc++ <<<'extern char _ZTIDF16_[]; int main(void) { return !*_ZTIDF16_; }'
        rm rtti.o
    done
}

scenario_is_no_list() {
    make_object; log_of link.log c++ m.o
    expect 2 zti verify link.log; says "a linker's log"
    nm m.o >list; expect 1 zti fix -o rtti.o list; says "for: half"
}

run_scenarios "$@"
