# Making PE/COFF files with Clang and lld alone, and describing them with LLVM's tools.
# shellcheck shell=bash disable=SC2034

PROCESSORS="x86_64 i686 aarch64"
READOBJ=llvm-readobj-$LLVM

# compile PROCESSOR OPTION...
compile() { $CLANGXX --target="$1-w64-mingw32" -w "${@:2}"; }

# link_pe PROCESSOR OPTION...: with no start-up code. A DLL, unless an option names an entry.
link_pe() {
    local -A emulations=([x86_64]=i386pep [i686]=i386pe [aarch64]=arm64pe)
    local kind=(--shared -Xlink=-noentry)
    [[ $* != *--entry* ]] || kind=()
    [ -e "start-$1.o" ] || echo 'extern "C" void _pei386_runtime_relocator() {} extern "C" void start() {}' |
        compile "$1" -xc++ -c - -o "start-$1.o"
    "$LLD" -m "${emulations[$1]}" --fatal-warnings "${kind[@]}" "start-$1.o" "${@:2}"
}

# small_runtime PROCESSOR: runtime.o; and of that, libstdc++-6.dll with its import library runtime.a.
small_runtime() {
    local name
    for name in vmi_class enum array function pointer_to_member; do
        echo "namespace __cxxabiv1 { struct __${name}_type_info : std::type_info { ~__${name}_type_info(); };"
        echo "__${name}_type_info::~__${name}_type_info() {} }"
    done | cat "$FIXTURES/runtime.cc" - | compile "$1" -O1 -xc++ -c - -o runtime.o
    link_pe "$1" runtime.o -o libstdc++-6.dll --out-implib runtime.a
}

# coff_records OBJECT: a line for the section of each _ZTI and _ZTS, with its flags, relocations,
# bytes up to the last that is not zero, and size before padding.
coff_records() {
    "$READOBJ" --sections --section-relocations --section-data --symbols "$1" | awk '
        $1 == "Name:" { name = $2; in_data = 0 }
        name !~ /^\.rdata\$_ZT[IS]/ { next }
        $1 == "Characteristics" { fields[name] = fields[name] " " $3 }
        $2 ~ /^IMAGE_REL/ { fields[name] = fields[name] " " $1 " " $2 " " $3 }
        $1 == "Length:" { fields[name] = fields[name] " size " $2 }
        $1 == "SectionData" { in_data = 1; next }
        in_data && $1 ~ /^[0-9A-F]+:$/ { for (i = 2; i <= NF && $i !~ /^\|/; i++) bytes[name] = bytes[name] $i }
        END { for (name in fields) { sub(/(00)+$/, "", bytes[name]); print name, bytes[name] fields[name] } }' | sort
}

# listed FILE [OPTION...]: what zti makes of each type_info, but for what only a symbol can tell.
listed() {
    zti nm --json "$@" | jq -c '.typeinfos[] | del(.file, .letter, .visibility)' | sort
}

exports_of() { "$READOBJ" --coff-exports "$1" | sed -n 's/^ *Name: //p' | words; }
