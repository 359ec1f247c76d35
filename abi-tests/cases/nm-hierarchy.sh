#!/bin/bash
# What zti decodes is what the running program's own runtime reports.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

decoded() {
    zti nm --json "$1" | jq -r '.typeinfos[] | select(.defined) | [.symbol,
        (.kind | sub("member-pointer"; "pointer_to_member") | sub("-"; "_")), .flags // empty, .pointee // empty,
        (.bases[] | "\(.symbol):\(.offset):\(.virtual):\(.public)")] | join(" ")' | sort
}

# check WHAT STRIP: the program's report is in `reported`.
check() {
    [ "$(wc -l <reported)" = 16 ] || fail "$1: the program reported: $(cat reported)"
    decoded program >whole
    same "$1" "$(sort reported | comm -23 - whole)" ""
    cp program unstripped; "$2" program
    [[ $1 != *-static ]] || expect 0 zti diff unstripped program
    same "$1, stripped" "$(decoded program)" "$(cat whole)"
    "llvm-objcopy-$LLVM" --strip-sections program
    same "$1, without sections" "$(decoded program)" "$(cat whole)"
}

check_native() {
    local code linkage linkages
    for code in -fPIE -fno-pie; do
        $1 -std=c++17 -O1 $code -c "$FIXTURES/hierarchy.cc"
        linkages=(-no-pie -static)
        [ $code = -fno-pie ] || linkages=(-pie -static-pie "-pie -Wl,-z,pack-relative-relocs -static-libstdc++")
        for linkage in "${linkages[@]}"; do
            # shellcheck disable=SC2086
            $1 hierarchy.o $linkage -o program; ./program >reported
            check "$1 $linkage" strip
        done
    done
}

scenario_gcc() {
    check_native g++
}

scenario_clang() {
    check_native "$CLANGXX"
}

scenario_libcxx() {
    check_native "$LIBCXX"
}

scenario_other_targets() {
    for target in $CROSS; do
        [[ " $NOT_RUNNABLE " != *" $target "* ]] || continue
        $(cross_gxx "$target") -std=c++17 -O1 -c "$FIXTURES/hierarchy.cc"
        for linkage in -Wl,-O1 -static; do
            $(cross_gxx "$target") hierarchy.o $linkage -o program
            # qemu cannot start every target's static programs, and the report would be the same.
            [ $linkage = -static ] || run_on "$target" ./program >reported
            check "$target $linkage" "$target-strip"
        done
    done
}

run_scenarios "$@"
