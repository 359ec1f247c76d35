#!/bin/bash
# zti nm against GNU nm and readelf.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

by_gnu() { nm "$@" 2>/dev/null | grep -E '(^|[ :])(_ZTI|typeinfo for)'; }

libraries=("$(library libstdc++.so g++)" "$(library libc++abi.so "$CLANGXX")")
for target in $CROSS; do
    libraries+=("/usr/$target/lib/libstdc++.so.6")
done
for file in "${libraries[@]}"; do
    same "$file" "$(zti nm -D "$file")" "$(by_gnu -D "$file")"
done

g++ -std=c++17 -c "$FIXTURES/hierarchy.cc"; g++ hierarchy.o -o program
g++ -shared -fPIC "$FIXTURES/hierarchy.cc" -o library.so
g++ -c "$FIXTURES/runtime.cc"; ar rc archive.a hierarchy.o runtime.o
for file in hierarchy.o program library.so archive.a; do
    for options in -C -g -u --defined-only -A -S -n -r -nr -j -Cj; do
        same "$options $file" "$(zti nm $options $file | grep -E '_ZTI|typeinfo' || true)" "$(by_gnu $options $file || true)"
    done
done
same "-p" "$(zti nm -p hierarchy.o)" "$(by_gnu -p hierarchy.o)"
same "headings" "$(zti nm archive.a program | grep -v _ZTI)" "$(nm archive.a program | grep -E '^$|:$')"
expect 2 zti nm absent hierarchy.o; says _ZTI3Top

mapfile -t libraries_of_clang < <(ldd "$(command -v "$CLANG")" | awk '/libLLVM|libclang-cpp/ { print $3 }')
same "Clang's libraries" ${#libraries_of_clang[@]} 2
for file in "${libraries_of_clang[@]}"; do
    same "$file" "$(zti nm --defined-only "$file" | wc -l)" "$(readelf -rW "$file" | grep -c _ZTVN10__cxxabiv1)"
    same "$file -D" "$(zti nm -DC "$file")" "$(by_gnu -DC "$file")"
done

echo '#include <typeinfo>
int main() { return !typeid(int).name(); }' | g++ -xc++ - -o copier
readelf -rW copier | grep -q 'COPY.*_ZTIi'
same "a copy" "$(zti nm --json copier | jq -c '.typeinfos[] | [.symbol, .defined, .import]')" '["_ZTIi",false,"copy-relocation"]'
expect 0 zti nm -l copier; says "import, by a copy relocation"

same "--kind" "$(zti nm -Cj --kind enum,array program)" "typeinfo for Top [3]
typeinfo for llvm::AMDGPUISD::NodeType"
same "--match" "$(zti nm -j --kind class --match 'S*e' --match Diam program | words)" "_ZTI6Single _ZTI7Diamond _ZTI9Secretive"
expect 2 zti nm --kind klass program
expect 0 zti nm -l program
says 'base Plain, non-public, offset 16'; says 'base Top, public, virtual, vtable offset -24'
    says 'flags 0x3 const volatile'; says 'member of Top'; says 'flags 0x2 diamond'

# Every _ZTI and _ZTS byte is counted.
bytes=0
while read -r size; do bytes=$((bytes + 0x$size)); done < <(nm -S --defined-only hierarchy.o | awk '$4 ~ /^_ZT[IS]/ { print $2 }')
same "--summary" "$(zti nm --summary --json hierarchy.o | jq '.summary[] | select(.kind == "total") | .bytes')" $bytes
expect 0 zti nm --summary hierarchy.o; says "^total .* $bytes$"

same "--tree" "$(zti nm --tree --around Diamond program)" 'Top
|-- Left [virtual]
|   `-- Diamond
|       `-- (anonymous namespace)::Nameless
|           `-- (anonymous namespace)::Deeper
`-- Right [virtual]
    `-- Diamond (see above)'
expect 2 zti nm --tree --around Nobody program
zti nm --dot program | dot -Tplain >out
same "--dot" "$(grep -c ^edge out)" "$(zti nm --json program | jq '[.typeinfos[].bases[]] | length')"
zti nm --dot "${libraries[0]}" | dot -Tplain >out; says '"std::runtime_error"'
