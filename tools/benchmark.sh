#!/bin/bash
# benchmark.sh [ZTI]: times zti beside its peers, as whole processes that write to a pipe.
# Needs hyperfine, GNU time, and what tools/test.sh installs. docs/performance.md has the results.
set -euo pipefail
export LC_ALL=C
source=$(cd "$(dirname "$0")/.." && pwd)
zti=$(realpath "${1:-$source/build/zti}")
# shellcheck source=tools/toolchains.sh
. "$source/tools/toolchains.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

clang=$(command -v "clang-$(installed_llvm)")
llvm=$(ldd "$clang" | awk '/libLLVM/ { print $3 }')
runtime=$(realpath "$(g++ -print-file-name=libstdc++.so)")
archive=$(g++ -print-file-name=libstdc++.a)
big_endian=/usr/s390x-linux-gnu/lib/libstdc++.so.6
oracle=$source/abi-tests/fixtures/oracle.cc
g++ -S "$oracle" -o oracle.s

# race JOB RUNS OURS PEER: the two take turns, so that a change in the machine's load hits both.
race() {
    local round
    for round in 1 2 3 4 5; do
        hyperfine -N --ignore-failure --output=pipe --warmup 2 --runs "$2" --export-json "round$round.json" \
            "$3" "$4" >/dev/null 2>&1
    done
    jq -rs --arg job "$1" 'def middle: sort | .[length / 2 | floor];
        [$job, (map(.results[0].median) | middle * 1000), (map(.results[1].median) | middle * 1000),
         (map(.results[1].median / .results[0].median) | middle)] | @tsv' round?.json |
        awk -F '\t' '{ printf "| %s | %.2f | %.2f | %.1fx |\n", $1, $2, $3, $4 }'
}

heading() { printf '\n| %s | zti, ms | Peer, ms | Ratio |\n|---|---|---|---|\n' "$1"; }
through_cxxfilt() { echo "sh -c 'eu-nm -D -B $1 | grep _ZTI | c++filt'"; }

heading "Job, against its peer"
race "emit --set all, against g++ -c" 20 "$zti emit --set all -o ours.o" "g++ -c $oracle -o theirs.o"
race "emit --set all, against as" 60 "$zti emit --set all -o ours.o" "as oracle.s -o theirs.o"
race "verify libstdc++.so.6, against eu-nm -D -B" 60 "$zti verify $runtime" "eu-nm -D -B $runtime"
race "verify libstdc++.a, against eu-nm -B" 40 "$zti verify $archive" "eu-nm -B $archive"
race "nm libLLVM, against eu-nm -D -B" 10 "$zti nm $llvm" "eu-nm -D -B $llvm"
race "nm -C libLLVM, against eu-nm, grep and c++filt" 10 "$zti nm -C $llvm" "$(through_cxxfilt "$llvm")"
race "audit clang, against ldd -r" 10 "$zti audit $clang" "ldd -r $clang"

heading "Other jobs"
for option in --json -l --tree; do
    race "nm $option libLLVM, against eu-nm, grep and c++filt" 4 "$zti nm $option $llvm" "$(through_cxxfilt "$llvm")"
done
cp "$llvm" copy.so
race "diff of two libLLVM, against eu-nm twice and diff" 3 "$zti diff $llvm copy.so" \
    "sh -c 'eu-nm -D -B $llvm | grep _ZTI >a; eu-nm -D -B copy.so | grep _ZTI | diff a -'"
"$clang" -xc++ -DTYPE=__fp16 -c "$source/abi-tests/fixtures/catch.cc"
race "fix, against the link that fails" 6 "$zti fix -o rtti.o catch.o" "g++ catch.o"
race "verify of s390x's libstdc++.so.6, against eu-nm -D -B" 40 "$zti verify $big_endian" "eu-nm -D -B $big_endian"
archives=$(find "/usr/lib/llvm-$(installed_llvm)/lib" /usr/lib/llvm-*/lib -maxdepth 1 -name 'libLLVM*.a' | sed 150q | xargs)
[ ! "$archives" ] || race "nm of 150 LLVM archives, against eu-nm -B" 1 "$zti nm $archives" "eu-nm -B $archives"
libraries=$(find "$(dirname "$runtime")" -maxdepth 1 -type f -name '*.so.*' | sort | sed 500q | xargs)
race "nm of $(wc -w <<<"$libraries") libraries, against eu-nm -D -B" 1 "$zti nm $libraries" "eu-nm -D -B $libraries"

# measure COMMAND...: milliseconds and peak megabytes.
measure() {
    hyperfine -N --ignore-failure --output=pipe --warmup 1 --runs 3 --export-json alone.json "$*" >/dev/null 2>&1
    /usr/bin/time -q -f %M -o peak "$@" >/dev/null || true
    printf '%.0f ms, %s MB' "$(jq '.results[0].median * 1000' alone.json)" "$(awk '{ printf "%.1f", $1 / 1024 }' peak)"
}

printf '\n| Memory | zti nm | eu-nm -D -B |\n|---|---|---|\n'
echo "| libLLVM | $(measure "$zti" nm "$llvm") | $(measure eu-nm -D -B "$llvm") |"

printf '\n| Classes, half without symbols | nm | nm -l | nm --tree | diff |\n|---|---|---|---|---|\n'
for count in 100000 1000000; do
    "$source/abi-tests/generate.sh" tree $count | as -o many.o
    ld -shared -s many.o -o many.so
    echo "| $count | $(measure "$zti" nm many.so) | $(measure "$zti" nm -l many.so) |" \
        "$(measure "$zti" nm --tree many.so) | $(measure "$zti" diff many.so many.so) |"
done

gcc -O2 -I "$source/include" "$source/tools/benchmark-library.c" "$(dirname "$zti")/libzti.a" -lelf -ljson-c -o calls
./calls "$runtime" "$llvm"
