#!/bin/bash
# Seeded links of objects, archives and libraries in any order. audit must warn of link-order for
# exactly the symbols that GNU ld leaves undefined. ZTI_SEEDS=1-1000 runs more than the usual slice.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=abi-tests/picks.sh
. "$TESTS/picks.sh"

PARTS=(0 1 2 3 4 5 6) picked='' as_needed=''

# part NAME SYMBOL COUNT: an object that defines the symbol, and needs that many of the others.
part() {
    local text=".section .note.GNU-stack; .data; .globl $2; .type $2, %object; $2: .zero 32" i
    for ((i = 0; i < $3; i++)); do pick picked "${PARTS[@]}"; text+="; .dc.a _ZTV2C$picked"; done
    as -o "$1.o" <<<"$text"
}

# Sets $inputs.
generate() {
    local number i held
    seed_picks "$1"; rm -f ./*.a
    part main main 2; inputs=(main.o)
    for number in "${PARTS[@]}"; do
        pick held a a b b c c object library
        pick picked 0 1 1 2; [ "$held" != library ] || picked=0
        part "$number" "_ZTV2C$number" "$picked"
        case $held in
        object) inputs+=("$number.o") ;;
        library) ld -shared "$number.o" -o "lib$number.so"; inputs+=("./lib$number.so") ;;
        *) [ -e "lib$held.a" ] || inputs+=("lib$held.a"); ar rc "lib$held.a" "$number.o" ;;
        esac
    done
    pick held "${inputs[@]}"; [[ $held == *.o ]] || inputs+=("$held")
    for ((i = ${#inputs[@]} - 1; i > 0; i--)); do
        # shellcheck disable=SC2046
        pick picked $(seq 0 $i)
        held=${inputs[i]} inputs[i]=${inputs[picked]} inputs[picked]=$held
    done
    pick as_needed -Wl,--as-needed -Wl,--no-as-needed
}

scenario_seeded_orders() {
    local seed seeds=${ZTI_SEEDS:-1-60} undefined failed=0
    for seed in $(seq "${seeds%-*}" "${seeds#*-}"); do
        generate "$seed"
        gcc "$as_needed" -Wl,--no-demangle "${inputs[@]}" 2>link.log || failed=$((failed + 1))
        undefined=$(sed -En "s/.*undefined reference to .(_ZTV[^']*)'/\1:link-order/p" link.log | words)
        expect 0 zti audit --json --cxx "gcc $as_needed" "${inputs[@]}"
        same "seed $seed: $as_needed ${inputs[*]}" "$(findings warning)" "$undefined"
    done
    echo "$failed links failed"; [ "$failed" -gt 0 ]
}

run_scenarios "$@"
