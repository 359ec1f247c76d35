# Joins what objects_in in macho.sh gathers, to one line for each _ZTI and _ZTS symbol.
function hex(text,    i, value) {
    for (i = 1; i <= length(text); i++)
        value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
    return value + 0
}

/^[A-Z]+$/ { part = $1; next }
!part && $2 ~ /__const/ && $NF !~ /^ltmp/ { address[++count] = hex($1); name[count] = $NF; $1 = $NF = ""; flags[count] = $0 }
part == "SECTIONS" && $2 == "__const" { if (!data_end) { data = hex($4); data_end = data + hex($3) } else text_end = hex($4) + hex($3) }
part == "RELOCATIONS" && /^Relocation/ { in_data = /__DATA,__const/ }
part == "RELOCATIONS" && in_data && /^0/ { at = data + hex($1); kind[at] = $2 " " $3 " " $4 " " $5; target[at] = $7 }
part == "SYMBOLS" { symbol[symbols++] = $1 }
part == "BYTES" && /^ [0-9a-f]+ / {
    digits = substr($0, length($1) + 3, 35)
    gsub(/ /, "", digits)
    for (i = 0; 2 * i < length(digits); i++)
        byte[hex($1) + i] = substr(digits, 2 * i + 1, 2)
}

END {
    for (i = 1; i <= count; i++) {
        end = i < count ? address[i + 1] : text_end
        line = name[i] flags[i]
        for (at = address[i]; at < end && (at < data_end || name[i] ~ /^__ZTS/); at++)
            line = line (at in kind ? " [" kind[at] " " symbol[target[at]] "]" : "") byte[at]
        if (name[i] ~ /^__ZT[IS][^N]/)
            print line
    }
}
