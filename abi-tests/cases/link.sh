#!/bin/bash
# zti link passes a command through, or mends its link, or explains it.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# libstdc++ lacks half, and libc++abi lacks _Float16.
MENDED='^zti: [^ ]+: added the type_info of half, which the C\+\+ runtime lacks$'
MENDED_FLOAT16=${MENDED/half/_Float16}
export TMPDIR=$WORK/tmp; mkdir "$TMPDIR"

# Without headers, these compile in no time. GCC has no half on x86, so use.cc names the symbol.
sources() {
    echo 'namespace std { class type_info; }' >typeinfo.h
    printf '#include "typeinfo.h"\nextern const char _ZTIPDh[]; const void *use() { return _ZTIPDh; }\n' >use.cc
    echo 'const void *use(); int main() { return !use(); }' >main.cc
    echo 'int main() {}' >empty.cc
}
objects() { sources; g++ -fPIC -ffunction-sections -c use.cc main.cc empty.cc; }

# mended COMMAND...: it fails alone; through zti it prints one line, and leaves nothing but app.
mended() {
    fails "$@" -o app
    local before; before=$(ls)
    expect 0 zti link "$@" -o app
    says "$MENDED"; same "lines" "$(cat out err | wc -l)" 1
    ./app; rm app
    same "files" "$(ls; ls "$TMPDIR")" "$before"
}

# untouched COMMAND...: the same status, messages and file as without zti.
untouched() {
    local status=0
    rm -f made plain; "$@" -o made >plain.out 2>plain.err || status=$?
    [ ! -e made ] || mv made plain
    expect "$status" zti link "$@" -o made
    cmp out plain.out; cmp err plain.err
    if [ -e plain ]; then cmp made plain; else [ ! -e made ]; fi
}

# plugins TYPE COMPILER...: a.so and b.so, and a host that tells whether each catches what the other throws.
plugins() {
    "${@:2}" -fPIC -c "$FIXTURES/thrower.cc" -DTYPE="$1" -DTHROW=throw_a -DCATCH=catch_a -o a.o
    "${@:2}" -fPIC -c "$FIXTURES/thrower.cc" -DTYPE="$1" -DTHROW=throw_b -DCATCH=catch_b -o b.o
    "${@:2}" "$FIXTURES/host.cc" -o host
    echo '{ global: throw_*; catch_*; local: *; };' >narrow.map
}

scenario_passes_through() {
    objects
    untouched g++ -c use.cc
    untouched g++ -r use.o
    untouched g++ empty.o -Wl,--print-map
    untouched g++ main.o
    untouched g++ empty.o -lnowhere
    untouched g++ -Wl,--gc-sections empty.o use.o
    untouched g++ -Wl,--gc-sections empty.o use.o -fuse-ld=gold
    g++ -shared use.o -o libuse.so; untouched g++ -Wl,--as-needed empty.o ./libuse.so
    g++ -shared use.o; cp a.out stale; expect 0 zti link g++ -v; cmp a.out stale
    expect 7 zti link sh -ec 'exit 7'
    expect 127 zti link no-such-compiler main.o; says no-such-compiler
    expect 2 zti link
}

scenario_mends_with_each_linker() {
    objects; ar rcs libuse.a use.o
    local linker
    for linker in bfd gold lld mold; do mended "$CLANGXX" -fuse-ld=$linker main.o -L. -luse; done
    mended g++ empty.o -Wl,--whole-archive libuse.a -Wl,--no-whole-archive
    expect 0 zti link --quiet g++ main.o use.o; same "--quiet" "$(cat out err)" ""
}

