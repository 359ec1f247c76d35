# Shared by the cases. Each runs in a fresh directory, with the zti under test first on PATH.
# A missing compiler or tool is a failure, never a skip.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
unset CXX CC LD_LIBRARY_PATH NO_COLOR

TESTS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
SOURCE=$(dirname "$TESTS")
FIXTURES=$TESTS/fixtures
PATH=${ZTI_BUILD:?set it to the directory that holds the zti to test}:$PATH

# shellcheck source=tools/toolchains.sh
. "$SOURCE/tools/toolchains.sh"
LLVM=$(installed_llvm)
CLANG=clang-$LLVM CLANGXX=clang++-$LLVM LLD=ld.lld-$LLVM
LIBCXX="$CLANGXX -stdlib=libc++"
PATH+=:/usr/lib/llvm-$LLVM/bin # GCC looks for ld.lld under that name alone
if [ "${ZTI_TEST_ALL:-}" ]; then CROSS=$ALL_CROSS_TARGETS; else CROSS=$QUICK_CROSS_TARGETS; fi

WORK=$(mktemp -d)
# A command that fails inside "$(...)" cannot stop the case there, so it leaves a mark.
trap 'status=$?; [ ! -e "$WORK/.failed" ] || status=1; rm -rf "$WORK"; exit $status' EXIT
trap 'fail "${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND"' ERR
set -E
cd "$WORK"

fail() {
    [ -e "$WORK/.failed" ] || echo "FAILED: $*" | tee "$WORK/.failed" >&2
    exit 1
}

# run_scenarios [NAME...]: ends a case. Runs its scenario_NAME functions, by default all of them,
# each in a fresh directory.
run_scenarios() {
    local name names=("$@")
    (($#)) || mapfile -t names < <(compgen -A function scenario_ | sed 's/^scenario_//')
    for name in "${names[@]}"; do
        mkdir "$WORK/$name"
        (cd "$WORK/$name"; "scenario_$name")
    done
}

# expect STATUS COMMAND...: runs it, and leaves what it printed in the files out and err.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "$* exited $status, not $wanted: $(head -c 2000 out err)"
}

# fails COMMAND...: as expect, for any status but 0.
fails() {
    ! "$@" >out 2>err || fail "$* should have failed"
}

# says PATTERN: the last command printed it. An extended regular expression.
says() { grep -aqsE -- "$1" out err || fail "'$1' is not in: $(head -c 2000 out err)"; }
never_says() { ! grep -aqsE -- "$1" out err || fail "'$1' is in: $(head -c 2000 out err)"; }

# same WHAT FOUND EXPECTED
same() {
    [ "$2" = "$3" ] || fail "$1: $(diff <(echo "$2") <(echo "$3") | sed 20q || true)"
}

words() { tr -s ' \n' '\n' | sed '/^$/d' | sort -u | paste -sd' '; }
sorted() { echo "$*" | words; }

# findings SEVERITY: those of the JSON report in out, as sorted SYMBOL:CODE words.
findings() {
    jq -r --arg s "$1" '.findings[] | select(.severity == $s) | "\(.symbol):\(.code)"' out | words
}

# family CODE...: the three symbols of each type, each followed by $SUFFIX.
family() {
    local code
    for code; do echo "_ZTI$code${SUFFIX:-} _ZTIP$code${SUFFIX:-} _ZTIPK$code${SUFFIX:-}"; done | words
}

# The _ZTI symbols that nm shows with these options, and the codes of the plain ones among them.
rtti_symbols() { "llvm-nm-$LLVM" --quiet -j "$@" | sed -n '/[$]got$/d; s/@.*//; s/^_*\(_ZTI\)/\1/p' | words; }
type_codes() { rtti_symbols "$@" | tr ' ' '\n' | sed -n 's/^_ZTI\([^PNS0-9]\)/\1/p' | words; }

# without LIST OTHER: the words of LIST that OTHER lacks.
without() { comm -23 <(echo "$1" | words | tr ' ' '\n') <(echo "$2" | words | tr ' ' '\n') | words; }

# library NAME COMPILER...: the real path of the library that the compiler would link.
library() { readlink -f "$("${@:2}" -print-file-name="$1")"; }

# records FILE: every _ZTI and _ZTS object with its bytes and relocations, as readelf shows them.
records() {
    { "${READELF:-readelf}" -SsrW "$1" && echo BYTES && od -An -v -tx1 "$1"; } |
        awk -f "$TESTS/records.awk" | sort
}

# usable_types COMPILER...: writes types.cc, which takes typeid of each type that it accepts.
usable_types() {
    cp "$FIXTURES/every-type.cc" types.cc
    local tries rejected
    for tries in 1 2 3 4 5; do
        "$@" -w -fsyntax-only types.cc 2>rejects && return
        rejected=$(sed -n 's/^types.cc:\([0-9]*\):[0-9]*: \(error\|note: in expansion\).*/\1{\/^USE\/d};/p' rejects)
        sed -i "$rejected" types.cc
    done
    fail "$* rejects the fixture after $tries tries: $(head rejects)"
}

# run_on TRIPLE PROGRAM...: runs a foreign program under qemu-user.
run_on() {
    local machine=${1%%-*}
    case $1 in
    i686*) machine=i386 ;;
    powerpc*) machine=ppc${machine#powerpc} ;;
    esac
    LD_LIBRARY_PATH=/usr/$1/lib "qemu-$machine" -L "/usr/$1" "${@:2}"
}

# overwrite FILE OFFSET BYTES: patches a file in place. BYTES is in printf's notation.
overwrite() { printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
