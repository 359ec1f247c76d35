#!/bin/bash
# Seeded programs with libraries and plug-ins are run, and audit must agree with them on each type.
# ZTI_SEEDS=FIRST-LAST chooses the programs. ZTI_POOL keeps the objects between runs, and ZTI_KEEP
# the programs on which the two disagree.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=abi-tests/picks.sh
. "$TESTS/picks.sh"

PARTS=$FIXTURES/identity
POOL=${ZTI_POOL:-$WORK/pool}
declare -A COMPILERS=([gcc]=g++ [clang]=$CLANGXX [libcxx]=$LIBCXX)
declare -A SCRIPTS=(
    [entries]='{ global: probe*; *Keyed*; local: *; };'
    [objects]='{ global: probe*; *Keyed*; _ZTI*; local: *; };'
    [names]='{ global: probe*; *Keyed*; _ZTS*; local: *; };'
    [rtti]='{ global: probe*; *Keyed*; _ZTI*; _ZTS*; local: *; };'
    [common]='COMMON { global: *; };'
)

# Most modules of a program are built alike, and some programs are built with no tricks at all.
trick() {
    local odd
    pick odd 0 1 2 3 4 5 6 7 8 9 10 11
    if [ "$odd" -lt "$oddness" ]; then pick "$1" "${@:3}"; else printf -v "$1" %s "$2"; fi
}

# pooled SOURCE COMPILER FLAGS...: adds the object to `objects`, compiling it if no seed has yet.
pooled() {
    local IFS=_ object
    object=$POOL/${*//[ =]/}.o
    IFS=' '
    [ -e "$object" ] || $2 -w -c "$PARTS/$1" "${@:3}" -o "$object"
    objects+=("$object")
}

choose_objects() {
    local code=$1 keyed_flag=$2 compiler visibility level helpers
    toolchain=$family
    [ "$family" = libcxx ] || pick toolchain gcc clang
    [ "$is_mixed" = no ] || pick toolchain gcc clang libcxx
    compiler="${COMPILERS[$toolchain]} -std=c++17"
    trick visibility default hidden hidden protected
    pick level -O0 -O0 -O0 -O0 -O2 -O2 -O2 -O2 -O2 "-O2 -DONLY_COMPARES" "-O2 -DONLY_COMPARES" "-O1 -flto"
    # The program's own objects differ only in being position-dependent, so they come in fewer kinds.
    [ "$code" = -fPIC ] || level=-O2
    [[ $level != *-flto ]] || lto=yes
    # shellcheck disable=SC2086
    pooled types.cc "$compiler" "$code" "-fvisibility=$visibility" $level
    [ ! "$keyed_flag" ] || pooled keyed.cc "$compiler" "$code" -O2 "$keyed_flag"
    pick helpers no yes
    [ "$helpers" = no ] || pooled helpers.cc "$compiler" -fPIC -O1 "-fvisibility=${visibility/protected/hidden}"
}

# link OUTPUT FLAGS...: links `objects`. GCC's driver starts faster, so it does all that it can.
link() {
    local driver=gcc runtime linker strip collect packing='' libraries=-lstdc++
    pick linker bfd gold lld lld mold
    if [ "$lto" = yes ] && [ "$toolchain" = gcc ]; then
        linker=${linker/lld/bfd}
    elif [ "$lto" = yes ]; then
        driver=$CLANG linker=lld-$LLVM
    fi
    runtime=shared
    [ "$is_static" = no ] || pick runtime shared static private
    [ "$toolchain" != libcxx ] || libraries="-L/usr/lib/llvm-$LLVM/lib -lc++ -lc++abi"
    [ "$runtime" = shared ] || libraries="-Wl,-Bstatic $libraries -Wl,-Bdynamic -lm"
    [ "$runtime" != private ] || libraries+=" -Wl,--exclude-libs,ALL"
    pick strip -g0 -g0 -s -s -s -Wl,-x
    pick collect --no-gc-sections --gc-sections
    [ "$linker" != bfd ] || pick packing "" "" ,-z,pack-relative-relocs
    families[${toolchain/clang/gcc}]=1
    set -- "$driver" "-fuse-ld=$linker" "${objects[@]}" -Wl,--no-as-needed "${@:2}" "$strip" "-Wl,$collect$packing" -o "$1"
    [[ $linker == bfd || $linker == gold ]] || set -- "$@" -Wl,--threads=1
    [ "$linker" != mold ] || set -- "$@" -Wl,--no-fork
    echo "$* $libraries" >>commands
    # shellcheck disable=SC2086
    "$@" -L. -Wl,-rpath,"$PWD" $libraries 2>>link.log
}

build_library() {
    local number=$1 objects=() lto=no toolchain script binding flags=() keyed_flag='' needs
    if [ "$is_keyed" = yes ]; then
        keyed_flag=-DHOME
        [ "$number" = 1 ] || { keyed_flag=-UHOME; flags+=(-l1); }
    fi
    pick needs no no no yes
    [ "$number" = 1 ] || [ "$needs" = no ] || flags+=("-l$((number - 1))")
    choose_objects -fPIC "$keyed_flag"
    trick script '' entries objects names rtti common common own
    if [ "$script" ]; then
        echo "${SCRIPTS[$script]:-"V$number { global: *; };"}" >"$number.map"
        flags+=("-Wl,--version-script=$number.map")
    fi
    trick binding '' -Bsymbolic -Bsymbolic -Bsymbolic-functions
    link "lib$number.so" -shared "-Wl,-soname,lib$number.so" ${binding:+"-Wl,$binding"} "${flags[@]}"
}

build_program() {
    local objects=() lto=no toolchain language code flags=("$@") exports keyed_flag=''
    pick language c c++ c++ c++
    pick code -fPIC -fPIC -fno-pic
    pick exports '' -rdynamic
    [ "$code" = -fPIC ] || flags+=(-no-pie)
    pooled host.c gcc -fPIC
    if [ "$language" = c ]; then
        gcc "${objects[@]}" -fuse-ld=gold -L. -Wl,--no-as-needed,-rpath,"$PWD" "${flags[@]}" -o app
        return
    fi
    [[ $is_keyed == no || " $* " != *" -l1 "* ]] || keyed_flag=-UHOME
    pooled own.c gcc -fPIC ${keyed_flag:+-DKEYED}
    choose_objects "$code" "$keyed_flag"
    link app ${exports:+"$exports"} "${flags[@]}"
}

# Sets the arguments of the program and of audit. Fails if a linker refuses the combination.
build() {
    local family is_mixed is_static is_keyed oddness count number how linked=() order
    pick family libcxx libcxx gcc
    pick is_mixed no no no no no no no no no no no yes
    pick is_static no no no no no no no yes
    pick is_keyed no no yes
    pick oddness 0 1 2 4
    pick count 1 2 2 3
    pick order "1 2 3" "1 3 2" "2 1 3" "2 3 1" "3 1 2" "3 2 1"
    for ((number = 1; number <= count; number++)); do build_library "$number" || return; done
    for number in $order; do
        [ "$number" -le "$count" ] || continue
        pick how linked linked linked local local local global global preload
        case $how in
        linked) linked+=("-l$number") ;;
        local) audit_words+=(--plugin "lib$number.so") ;;
        global) audit_words+=(--global "lib$number.so") ;;
        preload) audit_words+=(--preload "lib$number.so") preloads+=" ./lib$number.so" ;;
        esac
        [[ $how == local || $how == global ]] || how=loaded
        program_words+=("$how" "./lib$number.so")
    done
    build_program "${linked[@]}"
}

