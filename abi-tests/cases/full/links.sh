#!/bin/bash
# Seeded links, of every shape, through zti link. ZTI_SEEDS=1-500 runs more than the usual slice.
#
# The linker and the loader are the judges. If the link works alone, zti must not change it. If it
# works once fixtures/support.c is added, zti must mend it. Otherwise zti must fail as the linker
# does, and name the cause that was planted.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=abi-tests/picks.sh
. "$TESTS/picks.sh"

picked='' family='' linker='' lto='' is_shared='' order=''
declare -A COMPILERS=([gcc]=g++ [clang]=$CLANGXX [libcxx]=$LIBCXX)
# What each runtime lacks, and how its compiler names that. GCC has no half on x86.
declare -A GAPS=([gcc]=half [clang]=half [libcxx]=_Float16)
declare -A MACROS=([gcc]='-DGAP=_ZTIDh -DPOINTER_TO_GAP=_ZTIPKDh'
    [clang]='-DGAP=&typeid(__fp16) -DPOINTER_TO_GAP=&typeid(const/**/__fp16*)'
    [libcxx]='-DGAP=&typeid(_Float16) -DPOINTER_TO_GAP=&typeid(const/**/_Float16*)')

write_sources() {
    local head='namespace std { class type_info; } extern const char _ZTIDh[], _ZTIPKDh[];' part type
    # A part gives 0 if its type_info has a name.
    for part in a b unused; do
        echo "int part_$part() { return 0; }" >$part-none.cc
        for type in gap:GAP pointer:POINTER_TO_GAP 'int:&typeid(int)'; do
            echo "$head int part_$part() { const void *volatile info = ${type#*:};
                return !((const char *const *)info)[1][0]; }" >"$part-${type%%:*}.cc"
        done
    done
    echo 'int part_a(), part_b(); extern "C" int entry() { return part_a() + part_b(); }' >entry.cc
    echo 'extern "C" int entry(); int main() { return entry(); }' >main.cc

    local base='struct Base { virtual int key(); int other(); };'
    echo "$base struct Derived : Base { int key() override; }; int Derived::key() { return 1; }
        __attribute__((used, retain)) Derived derived;" >derived.cc
    echo "$base int Base::key() { return 0; } int Base::other() { return 0; }" >base.cc
    echo "$base int Base::other() { return 0; }" >keyless.cc
    local box='template <class T> struct Box { virtual int key(); };'
    echo "namespace std { inline namespace __cxx11 { template <class> class list; } } $box
        extern template struct Box<std::list<char>>;
        struct Mine : Box<std::list<char>> { int key() override; }; int Mine::key() { return 1; }
        __attribute__((used, retain)) Mine mine;" >new-abi.cc
    echo "namespace std { template <class> class list; } $box template <class T> int Box<T>::key() { return 0; }
        template struct Box<std::list<char>>;" >old-abi.cc
}

# pooled NAME FORM: sets $file, which is built on first use. NAME may end in +FLAG.
pooled() {
    local name=${1%%+*} flags
    read -ra flags <<<"-fPIC -ffunction-sections -fdata-sections -w ${MACROS[$family]}"
    [[ $1 != *+* ]] || flags+=("${1#*+}")
    local stem=$POOL/$family-${1//[+=]/}
    [[ ! $lto || $2 == library || $name != [ab]-* ]] || { flags+=(-flto); stem+=-lto; }
    [ -e "$stem.o" ] || "${cxx[@]}" "${flags[@]}" -c "$POOL/$name.cc" -o "$stem.o"
    local archiver=llvm-ar-$LLVM
    [ "$family" != gcc ] || archiver=gcc-ar
    case $2 in
    object) file=$stem.o ;;
    archive) file=$stem.a; [ -e "$file" ] || "$archiver" rcs "$file" "$stem.o" ;;
    thin) file=$stem-thin.a; [ -e "$file" ] || "$archiver" rcsT "$file" "$stem.o" ;;
    library) file=$stem.so; [ -e "$file" ] || "${cxx[@]}" -shared "$stem.o" -o "$file" ;;
    esac
}

# add NAME FORM...: puts it on the line, in one of the forms, by path or by -l.
add() {
    pick picked "${@:2}"; pooled "$1" "$picked"
    pick picked path option
    [[ $file == *.o || $picked == path ]] || { ln -sf "$file" .; file=-l:${file##*/}; }
    inputs+=("$file")
}

# Sets $cause to what zti must say, should the link lack the class.
plant() {
    pick picked none none none none none none none none order order order no-key-function no-rtti not-exported abi-mismatch forgotten
    planted=$picked cause="error: $picked"
    case $planted in
    order) add base archive thin library; cause="error: link-order" ;;
    no-key-function) add keyless object ;;
    no-rtti) add base+-fno-rtti object archive library ;;
    not-exported) add base+-fvisibility=hidden library ;;
    abi-mismatch) add old-abi object library; add new-abi object; return ;;
    forgotten)
        pooled base library; cp "$file" libforgotten.so
        cause=libforgotten.so ;;
    none) return ;;
    esac
    add derived object
}

