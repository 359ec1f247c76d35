#!/bin/bash
# benchmark.sh [ZTI]: times zti beside its peers, as whole processes that write to a pipe.
# Needs hyperfine, GNU time, libllvm19, and what tools/test.sh --all installs.
# docs/performance.md has the results.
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
# The distribution's runtime is stripped. That of the default compiler may carry its debug sections.
runtime=$(realpath "$(dpkg -L libstdc++6:amd64 | grep -E '/libstdc\+\+\.so\.6\.[0-9.]+$')")
archive=$(/usr/bin/g++ -print-file-name=libstdc++.a)
own_runtime=$(realpath "$(g++ -print-file-name=libstdc++.so)")
own_archive=$(realpath "$(g++ -print-file-name=libstdc++.a)")
big_endian=/usr/s390x-linux-gnu/lib/libstdc++.so.6
older_llvm=$(dirname "$llvm")/libLLVM.so.19.1
macho_llvm=$ZTI_CACHE/macos-x86_64/lib/libLLVM.18.1.dylib
dll=$(x86_64-w64-mingw32-g++ -print-file-name=libstdc++-6.dll)
cxxdump=llvm-cxxdump-$(installed_llvm)
oracle=$source/abi-tests/fixtures/oracle.cc
g++ -S "$oracle" -o oracle.s

middle='def middle: sort | .[length / 2 | floor];'

# race JOB RUNS OURS PEER: the two take turns, so that a change in the machine's load hits both.
race() {
    local round
    for round in 1 2 3 4 5; do
        hyperfine -N --ignore-failure --output=pipe --warmup 2 --runs "$2" --export-json "round$round.json" \
            "$3" "$4" >/dev/null 2>&1
    done
    jq -rs --arg job "$1" "$middle"'[$job, (map(.results[0].median) | middle * 1000), (map(.results[1].median) | middle * 1000),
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
race "nm --json libLLVM, against eu-nm, grep and c++filt" 6 "$zti nm --json $llvm" "$(through_cxxfilt "$llvm")"
race "nm --vtables -l libLLVM, against llvm-cxxdump" 10 "$zti nm --vtables -l $llvm" "$cxxdump $llvm"
race "diff of libLLVM 19 and 22, against eu-nm on each and diff" 10 "$zti diff $older_llvm $llvm" \
    "sh -c 'eu-nm -D -B $older_llvm | grep _ZT >a; eu-nm -D -B $llvm | grep _ZT | diff a -'"
race "nm of the Mach-O libLLVM, against llvm-cxxdump" 6 "$zti nm $macho_llvm" "$cxxdump $macho_llvm"
race "nm libstdc++-6.dll, against llvm-nm -p" 20 "$zti nm $dll" "llvm-nm-$(installed_llvm) -p $dll"

# launcher NAME LINK...: 200 pairs, one run of each in turn.
launcher() {
    local pair
    for pair in $(seq 200); do
        hyperfine -N --output=pipe --runs 1 --export-json "pair$pair.json" "$zti link ${*:2}" "${*:2}" >/dev/null 2>&1
    done
    jq -rs --arg job "$1" "$middle"'[$job, (map(.results[0].mean) | middle * 1000), (map(.results[1].mean) | middle * 1000),
        (map(.results[0].mean / .results[1].mean) | middle * 100 - 100)] | @tsv' pair*.json |
        awk -F '\t' '{ printf "| %s | %.2f | %.2f | %+.1f%% |\n", $1, $2, $3, $4 }'
}

printf '\n| A small link that needs nothing | With zti link, ms | Alone, ms | Cost |\n|---|---|---|---|\n'
g++ -DTYPE=int -c "$source/abi-tests/fixtures/catch.cc" -o sound.o
launcher "g++, with GNU ld" g++ sound.o -o sound
launcher "g++, with gold" g++ -fuse-ld=gold sound.o -o sound

