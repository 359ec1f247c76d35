#!/bin/bash
# AMD GPU processors, and offload devices, against Clang.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

for target in amdgcn-amd-amdhsa r600; do
    fails "$CLANG" -cc1 -triple $target -target-cpu none -fsyntax-only /dev/null
    processors=$(sed -n 's/.*values are: //p' err | tr -d ,)
    [ "${ZTI_TEST_ALL:-}" ] || processors=$(tr ' ' '\n' <<<"$processors" | awk 'NR % 5 == 2')
    [ $target = r600 ] || processors+=" gfx90a:xnack+:sramecc- gfx900:xnack-"
    for cpu in $processors; do
        clang=("$CLANG" --target="$target" -mcpu="$cpu" -nogpulib -xc)
        same "$cpu" "$(zti targets $target --cpu "$cpu" --macros | sort)" \
            "$("${clang[@]}" -dM -E /dev/null | sed -En '/ (FP_FAST_FMAF?|__HAS_(FMAF|FP64|LDEXPF)__) /p' | sort)"
        [ $target != r600 ] || continue
        echo 'int x = 1;' | "${clang[@]}" -c - -o theirs.o
        zti emit --target $target --cpu "$cpu" --types half -o ours.o
        same "$cpu: e_flags" "$(readelf -h ours.o | grep Flags)" "$(readelf -h theirs.o | grep Flags)"
        "$LLD" -shared --fatal-warnings theirs.o ours.o -o linked.so
    done
done
expect 0 zti targets amdgcn --cpu tahiti; says 'processor: +gfx600'
expect 2 zti targets amdgcn --cpu gfx9999; says 'gfx600 \(tahiti\).*gfx1201'
expect 2 zti emit --target r600 --set abi -o r600.o; says "never linked"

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
