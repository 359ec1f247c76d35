#!/bin/bash
# Symbol lists as input.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# The distribution's, which its list of symbols describes.
runtime=$(dpkg -L libstdc++6:"$(dpkg --print-architecture)" | grep -E '/libstdc\+\+\.so\.6\.[0-9.]+$')

scenario_every_form() {
    local list file
    nm -D "$runtime" >nm.txt
    nm -Dj --defined-only --without-symbol-versions "$runtime" >plain.txt
    nm -DP "$runtime" >posix.txt
    nm -DA "$runtime" >named.txt
    readelf -W --dyn-syms "$runtime" >readelf.txt
    sed 's/@.*//; s/ _Z/ __Z/' nm.txt >macos.txt
    nm -DS --defined-only "$runtime" | awk 'NF == 4 { print "OBJECT:16:" $4 }' >baseline_symbols.txt
    sed "s/.*/{'is_defined': True, 'name': '&', 'type': 'OBJECT'}/" plain.txt >x.abilist
    cp /var/lib/dpkg/info/libstdc++6:"$(dpkg --print-architecture)".symbols debian.symbols
    zti nm --baseline "$runtime" >baseline.json
    for list in ./*.txt x.abilist debian.symbols baseline.json; do
        { printf '\xef\xbb\xbf# _ZTIDh is not here\r\n\r\n'; sed 's/^/  /; s/$/ \t\r\n\r/' "$list"; } >untidy
        iconv -t UTF-16 "$list" >wide
        for file in "$list" untidy wide; do
            expect 1 zti verify --json "$file"; same "$list" "$(findings error)" "$(SUFFIX=:missing family Dh)"
            expect 0 zti diff "$file" "$runtime"
        done
    done
    expect 1 zti verify - <nm.txt; says "by name only"
}

scenario_demangled() {
    nm -DC "$runtime" >demangled; expect 0 zti verify --set core demangled
    expect 2 zti diff demangled "$runtime"; says "without -C"
}

scenario_letters_and_versions() {
    nm -D "$runtime" | sed 's/ V _ZTIi@@/ V _ZTIi@/; s/ V _ZTIj@/ d _ZTIj@/' >odd
    expect 1 zti verify --set core --json odd; same "findings" "$(findings error)" "_ZTIi:version _ZTIj:hidden"
}

scenario_debian_templates() {
    local filter
    for filter in c++filt "llvm-cxxfilt-$LLVM"; do
        nm -Dj --defined-only "$runtime" | sed -n '/^_ZT[ITVC]/s/@@*\(.*\)/ @\1" 1.0/p' | $filter |
            sed 's/ @/@/; s/^/ (c++)"/' >all.symbols
        grep -q 'vtable for std::basic_ostream<wchar_t' all.symbols
        expect 0 zti diff all.symbols "$runtime"; expect 0 zti diff "$runtime" all.symbols
    done
    { grep -v 'for std::numpunct<char>' all.symbols
      echo ' (c++)"vtable for Box<int>@Base" 1.0'
      echo ' (c++|optional)"vtable for Box<char>@Base" 1.0'
      echo ' (arch=armel)_ZTI3Arm@Base 1.0'; } >other.symbols
    expect 1 zti diff --json other.symbols "$runtime"
    same "changes" "$(jq -r '.changes[] | "\(.change) \(.symbol) \(.breaking)"' out)" \
        $'added _ZTISt8numpunctIcE false\nadded _ZTVSt8numpunctIcE false\nremoved vtable for Box<int> true'
}

scenario_without_rtti() {
    g++ -shared -fPIC "$FIXTURES/release.cc" -o with.so; g++ -shared -fPIC -fno-rtti "$FIXTURES/release.cc" -o without.so
    nm -D without.so >whole.list; expect 1 zti diff --breaking with.so whole.list; says 'removed +Swapped'
    expect 1 zti diff --breaking with.so without.so; says 'its type_info was present, is null'
}

scenario_of_a_program() {
    g++ "$FIXTURES/release.cc" -xc++ - -o program <<<'int main() { throw 1; }'
    nm -D program >dynamic.list; expect 0 zti diff dynamic.list program
    nm program >all.list; expect 0 zti diff all.list program
}

run_scenarios "$@"