heading "Other jobs"
for option in -l --tree; do
    race "nm $option libLLVM, against eu-nm, grep and c++filt" 4 "$zti nm $option $llvm" "$(through_cxxfilt "$llvm")"
done
"$clang" -xc++ -DTYPE=__fp16 -c "$source/abi-tests/fixtures/catch.cc"
race "fix, against the link that fails" 6 "$zti fix -o rtti.o catch.o" "g++ catch.o"
race "verify g++'s libstdc++.so.6, against eu-nm -D -B" 40 "$zti verify $own_runtime" "eu-nm -D -B $own_runtime"
race "verify g++'s libstdc++.a, against eu-nm -B" 20 "$zti verify $own_archive" "eu-nm -B $own_archive"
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

# grows WHAT COUNT ARGUMENT...: at that count and at ten times it, for which N stands. @FILE gives words.
grows() {
    local count word words more row="| $1 | $2 |"
    for count in "$2" "$2"0; do
        words=()
        for word in "${@:3}"; do
            word=${word//N/$count} more=("$word")
            [[ $word != @* ]] || mapfile -t more <"${word#@}"
            words+=("${more[@]}")
        done
        row+=" $(measure "$zti" "${words[@]}") |"
    done
    echo "$row"
}

"$source/abi-tests/generate.sh" tree 20 | sed 's/5space/5s0000/g' | as -o part.o
g++ -shared part.o -o part.so -Wl,-soname,libs0000.so
for count in 100 1000; do
    mkdir "$count-libraries"
    for name in $(seq -f s%04g $count); do sed "s/s0000/$name/g" part.so >"$count-libraries/lib$name.so"; done
    g++ -xc - -xnone -Wl,--no-as-needed,-rpath,"$PWD/$count-libraries" "$count-libraries"/* -o $count-program <<<'int main() {}'
    seq -f --allow=U%g $count >$count.allow
done
for count in 10000 100000 1000000; do
    "$source/abi-tests/generate.sh" tree $count | as -o many.o
    ld -shared -s many.o -o $count.so
done
for count in 10000 100000; do
    seq -f "a.o:(.text+0x1): undefined reference to \`typeinfo for n::C%g'" $count >$count.log
    seq -f '0000000000001000 V _ZTIN2ns7C%06gE' $count >$count-mangled.txt
    c++filt <$count-mangled.txt >$count-demangled.txt
    seq $count | awk '{ print ".quad _ZTI" length($1) + 1 "U" $1 }' | as -o $count.o
    seq $count | awk 'BEGIN { print ".section .note.GNU-stack\n.data\n.globl _ZTV1S\n_ZTV1S: .quad 0, _ZTI1S" }
        { print ".quad _ZN1S" length($1) + 1 "f" $1 "Ev" } END { print ".size _ZTV1S, .-_ZTV1S" }' | as -o $count-slots.o
done

printf '\n| Growth | Count | At that count | At ten times |\n|---|---|---|---|\n'
grows "audit, by a program's libraries" 100 audit N-program
grows "audit, by plug-ins" 100 audit --plugin N-libraries
grows "audit, by findings" 10000 audit N.o
grows "audit of 10,000 findings, by --allow words" 100 audit @N.allow 10000.o
grows "audit, by lines of a log" 10000 audit N.log
grows "verify, by lines of a mangled list" 10000 verify N-mangled.txt
grows "verify, by lines of a demangled list" 10000 verify N-demangled.txt
grows "nm --vtables -l, by slots" 10000 nm --vtables -l N-slots.o
for count in 10000 100000; do
    grows "nm, by classes" $count nm N.so
    grows "nm -l, by classes" $count nm -l N.so
    grows "nm --tree, by classes" $count nm --tree N.so
    grows "diff, by classes" $count diff N.so N.so
done

gcc -O2 -I "$source/include" "$source/tools/benchmark-library.c" "$(dirname "$zti")/libzti.a" -lelf -ljson-c -lyaml -o calls
./calls "$runtime" "$llvm" "$older_llvm" "$clang"