scenario_mends_however_the_command_is_put() {
    objects
    mended g++ main.cc use.cc
    mended env LC_ALL=C.UTF-8 LANGUAGE=fr gcc -x c++ main.cc use.cc -lstdc++
    cp use.o 'a space.o'; printf '"a space.o"\r\n@inner\r\n' >outer; echo main.o >inner
    mended g++ @outer
    expect 0 zti link g++ main.o -x c++ - <use.cc; says "$MENDED"; ./a.out
    fails zti link g++ main.o -I. -x c++ <(cat use.cc); says "reads a pipe"
    expect 0 zti link g++ -shared -fPIC -I. -x c++ <(cat use.cc) -o libuse.so; says "cure: link with zti link --types Dh"
    expect 0 zti link --types Dh g++ -shared -fPIC -I. -x c++ <(cat use.cc) -o libuse.so; g++ main.o ./libuse.so
}

scenario_mends_a_line_too_long_for_a_command() {
    objects; ar rcs libempty.a
    local slashes
    printf -v slashes '/%.0s' {1..3000}
    printf ".$slashes%.0slibempty.a\n" {1..1000} >long
    mended "$CLANGXX" -fuse-ld=lld main.o @long use.o
}

scenario_mends_under_lto() {
    sources
    g++ -flto -c main.cc use.cc; mended g++ -flto main.o use.o
    "$CLANGXX" -flto=thin -c main.cc use.cc; mended "$CLANGXX" -flto=thin -fuse-ld=lld main.o use.o
}

scenario_mends_past_the_error_limit() {
    sources; echo 'const void *other() { return &typeid(_Float16); } extern const char _ZTIDd[]; auto *more = _ZTIDd;' >>use.cc
    "$CLANGXX" -c main.cc use.cc
    expect 0 zti link "$CLANGXX" -stdlib=libc++ -fuse-ld=lld -Wl,--error-limit=1 main.o use.o; says _Float16; says decimal64
}

scenario_mends_a_cross_link() {
    sources; printf '#include "typeinfo.h"\nconst void *use() { return &typeid(_Float16 *); }\n' >use.cc
    "$CLANGXX" --target=aarch64-linux-gnu -c main.cc use.cc
    expect 0 zti link "$(cross_gxx aarch64-linux-gnu)" main.o use.o; says "$MENDED_FLOAT16"
    run_on aarch64-linux-gnu ./a.out
}

scenario_mends_in_parallel() {
    objects
    printf 'all: 1 2 3 4\n%%: ; @%s\n' "\$(CXX) main.o use.o -o app\$@" >Makefile
    expect 0 make -r -j4 CXX='zti link g++' 1 2 3 4
    ./app1; ./app2; ./app3; ./app4
}

scenario_names_no_temporary_file_to_make() {
    objects
    local linker
    for linker in bfd lld mold; do
        expect 0 zti link g++ -fuse-ld=$linker main.o use.o -o app -Wl,--dependency-file=app.d
        printf 'app: ; false\ninclude app.d\n' >Makefile
        expect 0 make -q app
    done
}

scenario_mends_a_library_that_would_not_load() {
    plugins __fp16 "$CLANGXX"
    g++ -shared a.o -o a.so; fails ./host ./a.so ./a.so
    expect 0 zti link g++ -shared a.o -o a.so -Wl,--version-script=narrow.map; says "$MENDED"
    expect 0 zti link g++ -shared b.o -o b.so -Wl,-z,defs; says "$MENDED"
    ./host ./a.so ./b.so
}

scenario_finds_the_output_among_the_linkers_options() {
    objects; echo '-o libuse.so' >options
    local form
    for form in -Wl,-o,libuse.so "-Xlinker -o -Xlinker libuse.so" "-Wl,-o -Wl,libuse.so" -Wl,-olibuse.so \
        -Wl,--output=libuse.so -Wl,@options "-Wl,-o,libuse.so -o other" "-o libuse.so -Wl,--orphan-handling=place,-O1"; do
        # shellcheck disable=SC2086
        expect 0 zti link g++ -shared use.o $form; says '^zti: libuse.so: added'
        g++ main.o ./libuse.so -o app; ./app; rm libuse.so
    done
    expect 0 zti link g++ main.o use.o -Wl,-o,program; says '^zti: program: added'; ./program
    if [ -e a.out ] || [ -e other ]; then fail "another file was written"; fi
}

