#!/bin/bash
# Each Debian target against its GCC: layout, flags, sets, sizes, a link and a run.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# shellcheck source=abi-tests/targets.sh
. "$TESTS/targets.sh"

for target in x86_64-linux-gnu $CROSS; do
    gxx=$(cross_gxx "$target")
    case $target in
    arm*) flags=(-mfp16-format=ieee) ;;
    i686*) flags=(-msse2) ;;
    *) flags=() ;;
    esac
    $gxx "${flags[@]}" -fPIC -c "$FIXTURES/oracle.cc"
    check_layout "$target" oracle.o
    same "$target: e_flags" "$(header_flags ours.o "$target")" "$(header_flags oracle.o "$target")"

    usable_types "$gxx" "${flags[@]}" -std=c++20
    $gxx "${flags[@]}" -std=c++20 -fPIC -w -c types.cc
    check_sizes "$target" types.o
    check_floats "$target" "$gxx"
    check_set "$target" gcc "$(type_codes --defined-only oracle.o) $(type_codes -u types.o)" 'DF.*|u6__mfp8|u13__SVMfloat8_t'

    # With the whole set ahead of the runtime, the program uses zti's `long long` and not its own.
    zti emit --target "$target" --set all -o all.o
    zti emit --like oracle.o --set all -o like.a
    for support in all.o like.a; do
        $gxx -O1 -DTYPE='long long' "$FIXTURES/catch.cc" $support -Wl,--fatal-warnings -o catch
        zti nm --json catch | jq -e '.typeinfos[] | select(.symbol == "_ZTIPKx") | .defined' >/dev/null
        case " $NOT_RUNNABLE " in
        *" $target "*) ;;
        *) if [ "$target" = x86_64-linux-gnu ]; then ./catch x; else run_on "$target" ./catch x; fi ;;
        esac
    done
    # Linking it in neither makes the stack executable nor changes the attributes.
    $gxx -O1 -DTYPE='long long' "$FIXTURES/catch.cc" -o plain
    markings() { readelf -AhlW "$1" | grep -E 'GNU_STACK.*RWE|Flags:|Tag_|ISA|FP ABI' || true; }
    $gxx -O1 -DTYPE='long long' all.o "$FIXTURES/catch.cc" -Wl,--fatal-warnings -o catch
    same "$target: markings" "$(markings catch)" "$(markings plain)"
    $gxx -shared all.o -Wl,--fatal-warnings -o all.so
    expect 0 zti verify --set all --exact all.so
done
