# Reads `readelf -SsrW FILE`, a line "BYTES", then `od -An -v -tx1 FILE`. Prints each _ZTI and _ZTS
# object on a line: size, bytes and relocations. Where the object lies in its section is left out.
function hex(text,    value, i) {
    sub(/^0x/, "", text)
    for (i = 1; i <= length(text); i++)
        value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
    return value + 0
}
$0 == "BYTES" { in_bytes = 1; next }
in_bytes { for (i = 1; i <= NF; i++) bytes[count++] = $i; next }
/^ *\[ *[0-9]+\] / {
    gsub(/[][]/, " ")
    start[$1] = hex($5)
    if ($3 ~ /^RELA?$/) relocates[hex($5)] = $(NF - 1)
    next
}
/^Relocation section/ { section = relocates[hex($6)]; next }
$1 ~ /^[0-9a-f]+$/ && $3 ~ /^R_/ {
    relocation[section, hex($1)] = $3 " " $5 ($7 == "" ? "" : $6 hex($7))
    next
}
$4 == "OBJECT" && $NF ~ /^_ZT[IS]/ { home[$NF] = $(NF - 1); value[$NF] = hex($2); size[$NF] = $3 }
END {
    for (name in home) {
        line = name " " size[name] " "
        for (i = 0; i < size[name]; i++) line = line bytes[start[home[name]] + value[name] + i]
        for (i = 0; i < size[name]; i++)
            if ((home[name], value[name] + i) in relocation)
                line = line " @" i " " relocation[home[name], value[name] + i]
        print line
    }
}
