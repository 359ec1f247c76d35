# Turns a compiler's dump of its vtables into lines of "SYMBOL INDEX WHAT", as layouts.jq does for
# zti's JSON. The first file is Clang's -fdump-vtable-layouts. A second is GCC's -fdump-lang-class,
# and is then the one that is printed; GCC writes 0 for an offset and for a null function alike, so
# Clang's dump says which it is.

function mangled(name) { return length(name) name }

function clang_function(text,    name) {
    if (text ~ /\[unused\]/) return "null"
    if (text ~ /\[pure\]/) return "pure"
    if (text ~ /\[deleted\]/) return "deleted"
    match(text, /H[0-9x]*::[~a-zH0-9]*/)
    name = substr(text, RSTART, RLENGTH)
    # A complete destructor may be another name for that of a base.
    return text ~ /\[complete\]/ ? "function ~" : "function " substr(name, 1, name ~ /~/ ? index(name, "~") : 99)
}

function clang_entry(text,    number) {
    number = text
    gsub(/[^-0-9]/, "", number)
    if (text ~ /^v(base|call)_offset/) return "offset " number
    if (text ~ /^offset_to_top/) return "offset-to-top " number
    if (text ~ / RTTI$/) return "rtti _ZTI" mangled(substr(text, 1, length(text) - 5))
    return clang_function(text)
}

# GCC prints offsets as unsigned. Their last digits are enough to tell how far below 2^N they are.
function signed(digits) {
    if (length(digits) < 10) return digits
    return substr(digits, length(digits) - 7) - (length(digits) > 10 ? 9551616 : 94967296)
}

function gcc_entry(text, from_end) {
    # Clang does not lay out a vtable that only GCC had a use for.
    if (text == "0" && !(symbol in size)) return "zero"
    if (text == "0") return clang[symbol, size[symbol] - from_end] ~ /^offset/ ? "offset 0" : "null"
    if (text ~ /^[0-9]+$/) return "offset " signed(text)
    if (symbol ~ /^_ZTT/) {
        gsub(/.*::|[)+]/, "", text)
        sub(/  /, " ", text)
        return "vptr " text
    }
    sub(/^\(int \(\*\)\(\.\.\.\)\)/, "", text)
    if (text ~ /^-?[0-9]+$/) return "offset-to-top " text
    if (text ~ /^\(& /) return "rtti " substr(text, 4, length(text) - 4)
    if (text ~ /__cxa_/) return text ~ /pure/ ? "pure" : "deleted"
    if (sub(/.*::_ZT/, "_ZT", text)) return "thunk " text
    if (text !~ /~/) return "function " text
    is_deleting = !is_deleting
    return is_deleting ? "function ~" : "function " substr(text, 1, index(text, "~"))
}

FNR == 1 { file++ }
/^$/ { symbol = "" }

file == 1 && /^(Vtable|Construction vtable) for/ {
    split($0, part, "'")
    offset = part[3]
    gsub(/[^0-9]/, "", offset)
    symbol = /^Vtable/ ? "_ZTV" mangled(part[2]) : "_ZTC" mangled(part[4]) offset "_" mangled(part[2])
}
file == 1 && symbol && $2 == "|" {
    at = $1
    size[symbol] = at + 1
    sub(/^[^|]*\| /, "")
    clang[symbol, at] = clang_entry($0)
}
file == 1 && symbol && /^ *\[(this|return) adjustment/ && clang[symbol, at] ~ /^function/ {
    sub(/^function/, "thunk", clang[symbol, at])
}

file == 2 && /::_ZT[VTC].*: [0-9]+ entries$/ {
    symbol = $1
    gsub(/.*::|:$/, "", symbol)
    left = count = $2
    next
}
file == 2 && symbol {
    sub(/^[0-9]+ +/, "")
    print symbol, count - left, gcc_entry($0, left)
    left--
}

END {
    if (file == 1)
        for (symbol in size)
            for (at = 0; at < size[symbol]; at++)
                print symbol, at, clang[symbol, at]
}
