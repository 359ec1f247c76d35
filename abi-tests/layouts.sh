# Holding `zti nm --vtables` to the compilers' own layouts of seeded hierarchies.
# shellcheck shell=bash

FIRST_SEED=${ZTI_FIRST_SEED:-1}

# hierarchies COUNT: writes h.cc.
hierarchies() { awk -v first="$FIRST_SEED" -v count="${ZTI_SEEDS:-$1}" -f "$TESTS/hierarchies.awk" >h.cc; }

# with_clang TRIPLE OPTION...: compiles h.o, and leaves its layouts in the file expected.
with_clang() {
    COMPILER=clang TRIPLE=$1
    "$CLANGXX" --target="$1" "${@:2}" -w -c h.cc -Xclang -fdump-vtable-layouts >clang.dump
    awk -f "$TESTS/layouts.awk" clang.dump >expected
    [[ $* != *relative* ]] || sed -i -E 's/(pure|deleted)$/null/' expected
}

# with_gcc TRIPLE OPTION...: the same.
with_gcc() {
    COMPILER=gcc TRIPLE=$1
    local gxx stand_in=i686
    gxx=$(cross_gxx "$1")
    # Clang lacks some of these targets, and only the roles are taken from it.
    [ "$(echo __SIZEOF_POINTER__ | $gxx -E -P -xc++ -)" = 4 ] || stand_in=x86_64
    "$CLANGXX" --target=$stand_in-linux-gnu -w -S -emit-llvm -o /dev/null h.cc -Xclang -fdump-vtable-layouts >clang.dump
    $gxx "${@:2}" -w -c h.cc -fdump-lang-class=gcc.dump
    awk -f "$TESTS/layouts.awk" clang.dump gcc.dump >expected
}

# check_layouts FILE: each vtable that FILE has a symbol for is as expected, entry for entry. A zero
# that zti calls unsure may be either kind, but few may be so.
check_layouts() {
    zti nm --vtables --json "$1" >vtables.json
    jq -r --arg compiler "$COMPILER" -f "$TESTS/layouts.jq" vtables.json | sort >found
    "llvm-nm-$LLVM" -j --defined-only "$1" | sed -n 's/^_*\(_ZT[VTC]7H[^.]*\)$/\1/p' >symbols
    awk 'FILENAME == "symbols" { wanted[$1]; next }
         FILENAME == "found" { if (/(null|offset 0)( \?)?$/) zeros[$1, $2] = $0; next }
         $1 in wanted { zero = zeros[$1, $2]; print zero && (/zero$/ || zero ~ /\?$/ && /null$|offset 0$/) ? zero : $0 }' \
        symbols found expected | sort >wanted
    [ "$(wc -l <wanted)" -ge 100 ] || fail "$1: too few entries to compare"
    same "$TRIPLE $1: entries" "$(cat found)" "$(cat wanted)"
    [ $(($(grep -c '?$' found || true) * 20)) -le "$(wc -l <found)" ] || fail "$1: too many entries are unsure"
}

# Without the names of functions, and with a zero as a zero whatever its role. Each is known by its
# first address point, and an end that zti calls unknown is marked.
nameless_layouts() {
    zti nm --vtables --json "$1" | jq -r '.vtables[] | select(.defined and (.symbol | index("7H")))
        | (.address + (first(.entries[] | select(.role == "rtti").offset) // 0)) as $key
        | "\($key) \(.symbol) \(.address) \([.entries[] | .value // .address // 0] | tostring)\(
            if .open_start or .open_end then " ?" else "" end)"' | sort
}

# check_stripped FILE [PERCENT]: stripping loses no vtable, and moves neither end of one. Up to
# PERCENT of them may differ, if zti says that it cannot tell where they start or end.
check_stripped() {
    "${STRIP:-llvm-strip-$LLVM}" "$1" -o stripped
    nameless_layouts stripped >marked
    # Where the compiler has dropped a VTT, nothing says what a construction vtable is for.
    nameless_layouts "$1" | awk 'FILENAME == "marked" { name[$1] = $2; next }
        $2 ~ /^_ZTC/ && name[$1] ~ "^_ZT(Cz0_|V)" substr($2, length($2) - 7) { $2 = name[$1] }
        { sub(/ \?$/, ""); print }' marked - >whole
    sed 's/ ?$//' marked >found
    awk 'FILENAME == "marked" { if (sub(/ \?$/, "")) open[$1] = $0; next } { print $1 in open ? open[$1] : $0 }' \
        marked whole >wanted
    same "$TRIPLE $1, stripped" "$(cat found)" "$(cat wanted)"
    [ $(($(comm -13 found whole | wc -l) * 100)) -le $(($(wc -l <whole) * ${2:-0})) ] ||
        fail "$TRIPLE $1, stripped: $(comm -13 found whole | wc -l) of $(wc -l <whole) differ: $(comm -3 found whole | head -4)"
}
