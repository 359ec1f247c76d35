#!/bin/bash
# zti fix keeps what its earlier output holds, and replaces nothing else.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# needing OBJECT CODE [COMPILER]: an object that needs that type_info.
needing() { "${3:-cc}" -fPIC -xc -c - -o "$1" <<<"extern char _ZTI$2[]; char *use_$2 = _ZTI$2;"; }
make_main() { cc -xc -c - -o main.o <<<'int main(void) { return 0; }'; }
holds() { same "$1" "$(grep -aoE '_ZTI[A-Za-z0-9_]+' "$1" | words)" "$(family "${@:2}")"; }
pipe() { { "$@" 2>&1 || true; } | zti fix -o rtti.o - >out; }

refused() {
    cp "$1" before
    expect 2 zti fix -o "$1" --types _Float16; says "did not write"
    cmp before "$1"
}

scenario_the_pipe_twice() {
    make_main; needing a.o u6__bf16; needing b.o Dh
    pipe c++ main.o a.o; c++ main.o a.o rtti.o
    pipe c++ main.o a.o rtti.o; says "kept from the earlier rtti.o"; never_says "is empty"
    c++ main.o a.o rtti.o
    pipe c++ main.o a.o b.o rtti.o; c++ main.o a.o b.o rtti.o
}

scenario_every_form() {
    local form options
    needing a.o u6__bf16; needing b.o Dh
    for form in o a c map txt; do
        case $form in
        map) options="--version-node V_1.0" ;;
        txt) options= ;;
        *) options=--hidden ;;
        esac
        # shellcheck disable=SC2086
        zti fix -q -o rtti.$form $options b.o
        zti fix -q -o rtti.$form a.o; holds rtti.$form u6__bf16 Dh
        zti fix -q -o rtti.$form a.o rtti.$form; holds rtti.$form u6__bf16 Dh
        zti fix -q --format $form -o changing a.o
        zti fix -q -o empty.$form - </dev/null; zti fix -q -o empty.$form b.o; holds empty.$form Dh
    done
    zti fix -q --format o -o changing b.o; holds changing u6__bf16 Dh
}

scenario_other_formats() {
    local target form
    for target in x86_64-w64-mingw32 i686-w64-mingw32 arm64-apple-macos; do
        for form in o a c; do
            zti emit --target $target --types half -o $target.$form
            echo 'ld: undefined symbol: _ZTIDF16_' | zti fix -q --target $target -o $target.$form -
            holds $target.$form DF16_ Dh
        done
    done
}

scenario_what_the_first_release_wrote() {
    needing a.o u6__bf16
    cp "$FIXTURES/emitted-0.1.c.txt" rtti.c; zti fix -q -o rtti.c a.o; holds rtti.c u6__bf16 Dh
    sed 's/$/\r/' "$FIXTURES/emitted-0.1.c.txt" >rtti.c; zti fix -q -o rtti.c a.o; holds rtti.c u6__bf16 Dh
}

scenario_until_the_runtime_has_it() {
    needing a.o u6__bf16
    zti emit --types int,half -o rtti.o; zti fix -q -o rtti.o a.o; holds rtti.o u6__bf16 Dh
    zti fix -q -o rtti.o --cxx "$LIBCXX" a.o; holds rtti.o u6__bf16
}

# The link that the log is of may have had another runtime than this machine's compiler.
scenario_whatever_this_machine_has() {
    make_main; needing a.o Dd
    pipe "$CLANGXX" -stdlib=libc++ main.o a.o; holds rtti.o Dd
    pipe "$CLANGXX" -stdlib=libc++ main.o a.o rtti.o; holds rtti.o Dd
}

scenario_whoever_has_taken_it_in() {
    make_main; needing a.o Dh; zti fix -q -o rtti.o a.o
    c++ main.o a.o rtti.o -rdynamic -o app; c++ main.o a.o rtti.o -rdynamic -static-libstdc++ -o whole
    ar rc copy.a rtti.o; ar rcT thin.a a.o rtti.o
    for input in app whole copy.a thin.a; do zti fix -q -o rtti.o $input; holds rtti.o Dh; done
    zti fix -q -o rtti.o ./*.o; holds rtti.o Dh
}

scenario_the_target_of_a_cross_link() {
    local cxx
    cxx=$(cross_gxx s390x-linux-gnu); needing a.o Dh "$cxx"
    pipe "$cxx" -shared -Wl,-z,defs a.o
    pipe "$cxx" -shared -Wl,-z,defs a.o rtti.o
    "$cxx" -shared -Wl,-z,defs a.o rtti.o
}

scenario_nothing_that_is_not_wholly_ours() {
    local form
    for form in o a c map txt; do zti emit --types half -o ours.$form; done
    make_main; refused main.o
    as -o plain.o <<<'.globl mine; mine:'; ld -r ours.o plain.o -o merged.o; refused merged.o
    c++ -shared -nostdlib ours.o -o linked.so; refused linked.so
    cp ours.a mixed.a; ar r mixed.a main.o; refused mixed.a
    echo notes >notes; cp ours.a noted.a; ar r noted.a notes; refused noted.a; refused notes
    ar rcT thin.a ours.o; refused thin.a
    echo 'int main(void) { return 0; }' >main.c; refused main.c
    cat ours.c main.c >longer.c; refused longer.c
    sed '/^#define ZTI_CONST const/a int mine;' ours.c >edited.c; refused edited.c
    sed 's/^};/  local: *;\n&/' ours.map >edited.map; refused edited.map
    echo _ZTIDh >short.txt; refused short.txt
    { cat ours.txt; echo '# why'; } >noted.txt; refused noted.txt
    : >empty.o; zti fix -q -o empty.o --types half; holds empty.o Dh
}

scenario_no_slice_is_lost() {
    zti emit --target arm64-apple-macos --types Dh -o arm.o
    zti emit --target x86_64-apple-macos --types DF16_ -o intel.o
    "llvm-lipo-$LLVM" -create arm.o intel.o -output rtti.o; cp rtti.o before.o
    for choice in --target=arm64-apple-macos --arch=x86_64 --quiet; do
        expect 2 zti fix $choice -o rtti.o /dev/null; says 'would lose a slice'; cmp rtti.o before.o
    done
    expect 2 zti fix -o other.o before.o - <<<'ld: error: undefined symbol: _ZTIn'; says 'save it first'
}

run_scenarios "$@"
