#!/bin/bash
# zti fix, from logs, objects and linked files.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# wrote WHAT SYMBOLS: rtti.o defines those. It is removed, so that the next fix starts afresh.
wrote() { same "$1" "$(rtti_symbols --defined-only rtti.o)" "$2"; mv rtti.o last.o; }
make_half() { $CLANGXX -fPIC -DTYPE=__fp16 -c "$FIXTURES/catch.cc" -o half.o; }
make_float16() { $CLANGXX -fPIC -DTYPE=_Float16 -c "$FIXTURES/thrower.cc" -o float16.o; }

scenario_from_each_linker() {
    local linker options link
    mkdir linkers; ln -s "$(command -v "$LLD")" linkers/ld.lld
    make_half
    for linker in bfd gold lld mold; do
        for options in -Wl,--demangle -Wl,--no-demangle -fdiagnostics-color=always; do
            [[ $options != *color* || $linker == bfd || $linker == gold ]] || options=-Wl,--color-diagnostics=always
            link=(c++ -B linkers -fuse-ld="$linker" "$options" half.o)
            { "${link[@]}" 2>&1 || true; } | zti fix -o rtti.o - >out
            says 'for: half$'; says 'c\+\+ \.\.\. rtti\.o'; never_says "share one copy"
            wrote "$linker $options" "$(family Dh)"
        done
        "${link[@]}" last.o; ./a.out Dh
    done
}

# lld stops listing after twenty errors.
scenario_from_a_log_that_stops_early() {
    make_float16
    fails "$CLANGXX" -stdlib=libc++ -fuse-ld="lld-$LLVM" -Wl,--error-limit=1,--threads=1 -xc++ - <<<'void f(), g(); int main() { f(); g(); }' -xnone float16.o
    cp err cut.log; expect 0 zti fix -o rtti.o --cxx "$LIBCXX" cut.log; says "stopped before"
    wrote "a log that is cut short" "$(family DF16_)"
    expect 2 zti audit cut.log; says "error-limit=0"
    zti emit --set all -o whole.o
    expect 2 zti fix -o rtti.o --runtime whole.o --runtime "$(library libstdc++.so c++)" cut.log; says "another kind"
}

scenario_from_files() {
    local input
    make_half; ar rc half.a half.o; c++ -shared half.o -o half.so
    for input in half.o half.a half.so; do
        zti fix -q -o rtti.o $input; wrote $input "$(family Dh)"
    done
    same "JSON" "$(zti fix -o rtti.o --json half.o | jq -c '[.schema, .output, .types, .kept]')" '[1,"rtti.o",["half"],0]'
    zti fix -o - half.o 2>err | cmp - rtti.o
}

scenario_when_nothing_is_missing() {
    make_half; zti emit --types half -o provider.o
    expect 0 zti fix -o rtti.o half.o provider.o; says "No type_info is missing"; wrote "an input has it" ""
    eu-elflint --gnu-ld -q last.o
    gcc -xc - -xnone last.o -Wl,--fatal-warnings <<<'int main(void) { return 0; }'
    zti fix -q -o rtti.o - </dev/null; wrote "a link that worked" ""
    CXX=$LIBCXX zti fix -q -o rtti.o half.o; wrote "libc++abi has half" ""
}

scenario_for_a_named_runtime() {
    make_half; make_float16
    zti fix -q -o rtti.o --runtime "$(library libc++.so.1 "$CLANGXX")" half.o float16.o; wrote "through a dependency" "$(family DF16_)"
    zti fix -q -o rtti.o --cxx "$LIBCXX" --types half,_Float16,int; wrote "--types" "$(family DF16_)"
    zti fix -q -o rtti.o --cxx "$LIBCXX"; wrote "no input" "$(family DF16_)"
    zti fix -q -o rtti.o --cxx "$LIBCXX -x c++" --set abi; wrote "--set" "$(family Df Dd De)"
}

