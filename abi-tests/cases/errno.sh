#!/bin/bash
# A call that succeeds may leave errno set; that is no failure.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

same_with_brk_blocked() {
    gcc -shared -fPIC "$FIXTURES/blocked-brk.c" -o blocked.so
    zti "$@" >usual
    expect 0 env LD_PRELOAD="$PWD/blocked.so" zti "$@"
    cmp usual out
}

scenario_reading() {
    same_with_brk_blocked nm "$(library libstdc++.a "$(cross_gxx s390x-linux-gnu)")"
}

scenario_reading_a_library() {
    same_with_brk_blocked nm --json /usr/s390x-linux-gnu/lib/libstdc++.so.6
}

scenario_writing() {
    same_with_brk_blocked emit --set all --format a -o -
}

run_scenarios "$@"
