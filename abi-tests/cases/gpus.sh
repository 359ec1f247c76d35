#!/bin/bash
# AMD GPU processors, and offload devices, against Clang.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# processors_of TARGET: those that Clang lists, or a fifth of them.
processors_of() {
    fails "$CLANG" -cc1 -triple "$1" -target-cpu none -fsyntax-only /dev/null; says 'values are: .*,.*,'
    sed -n 's/.*values are: //p' err | tr -d , | tr ' ' '\n' | awk -v all="${ZTI_TEST_ALL:-}" 'all || NR % 5 == 2'
    [ "$1" = r600 ] || echo gfx90a:xnack+:sramecc- gfx900:xnack-
}

scenario_macros() {
    for target in amdgcn-amd-amdhsa r600; do
        for cpu in $(processors_of $target); do
            same "$cpu" "$(zti targets $target --cpu "$cpu" --macros | sort)" \
                "$("$CLANG" --target=$target -mcpu="$cpu" -nogpulib -xc -dM -E /dev/null |
                    sed -En '/ (FP_FAST_FMAF?|__HAS_(FMAF|FP64|LDEXPF)__) /p' | sort)"
        done
    done
}

scenario_objects_link() {
    for cpu in $(processors_of amdgcn-amd-amdhsa); do
        echo 'int x = 1;' | "$CLANG" --target=amdgcn-amd-amdhsa -mcpu="$cpu" -nogpulib -xc -c - -o theirs.o
        zti emit --target amdgcn-amd-amdhsa --cpu "$cpu" --types half -o ours.o
        same "$cpu: e_flags" "$(readelf -h ours.o | grep Flags)" "$(readelf -h theirs.o | grep Flags)"
        "$LLD" -shared --fatal-warnings theirs.o ours.o -o linked.so
    done
}

scenario_processor_names() {
    expect 0 zti targets amdgcn --cpu tahiti; says 'processor: +gfx600'
    expect 2 zti targets amdgcn --cpu gfx9999; says 'gfx600 \(tahiti\).*gfx1201'
}

scenario_r600_has_no_objects() {
    expect 2 zti emit --target r600 --set abi -o r600.o; says "never linked"
}

scenario_offload_devices() {
    cat >device.cc <<'END'
template <class T, int Size, int Alignment> struct probe {};
#pragma omp declare target
void f(probe<long double, sizeof(long double), alignof(long double)>) {}
void g(probe<__float128, sizeof(__float128), alignof(__float128)>) {}
#pragma omp end declare target
END
    for host in x86_64-linux-gnu i686-linux-gnu aarch64-linux-gnu s390x-linux-gnu powerpc64le-linux-gnu; do
        device=(--target amdgcn-amd-amdhsa --aux-target "$host")
        mapfile -t theirs < <("$CLANG" -cc1 -triple amdgcn-amd-amdhsa -aux-triple $host -fopenmp \
            -fopenmp-is-target-device -emit-llvm device.cc -o - | sed -n 's/^define.*_Z1[fg]5probeI\(.*\)Li\([0-9]*\)ELi\([0-9]*\)EE.*/\1 \2 \3/p')
        same "$host: codes" "$(zti mangle "${device[@]}" 'long double' __float128)" "${theirs[0]%% *}"$'\n'"${theirs[1]%% *}"
        same "$host: long double" "$(zti types "${device[@]}" --json |
            jq -r '.types[] | select(.spelling == "long double") | "\(.code) \(.size) \(.alignment)"')" "${theirs[0]}"
    done
}

run_scenarios "$@"