scenario_mends_a_program_whose_library_needs_the_type() {
    objects; g++ -shared use.o -o libuse.so
    local linker
    for linker in bfd gold lld mold; do
        expect 0 zti link g++ -fuse-ld=$linker main.o -L. -luse -Wl,-rpath,"$PWD"; says "$MENDED"; ./a.out
    done
    echo '{ local: *; };' >none.map
    local hiding=(g++ -fuse-ld=lld main.o ./libuse.so "-Wl,--allow-shlib-undefined,--version-script=none.map")
    expect 0 zti link "${hiding[@]}"; says "link that library through zti link"; fails ./a.out
    expect 0 zti link g++ -shared use.o -o libuse.so; untouched "${hiding[@]}"; ./made
}

scenario_mends_a_program_whose_library_loads_one_that_needs_the_type() {
    objects; mkdir deep; g++ -shared use.o -o deep/libuse.so
    echo 'const void *use(); int main() { return !use(); }' | g++ -Dmain=middle -fPIC -shared -x c++ - \
        -Ldeep -luse -Wl,-rpath,"\$ORIGIN/deep" -o libmiddle.so
    echo 'int middle(); int main() { return middle(); }' | g++ -c -x c++ - -o top.o
    local linker
    for linker in gold lld mold; do
        g++ -fuse-ld=$linker top.o ./libmiddle.so; fails ./a.out
        expect 0 zti link g++ -fuse-ld=$linker top.o ./libmiddle.so; says "$MENDED"; ./a.out
    done
    expect 0 zti link g++ -shared use.o -o deep/libuse.so; untouched g++ -fuse-ld=lld top.o ./libmiddle.so
}

scenario_mends_a_library_that_names_no_runtime() {
    read -ra cxx <<<"$LIBCXX"; plugins _Float16 "${cxx[@]}"
    expect 0 zti link "${cxx[@]}" -nostdlib -shared a.o -o a.so; says "added the type_info"
    expect 0 zti link "${cxx[@]}" -nostdlib -shared b.o -o b.so
    ./host ./a.so ./b.so
    plugins __fp16 "$CLANGXX"
    gcc -shared a.o -o a.so; fails ./host ./a.so ./a.so
    expect 0 zti link gcc -shared a.o -o a.so; says "added the type_info.*names no C\+\+ runtime"
    expect 0 zti link "$CLANGXX" -nostdlib -shared b.o -o b.so; says "added the type_info"
    ./host ./a.so ./b.so
    expect 0 zti link gcc -shared a.o -o a.so -Wl,--version-script=narrow.map
    says "warning: runtime-gap"; says "cure: link it with the C\+\+ driver"
    echo 'namespace std { class type_info; } const void *use() { return &typeid(__int128); }' >wide.cc
    untouched gcc -shared -fPIC wide.cc
    untouched ld --sysroot="$PWD" -shared a.o # where no runtime is to be found
}

scenario_mends_behind_a_wrapper_and_before_a_double_dash() {
    objects; printf '%s\n' '#!/bin/sh' 'exec g++ "$@"' >compile; chmod +x compile
    mended env ./compile main.o use.o
    expect 0 zti link "$CLANGXX" -o app -- main.o use.o; says "$MENDED"; ./app
}

scenario_blames_no_runtime_when_it_cannot_ask() {
    objects
    expect 1 zti link "$CLANGXX" @<(echo main.o use.o); says "reads a pipe"; says runtime-gap; never_says no-runtime
}

scenario_leaves_a_bad_command_to_the_compiler_when_sharing() {
    objects; fails g++ main.o -no-such-flag; mv err plain.err
    expect 1 zti link --share one g++ main.o -no-such-flag; cmp err plain.err
    expect 0 zti link --share one g++ -v
    printf '%s\n' '#!/bin/sh' 'touch a.out' >mute++; chmod +x mute++
    expect 2 zti link --share one ./mute++ main.o; says "cannot ask"; [ ! -e a.out ]
}

