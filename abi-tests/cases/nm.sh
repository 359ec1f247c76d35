#!/bin/bash
# zti nm against GNU nm and readelf.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

by_gnu() { nm "$@" 2>/dev/null | grep -E '(^|[ :])(_ZTI|typeinfo for)'; }
vtables_by_gnu() { nm "$@" 2>/dev/null | grep -E '(^|[ :])(_ZT[VTC]|(construction )?vtable for|VTT for)'; }

make_program() {
    { cat "$FIXTURES/hierarchy.cc"; echo 'Diamond diamond;'; } >hierarchy.cc
    g++ -std=c++17 -fPIC -fdata-sections -c hierarchy.cc; g++ hierarchy.o -o program
}

scenario_runtimes() {
    libraries=("$(library libstdc++.so g++)" "$(library libc++abi.so "$CLANGXX")")
    for target in $CROSS; do
        libraries+=("/usr/$target/lib/libstdc++.so.6")
    done
    for file in "${libraries[@]}"; do
        same "$file" "$(zti nm -D "$file")" "$(by_gnu -D "$file")"
        same "$file --vtables" "$(zti nm --vtables -DS "$file")" "$(vtables_by_gnu -DS "$file")"
    done
}

scenario_options() {
    make_program; g++ -shared hierarchy.o -o library.so
    g++ -c "$FIXTURES/runtime.cc"; ar rc archive.a hierarchy.o runtime.o
    for file in hierarchy.o program library.so archive.a; do
        for options in -C -g -u --defined-only -A -S -n -r -nr -j -Cj; do
            same "$options $file" "$(zti nm $options $file | grep -E '_ZTI|typeinfo' || true)" "$(by_gnu $options $file || true)"
            same "--vtables $options $file" "$(zti nm --vtables $options $file | grep -E '_ZT|for ' || true)" \
                "$(vtables_by_gnu $options $file || true)"
        done
    done
    same "-p" "$(zti nm -p hierarchy.o)" "$(by_gnu -p hierarchy.o)"
    same "headings" "$(zti nm archive.a program | grep -v _ZTI)" "$(nm archive.a program | grep -E '^$|:$')"
    expect 2 zti nm absent hierarchy.o; says _ZTI3Top
}

scenario_large_libraries() {
    mapfile -t libraries < <(ldd "$(command -v "$CLANG")" | awk '/libLLVM|libclang-cpp/ { print $3 }')
    same "Clang's libraries" ${#libraries[@]} 2
    for file in "${libraries[@]}"; do
        same "$file" "$(zti nm --defined-only "$file" | wc -l)" "$(readelf -rW "$file" | grep -c _ZTVN10__cxxabiv1)"
        same "$file -D" "$(zti nm -DC "$file")" "$(by_gnu -DC "$file")"
    done
}

scenario_copy_relocation() {
    echo '#include <typeinfo>
    int main() { return !typeid(int).name(); }' | g++ -xc++ - -o copier
    readelf -rW copier | grep -q 'COPY.*_ZTIi'
    same "a copy" "$(zti nm --json copier | jq -c '.typeinfos[] | [.symbol, .defined, .import]')" '["_ZTIi",false,"copy-relocation"]'
    expect 0 zti nm -l copier; says "import, by a copy relocation"
}

scenario_selecting() {
    make_program
    same "--kind" "$(zti nm -Cj --kind enum,array program)" "typeinfo for Top [3]
typeinfo for llvm::AMDGPUISD::NodeType"
    same "--match" "$(zti nm -j --kind class --match 'S*e' --match Diam program | words)" "_ZTI6Single _ZTI7Diamond _ZTI9Secretive"
    same "--exclude" "$(zti nm -j --kind class --match 'S*e' --match Diam --exclude ingl --exclude '_ZTI9*' program)" _ZTI7Diamond
    same "--kind vtt" "$(zti nm --vtables -j --kind vtt program)" "$(nm -j program | grep ^_ZTT)"
    expect 2 zti nm --kind klass program
    expect 2 zti nm --vtables --kind class program; says construction-vtable
}

scenario_long() {
    make_program
    expect 0 zti nm -l program
    says 'base Plain, non-public, offset 16'; says 'base Top, public, virtual, vtable offset -24'
    says 'flags 0x3 const volatile'; says 'member of Top'; says 'flags 0x2 diamond'
    read -r address size _ < <(nm -S program | grep ' _ZTV7Diamond$')
    expect 0 zti nm -l --match _ZTI7Diamond program
    says "^    vtable at $(printf 0x%x "0x$address"), $((0x$size)) bytes"
}

# bytes_of LETTERS: the sizes of the symbols that begin with _ZT and one of these.
bytes_of() {
    nm -td -S --defined-only hierarchy.o | awk -v start="^_ZT[$1]" '$4 ~ start { sum += $2 } END { print sum }'
}

scenario_summary() {
    make_program
    same "--summary" "$(zti nm --summary --json hierarchy.o | jq '.summary[] | select(.kind == "total") | .bytes')" "$(bytes_of IS)"
    expect 0 zti nm --summary hierarchy.o; says "^total .* $(bytes_of IS)$"
    pointers=$(readelf -rW hierarchy.o | awk '/^Relocation/ { counts = /_ZT[VTC]/ } counts && /R_/' | wc -l)
    expect 0 zti nm --summary --vtables hierarchy.o; says "^total .* $pointers +$(bytes_of VTC)$"
}

scenario_tree() {
    make_program
    same "--tree" "$(zti nm --tree --around Diamond program)" 'Top
|-- Left [virtual]
|   `-- Diamond
|       `-- (anonymous namespace)::Nameless
|           `-- (anonymous namespace)::Deeper
`-- Right [virtual]
    `-- Diamond (see above)'
    same "a pattern" "$(zti nm --tree --around 'Dia*' --exclude Left --exclude '*::Nameless' program)" 'Top
`-- Right [virtual]
    `-- Diamond'
    expect 2 zti nm --tree --around Nobody program
    expect 0 zti nm --tree --vtables --around Top program; says '^Top \(2 slots\)$'
}

scenario_tree_width() {
    name=$(printf 'Long%.0s' {1..50})
    echo "struct A { virtual void f(); }; void A::f() {} struct $name : virtual A { void f(); }; void $name::f() {}" |
        g++ -xc++ -c - -o long.o
    expect 0 zti nm --tree long.o; says "$name \[virtual\]"
    NO_COLOR=1 script -qec 'unset COLUMNS; stty cols 40; zti nm --tree long.o' /dev/null | tr -d '\r' >out
    says '^`-- (Long){5}Lon\.\.\. \[virtual\]$'
}

# Namesakes in two files are two classes only if each belongs to its own file.
scenario_private_classes() {
    for n in 1 2; do
        echo "struct Base { virtual ~Base() {} }; namespace { struct Own : Base {}; } struct Zebra : Base {};
              Base *make$n(int n) { return n ? (Base *)new Own : new Zebra; }" | g++ -xc++ -fPIC -fvisibility=hidden -shared - -o $n.so
    done
    expect 0 zti nm --tree 1.so 2.so
    same "Own and Zebra" "$(grep -c Own out) $(grep -c Zebra out)" "2 1"
}

scenario_dot() {
    make_program
    zti nm --dot program | dot -Tplain >out
    same "--dot" "$(grep -c ^edge out)" "$(zti nm --json program | jq '[.typeinfos[].bases[]] | length')"
    zti nm --dot "$(library libstdc++.so g++)" | dot -Tplain >out; says '"std::runtime_error"'
}

run_scenarios "$@"