# Compares `ran` with `out`, and prints one word: sound, broken, or what is wrong.
verdict() {
    jq -r --rawfile ran ran --argjson families "$1" '
        ($ran | split("\n") | map(split(" "))) as $lines
        | [$lines[] | select(.[0] == "broken") | .[2]] as $broken
        | [.findings[] | select(.severity == "error")] as $errors
        | any($errors[]; .code == "two-runtimes") as $says_two
        | [$errors[] | select(.code != "two-runtimes") | .symbol[4:]] as $blamed
        # No file shows that a class is final, so its second vtable is only a warning.
        | [.findings[] | select(.symbol == "_ZTV4Leaf") | "4Leaf"] as $warned
        | if $says_two and $families < 2 and ($lines | index([["runtimes"]]) | not) then "false-two-runtimes"
          elif $says_two then "two-runtimes"
          elif $broken - $blamed - $warned != [] then "missed \($broken - $blamed - $warned)"
          elif $blamed - $broken != [] then "false-error \($blamed - $broken)"
          elif $broken == [] then "sound" else "broken" end' out
}

try_seed() {
    seed_picks "$1"
    local audit_words=() program_words=() preloads='' status=0
    local -A families=()
    build || { echo unlinked; return; }
    echo "LD_PRELOAD='$preloads' ./app ${program_words[*]}; zti audit app ${audit_words[*]}" >>commands
    zti audit --json app "${audit_words[@]}" >out 2>err || status=$?
    if [ "$status" -gt 1 ]; then
        echo "unjudged $(cat err)"
    elif LD_PRELOAD=$preloads ./app "${program_words[@]}" >ran 2>run.log; then
        verdict ${#families[@]}
    elif [ "$status" = 1 ]; then
        echo crashed
    else
        echo "missed crash"
    fi
}

scenario_agrees_with_running_programs() {
    local seeds=${ZTI_SEEDS:-1-80} seed result
    mkdir -p "$POOL"
    for ((seed = ${seeds%-*}; seed <= ${seeds#*-}; seed++)); do
        mkdir "$seed"
        result=$(cd "$seed" && try_seed "$seed")
        echo "$result" >>results
        if [[ $result =~ ^(missed|false|unjudged|unlinked) ]]; then
            echo "seed $seed: $result"
            [ ! "${ZTI_KEEP:-}" ] || cp -r "$seed" "$ZTI_KEEP"
        fi
        rm -r "$seed"
    done
    cut -d' ' -f1 results | sort | uniq -c
    count() { grep -cE "^($1)" results || true; }
    same "programs with a fault that audit missed" "$(count 'missed|unjudged')" 0
    [ $(($(count false) * 100)) -le "$(count 'sound|false')" ] || fail "too many false errors"
    [ $(($(count unlinked) * 10)) -le "$(count '')" ] || fail "too many programs did not link"
    if [ "$(count sound)" = 0 ] || [ "$(count broken)" = 0 ]; then fail "the seeds are all alike"; fi
}

scenario_python_and_its_extensions() {
    expect 0 zti audit --json /usr/bin/python3 --plugin /usr/lib/python3*/lib-dynload /usr/lib/python3/dist-packages/apt_*.so
    same findings "$(jq -c .findings out)" '[]'
}

run_scenarios "$@"