scenario_built_on_a_new_system_and_run_on_an_old() {
    make_half; zti emit --types half -o provider.o
    echo 'CXXABI_1.3.99 { _ZT[IS]*Dh; };' >new.map
    mkdir new old; echo 'CXXABI_1.3 { local: *; };' >old.map
    c++ -shared provider.o -Wl,--version-script=new.map,-soname,libabi.so -o new/libabi.so
    c++ -shared -xc /dev/null -Wl,--version-script=old.map,-soname,libabi.so -o old/libabi.so
    c++ half.o new/libabi.so -o app
    fails env LD_LIBRARY_PATH=old ./app Dh; says "CXXABI_1.3.99' not found"
    cp err load.log; expect 2 zti fix -o rtti.o load.log; says "give the program itself"
    zti fix -q -o rtti.o --runtime old/libabi.so --runtime "$(library libstdc++.so c++)" app; wrote "--runtime OLD" "$(family Dh)"
    c++ half.o last.o new/libabi.so -o app; LD_LIBRARY_PATH=old ./app Dh
    LD_LIBRARY_PATH=new zti fix -q -o rtti.o app; wrote "a program's own dependencies" ""
}

scenario_for_another_target() {
    printf 'Undefined symbols for architecture arm64:\n  "typeinfo for _Float16", referenced from:\n' >apple.log
    expect 0 zti fix --target arm64-apple-macos -o rtti.c apple.log; says "No runtime could be read"
    $CLANG --target=arm64-apple-macos -c rtti.c; wrote "macOS" "$(family DF16_)"
    expect 2 zti fix --target arm64-apple-macos -o other.c; says "no runtime"
    make_half
    $CLANGXX --target=aarch64-linux-gnu -DTYPE=_Float16 -c "$FIXTURES/thrower.cc" -o foreign.o
    expect 2 zti fix -o rtti.o foreign.o; says "give --cxx"
    expect 2 zti fix -o rtti.o half.o foreign.o; says "is for aarch64"
}

scenario_mistakes() {
    local mistake
    make_half; fails c++ half.o; cp err link.log
    expect 2 zti fix -o rtti.o half.o absent.o
    CXX=absent expect 2 zti fix -o rtti.o half.o; says "cannot ask the compiler 'absent'"
    CXX=absent zti fix -q -o rtti.o link.log; wrote "a log needs no compiler" "$(family Dh)"
    expect 2 zti fix --cxx absent -o rtti.o link.log
    : >empty.o
    for mistake in empty.o "$FIXTURES/catch.cc" "$TESTS/cases/logs.sh"; do expect 2 zti fix -o rtti.o "$mistake"; done
}

scenario_makes_up_no_class() {
    local input
    echo '#include <typeinfo>
    template <class, int> struct Box { virtual void key(); }; struct Shape { virtual void key(); };
    extern template struct Box<int, 1>;
    int main() { return typeid(Shape) == typeid(Box<int, 1>); }' >class.cc
    c++ -c class.cc; fails c++ class.o; cp err class.log
    for input in class.o class.log; do
        expect 1 zti fix -o rtti.o $input; says 'typeinfo for Shape'; says 'typeinfo for Box<int, 1>'; says "cannot mend those"
        [ ! -e rtti.o ] || fail "something was made up for a class"
    done
    make_half
    expect 1 zti fix -o rtti.o class.o half.o; wrote "beside a class" "$(family Dh)"
}

scenario_with_no_runtime() {
    make_half; fails gcc half.o; cp err c.log
    expect 1 zti fix -o none.o c.log; says "no C\+\+ runtime is linked"
    expect 1 zti fix -o none.o --cxx gcc half.o; says "no C\+\+ runtime is linked"
    expect 1 zti fix -o none.o --cxx gcc; says "no C\+\+ runtime is linked"
    [ ! -e none.o ] || fail "an object was written with no runtime"
}

plugins() {
    $LIBCXX -shared -fPIC -DTYPE=_Float16 -DTHROW=throw_a -DCATCH=catch_a "$FIXTURES/thrower.cc" "$@" -o a.so
    $LIBCXX -shared -fPIC -DTYPE=_Float16 -DTHROW=throw_b -DCATCH=catch_b "$FIXTURES/thrower.cc" "$@" -o b.so
}

# On libc++, a copy each fails, and the printed command mends it.
scenario_one_copy_for_plugins() {
    local share
    make_float16; $LIBCXX "$FIXTURES/host.cc" -o host
    expect 0 zti fix -o rtti.o --cxx "$LIBCXX" float16.o; says "share one copy"
    read -ra share < <(tail -n 1 out)
    plugins rtti.o; expect 1 ./host ./a.so ./b.so
    "${share[@]}"; plugins -L. -lrtti -Wl,-rpath,"$PWD"; ./host ./a.so ./b.so
}

run_scenarios "$@"
