#!/bin/bash
# Each Debian target against its GCC: layout, flags, sets, sizes, a link and a run.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# shellcheck source=abi-tests/targets.sh
. "$TESTS/targets.sh"

# each_target FUNCTION: calls it with $target, its compiler in $gxx, and the $flags for that.
each_target() {
    local target gxx flags
    for target in x86_64-linux-gnu $CROSS; do
        gxx=$(cross_gxx "$target")
        case $target in
        arm*) flags=(-mfp16-format=ieee) ;;
        i686*) flags=(-msse2) ;;
        *) flags=() ;;
        esac
        "$1"
    done
}

layout() {
    $gxx "${flags[@]}" -fPIC -c "$FIXTURES/oracle.cc"
    check_layout "$target" oracle.o
    # SH's level rises with the instructions that are used, so the flags are those of data alone.
    echo 'int data = 1;' | $gxx "${flags[@]}" -fPIC -xc -c - -o data.o
    same "$target: e_flags" "$(header_flags ours.o "$target")" "$(header_flags data.o "$target")"
}

sizes_and_set() {
    usable_types "$gxx" "${flags[@]}" -std=c++20
    $gxx "${flags[@]}" -std=c++20 -fPIC -w -c types.cc
    check_sizes "$target" types.o
    $gxx "${flags[@]}" -fPIC -c "$FIXTURES/oracle.cc"
    check_set "$target" gcc "$(type_codes --defined-only oracle.o) $(type_codes -u types.o)" 'DF.*|u6__mfp8|u13__SVMfloat8_t'
}

floats() { check_floats "$target" "$gxx"; }

# With the whole set ahead of the runtime, the program uses zti's `long long` and not its own.
runs() {
    $gxx -O1 -DTYPE='long long' -c "$FIXTURES/catch.cc"
    zti emit --target "$target" --set all -o all.o
    zti emit --like catch.o --set all -o like.a
    for support in all.o like.a; do
        $gxx catch.o $support -Wl,--fatal-warnings -o catch
        zti nm --json catch | jq -e '.typeinfos[] | select(.symbol == "_ZTIPKx") | .defined' >/dev/null
        case " $NOT_RUNNABLE " in
        *" $target "*) ;;
        *) if [ "$target" = x86_64-linux-gnu ]; then ./catch x; else run_on "$target" ./catch x; fi ;;
        esac
    done
}

markings() { readelf -AhlW "$1" | grep -E 'GNU_STACK.*RWE|Flags:|Tag_|ISA|FP ABI'; }

# Linking it in neither makes the stack executable nor changes the attributes.
keeps_markings() {
    zti emit --target "$target" --set all -o all.o
    $gxx -O1 -DTYPE='long long' -c "$FIXTURES/catch.cc"
    $gxx catch.o -o plain
    $gxx all.o catch.o -Wl,--fatal-warnings -o catch
    same "$target: markings" "$(markings catch)" "$(markings plain)"
}

shared_library() {
    zti emit --target "$target" --set all -o all.o
    $gxx -shared all.o -Wl,--fatal-warnings -o all.so
    expect 0 zti verify --set all --exact all.so
}

scenario_layout() {
    each_target layout
}

scenario_sizes_and_sets() {
    each_target sizes_and_set
}

scenario_float_formats() {
    each_target floats
}

scenario_programs_run() {
    each_target runs
}

scenario_markings_are_kept() {
    each_target keeps_markings
}

scenario_shared_library() {
    each_target shared_library
}

run_scenarios "$@"
