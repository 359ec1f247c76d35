# Holding one of zti's targets against one compiler. For the cases that go through the table.
# shellcheck shell=bash

header_facts() { "${READELF:-readelf}" -h "$1" | grep -E 'Class|Data|OS/ABI|ABI Version|Machine'; }

# The assembler adds MIPS's "noreorder" bit for code.
header_flags() {
    local flags
    flags=$(readelf -h "$1" | awk '$1 == "Flags:" { sub(/,/, "", $2); print $2 }')
    case $2 in
    mips*) echo $((flags | 1)) ;;
    *) echo $((flags)) ;;
    esac
}

# check_layout TRIPLE ORACLE: the same bytes and relocations as the compiler's, type for type.
check_layout() {
    zti emit --target "$1" --types "$(type_codes --defined-only "$2" | tr ' ' ,)" -o ours.o
    # GCC marks the decimals incomplete where it has none, which is its fault and not a layout.
    local skip='^_ZT.N10__cxxabiv1|^_ZTIPK?D[def] '
    # A relative vtable is reached through a local alias, or the section that it begins.
    local vtable=_ZTVN10__cxxabiv123__fundamental_type_infoE
    records ours.o | grep -vE "$skip" >out; says '^_ZTIPKi .*_ZTSPKi.*_ZTIi'
    same "$1: records" "$(cat out)" \
        "$(records "$2" | grep -vE "$skip" | sed "s/ \.rodata+/ $vtable+/; s/E\.local+/E+/")"
    same "$1: header" "$(header_facts ours.o)" "$(header_facts "$2")"
}

# check_sizes TRIPLE OBJECT: each probe<T, size, alignment> of every-type.cc, against `zti types`.
check_sizes() {
    local measured
    measured=$("llvm-nm-$LLVM" -j "$2" | sed -n 's/^_*_ZN5probeI\(.*\)Li\([0-9]*\)ELi\([0-9]*\)EE5valueE$/\1:\2:\3/p')
    [ "$(wc -l <<<"$measured")" -ge 20 ] || fail "$1: too few types were measured"
    same "$1: sizes" "$(without "$measured" "$(zti types --target "$1" --json |
        jq -r '.types[] | "\(.code):\(.size):\(.alignment)"')")" ""
}

# check_floats TRIPLE COMPILER...: formats and the evaluation method, against the macros.
check_floats() {
    local digits method format
    read -r digits method < <(echo __LDBL_MANT_DIG__ __FLT_EVAL_METHOD__ | "${@:2}" -w -E -P -xc - | grep .)
    case $digits in
    24) format="IEEE single" ;;
    53) format="IEEE double" ;;
    64) format="x87|m68881 extended" ;;
    106) format=double-double ;;
    113) format="IEEE quad" ;;
    esac
    zti types --target "$1" --json | jq -r '.types[] | select(.spelling == "long double") | .format' >out
    says "^($format)$"
    same "$1: FLT_EVAL_METHOD" "$(zti targets "$1" --json | jq .flt_eval_method)" "$method"
}

# check_set TRIPLE SET CODES EXCUSED: both ways. EXCUSED matches what only other versions want.
check_set() {
    local ours
    ours=$(zti types --target "$1" --set "$2" --json | jq -r '.types[].code')
    same "$1: missing from $2" "$(without "$3" "$ours")" ""
    same "$1: stray in $2" "$(without "$ours" "$3" | tr ' ' '\n' | grep -vxE "$4" || true)" ""
}