shuffle_inputs() {
    local i held
    for ((i = ${#inputs[@]} - 1; i > 0; i--)); do
        # shellcheck disable=SC2046
        pick picked $(seq 0 $i)
        held=${inputs[i]} inputs[i]=${inputs[picked]} inputs[picked]=$held
    done
}

# Sets $command and $is_shared.
generate() {
    seed_picks "$1"; inputs=() flags=()
    pick family gcc clang libcxx
    read -ra cxx <<<"${COMPILERS[$family]}"
    pick linker bfd gold lld mold
    pick lto '' '' '' yes
    [[ $family-$linker != gcc-lld && ($family == gcc || $linker == lld) ]] || lto=
    pick is_shared '' '' '' yes
    local part
    for part in a b unused; do
        pick picked none int gap pointer
        add "$part-$picked" object archive thin library
    done
    pick picked 0 1 2 3; [ "$picked" != 0 ] || inputs[2]="-Wl,--whole-archive ${inputs[2]} -Wl,--no-whole-archive"
    plant
    pick order in-order in-order shuffled
    [ "$order" = in-order ] || shuffle_inputs
    pooled entry object; inputs=("$file" "${inputs[@]}")
    if [ "$is_shared" ]; then
        flags+=(-shared)
        [ "$planted" = none ] || flags+=("-Wl,-z,defs")
    else
        pooled main object; inputs=("$file" "${inputs[@]}")
    fi
    pick picked '' -Wl,--gc-sections; flags+=(${picked:+"$picked"})
    pick picked -Wl,--no-as-needed -Wl,--as-needed; flags+=("$picked")
    read -ra command <<<"${flags[*]} -L. -Wl,-rpath,$POOL ${inputs[*]} -fuse-ld=$linker ${lto:+-flto}"
    pick picked words words file
    if [ "$picked" = file ]; then printf '%s\n' "${command[@]}" >arguments; command=(@arguments); fi
    command=("${cxx[@]}" "${command[@]}")
}

runs() { if [ "$is_shared" ]; then "$POOL/open" ./made; else ./made; fi >/dev/null 2>&1; }

# Linkers with threads vary the order of their messages, and LTO the names of its files.
# mold's threads name the referrers in any order, and run two of them together.
steady() { sed -E 's|/[^ ]*ltrans|ltrans|; s|(.)>>>|\1\n>>>|g' | sort; }

judge() {
    local status=0
    "${command[@]}" -o made >plain.out 2>plain.err || status=$?
    if [ $status = 0 ] && runs; then
        verdict=good; mv made plain
        expect 0 zti link "${command[@]}" -o made
        cmp err plain.err; [ "$lto" ] || cmp made plain; runs
    elif "${command[@]}" "$POOL/${GAPS[$family]}.o" -o made 2>/dev/null && runs; then
        verdict="mended $family"; rm made
        expect 0 zti link "${command[@]}" -o made
        says "added the type_info of ${GAPS[$family]},"; same "lines" "$(wc -l <err)" 1; runs
    elif grep -qE '(typeinfo|vtable) for (Base|Box)' plain.err; then
        verdict=$planted
        expect $status zti link "${command[@]}" -o made; says "$cause"
        same "the linker's words" "$(head -n "$(wc -l <plain.err)" err | steady)" "$(steady <plain.err)"
    else
        verdict=other
        expect $status zti link "${command[@]}" -o made; never_says "error: (no-|not-|link-order|abi-)"
    fi
}

scenario_seeded_links() {
    POOL=$PWD
    write_sources
    gcc -fPIC -c "$FIXTURES/support.c" -o half.o
    gcc -fPIC -c "$FIXTURES/support.c" -DCODE='"DF16_"' -o _Float16.o
    echo '#include <dlfcn.h>
        int main(int, char **a) { void *l = dlopen(a[1], RTLD_NOW); return !l || ((int (*)())dlsym(l, "entry"))(); }' |
        g++ -x c++ - -o open
    local failures='' seed seeds=${ZTI_SEEDS:-1-60}
    for seed in $(seq "${seeds%-*}" "${seeds#*-}"); do
        rm -rf "$POOL/link"; mkdir "$POOL/link"; cd "$POOL/link"
        : >arguments; generate "$seed"
        echo "$seed: ${command[*]} $(cat arguments)" | tr '\n' ' ' | sed "s|$POOL/||g" >"$POOL/last"
        (judge; echo "$verdict" >>"$POOL/verdicts") &
        wait $! || { echo "Seed $(cat "$POOL/last")"; rm "$WORK/.failed"; failures+=" $seed"; }
    done
    sort "$POOL/verdicts" | uniq -c
    same "seeds that failed" "$failures" ""
    # A runtime that gains its type would leave nothing to mend.
    [ "${ZTI_SEEDS:-}" ] || same "mended" "$(sed -n 's/^mended //p' "$POOL/verdicts" | words)" "clang gcc libcxx"
}

run_scenarios "$@"