scenario_keeps_one_identity_on_libcxx() {
    read -ra cxx <<<"$LIBCXX"; plugins _Float16 "${cxx[@]}"
    expect 0 zti link "${cxx[@]}" -shared a.o -o a.so; says "$MENDED_FLOAT16"
    expect 0 zti link "${cxx[@]}" -shared b.o -o b.so -fuse-ld=lld; says "$MENDED_FLOAT16"
    ./host ./a.so ./b.so
    # A program's own copy is the plug-in's too.
    printf '%s\n' '#include <dlfcn.h>' 'int main() { auto thrower = (void (*)())dlsym(dlopen("./a.so", RTLD_NOW), "throw_a");' \
        'try { thrower(); } catch (_Float16 *) { return 0; } catch (...) {} return 1; }' >catcher.cc
    expect 0 zti link "${cxx[@]}" catcher.cc; says "$MENDED_FLOAT16"; ./a.out
    expect 0 zti link --quiet "${cxx[@]}" catcher.cc -Wl,--version-script=narrow.map; says "another type.*--share DIR"
    fails ./a.out
    expect 0 zti link --share . "${cxx[@]}" -shared a.o -o a.so -Wl,-rpath,"$PWD"
    expect 0 zti link --share . "${cxx[@]}" catcher.cc -Wl,--version-script=narrow.map,-rpath,"$PWD"; ./a.out
}

scenario_leaves_a_library_that_would_split_a_type() {
    read -ra cxx <<<"$LIBCXX"; plugins _Float16 "${cxx[@]}"
    local flag name
    for flag in -Wl,--version-script=narrow.map -Wl,-Bsymbolic; do
        "${cxx[@]}" -shared a.o -o plain.so $flag
        expect 0 zti link "${cxx[@]}" -shared a.o -o a.so $flag
        says "warning: runtime-gap"; says "will not load"; says "cure: .*zti link --share DIR and -Wl,-rpath,DIR"
        cmp a.so plain.so
        expect 1 zti link "${cxx[@]}" -shared a.o -o none.so $flag -Wl,-z,defs; says "error: runtime-gap"
        [ ! -e none.so ]
        for name in a b; do
            expect 0 zti link --share one "${cxx[@]}" -shared $name.o -o $name.so $flag -Wl,-rpath,"$PWD/one"
        done
        ./host ./a.so ./b.so
    done
    expect 0 zti link "${cxx[@]}" -shared a.o -fuse-ld=lld -Wl,--no-gnu-unique; says "no unique symbols"
    # No other loader has unique symbols.
    local musl=("$CLANGXX" --target="$(uname -m)-linux-musl" -nostdlib -shared a.o "$(library libc++abi.so "$CLANGXX")")
    expect 0 zti link "${musl[@]}"; says "this system's loader"
}

scenario_only_explains_with_no_mend() {
    objects
    expect 1 zti link --no-mend g++ main.o use.o; says "undefined reference"; says "error: runtime-gap"
    [ ! -e a.out ]
    expect 0 zti link --no-mend g++ -shared use.o -o libuse.so; says "warning: runtime-gap"
    says "without --no-mend"; fails g++ main.o ./libuse.so
    expect 0 zti link g++ -shared use.o -o libuse.so; g++ main.o ./libuse.so; ./a.out
}

scenario_says_what_it_would_add_beside_another_error() {
    objects; echo 'void absent(); void call() { absent(); }' >call.cc; echo 'void absent() {}' >absent.cc
    g++ -c call.cc; fails g++ main.o use.o call.o; mv err plain.err
    expect 1 zti link g++ main.o use.o call.o; says "note: runtime-gap"; says "cure the other errors"
    same "the linker's words" "$(head -n "$(wc -l <plain.err)" err)" "$(cat plain.err)"
    expect 0 zti link g++ main.o use.o call.o absent.cc; ./a.out
    expect 1 zti link gcc main.o use.o; says no-runtime
}

