#!/bin/bash
# zti's objects in links by the real arm-none-eabi compiler.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

MULTILIBS=("" "-mcpu=cortex-m0 -mthumb" "-mcpu=cortex-m4 -mthumb"
    "-mcpu=cortex-m7 -mthumb -mfloat-abi=hard -mfpu=fpv5-d16" "-mcpu=cortex-a9 -mfloat-abi=softfp -mfpu=neon")

# links_silently COMMAND: with rtti.o, as COMMAND writes it, a link is as quiet and as safe as without.
links_silently() {
    local flags compiler
    printf '#include <typeinfo>\nint main() { throw typeid(int *).name(); }' >app.cc
    for flags in "${MULTILIBS[@]}"; do
        compiler="arm-none-eabi-g++ $flags --specs=nosys.specs"
        $compiler -c app.cc
        "$1" "$compiler"
        read -ra words <<<"$compiler"
        expect 0 "${words[@]}" app.o rtti.o -Wl,--fatal-warnings,-u,_ZTIPKDh -o app; never_says .
        same "$flags" "$(rtti_symbols --defined-only app | grep -o _ZTIPKDh)" _ZTIPKDh
        expect 0 readelf -lW app; never_says 'GNU_STACK.*RWE'
    done
}

by_compiler() { zti fix -q --types half --cxx "$1" -o rtti.o; }
by_object() { zti emit --types half --like app.o -o rtti.o; }
by_runtime() { zti emit --types half --like "$($1 -print-file-name=libstdc++.a)" -o rtti.o; }
by_triple() { zti emit --types half --target arm-none-eabi -o rtti.o; }

scenario_target_from_the_compiler() {
    links_silently by_compiler
}

scenario_target_from_the_object() {
    links_silently by_object
}

scenario_target_from_the_runtime() {
    links_silently by_runtime
}

scenario_target_from_the_triple() {
    links_silently by_triple
}

run_scenarios "$@"