scenario_explains_a_command_that_also_compiles() {
    local base='struct Base { virtual void key(); };'
    echo "$base void Base::key() {}" >base.cc; g++ -fno-rtti -fPIC -shared base.cc -o libplain.so
    g++ -c base.cc; ar rcs libbase.a base.o; rm base.o
    echo "$base struct Derived : Base {}; Base *volatile kept; int main() { kept = new Derived; }" >user.cc
    expect 1 zti link "$CLANGXX" -L. -lbase user.cc -MD -MF rules.d -o user; grep -q '^user:' rules.d
    expect 1 zti link g++ -L. -lbase user.cc; says '^user.o: error: link-order'; says 'libbase.a after user.o'
    expect 1 zti link "$CLANGXX" -flto -fuse-ld=lld user.cc ./libplain.so; says '^user.o: error: no-rtti'
    same "files" "$(find . "$TMPDIR" -name '*.o')" ""
}

scenario_warns_of_a_library_that_a_library_forgot() {
    local base='struct Base { virtual void key(); };'
    mkdir lib; echo "$base void Base::key() {}" | g++ -fPIC -shared -x c++ - -o lib/libbase.so
    echo "$base struct Derived : Base {} derived;" | g++ -fPIC -c -x c++ - -o plugin.o
    expect 0 zti link g++ -shared plugin.o -Llib; says 'warning: undefined'; says 'with -lbase'
    untouched g++ -shared plugin.o -Llib -lbase
    untouched g++ -shared plugin.o
}

scenario_passes_on_signals() {
    printf '%s\n' '#!/bin/bash' "trap 'echo stopped >&2; exit 9' TERM; touch started; while sleep 0.02; do :; done" >slow++
    printf '%s\n' '#!/bin/bash' 'kill -SEGV $$' >crash++; chmod +x slow++ crash++
    local status=0
    zti link ./slow++ main.o 2>err &
    until [ -e started ]; do sleep 0.02; done
    kill $!; wait $! || status=$?
    same "status" "$status" 9; says stopped
    mkfifo silent; exec 3<>silent
    expect 143 timeout --preserve-status 0.2 zti link g++ -x c++ - <&3
    ulimit -c 0; expect 139 zti link ./crash++ main.o
}

scenario_does_not_wait_for_a_daemon() {
    printf '%s\n' '#!/bin/bash' 'while echo busy; do sleep 0.02; done &' >daemon++; chmod +x daemon++
    expect 0 timeout 20 zti link ./daemon++ main.o
    says busy
}

scenario_gives_the_compiler_a_terminal() {
    echo 'int main() { int unused; }' >warn.cc
    TERM=xterm script -qec 'g++ -Wall warn.cc' /dev/null >plain
    TERM=xterm script -qec 'zti link g++ -Wall warn.cc' /dev/null >out
    says $'\e\\[01'; cmp out plain
}

scenario_refuses_a_response_file_that_names_itself() {
    echo @loop >loop
    expect 2 zti fix -o rtti.o --cxx 'g++ @loop'; says "more than 2000 response files"
    untouched g++ @loop
}

scenario_cxx_takes_what_the_driver_takes() {
    objects; echo -O2 >flags; ar rcs libempty.a
    local cxx
    for cxx in 'g++ @flags' 'g++ -m32 -m64' "$CLANGXX -Werror -Wa,--noexecstack" 'g++ -Xlinker -x' \
        'g++ -L. -Wl,--push-state,-Bstatic -lempty -Wl,--pop-state'; do
        zti fix -q -o rtti.o --cxx "$cxx" main.o use.o
        $cxx main.cc use.o rtti.o; ./a.out
    done
}

scenario_libraries_in_cxx_count() {
    echo 'struct B { virtual ~B(); }; B::~B() {}' >b.cc; g++ -shared -fPIC b.cc -o libb.so
    echo 'struct B { virtual ~B(); }; struct D : B {}; int main() { D d; }' >d.cc; g++ -c d.cc
    g++ d.o -L. -lb; expect 0 zti audit --cxx 'g++ -L. -lb' d.o
    fails g++ d.o -L.; expect 1 zti audit --cxx 'g++ -L.' d.o
}

run_scenarios "$@"
