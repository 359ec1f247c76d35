#!/bin/bash
# The object's shape, and the other output forms.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

zti emit --set abi -o abi.o
expect 0 zti verify --exact abi.o
# Itanium C++ ABI 2.9.2.
abi_list=$(family v Dn b w c a h s t i j l m x y f d e Du Ds Di Df Dd De Dh)
same "the ABI's list" "$(rtti_symbols abi.o)" "$abi_list"
eu-elflint --gnu-ld -q abi.o
same "weak" "$(nm --defined-only abi.o | cut -d' ' -f2 | words)" V
same "a group each" "$(readelf -g abi.o | grep -c '^COMDAT group')" 150
same "vtables" "$(nm -uj abi.o | c++filt | paste -sd,)" \
    "vtable for __cxxabiv1::__pointer_type_info,vtable for __cxxabiv1::__fundamental_type_info"

zti emit --set abi -o - | cmp - abi.o
zti emit --set abi -o /dev/null
[ -c /dev/null ] || fail "/dev/null was replaced"
echo -n first >appended; zti emit --set abi -o /dev/stdout >>appended
cmp <(echo -n first; cat abi.o) appended
zti emit --types 'const __fp16, std::float16_t' -o one.o
zti emit --types 'DF16_,_ZTIPKDh,half *' -o other.o
cmp one.o other.o

zti emit --types half --strong --hidden -o strong.o
same "strong and hidden" "$(readelf -sW strong.o | awk '$4 == "OBJECT" { print $5, $6 }' | words)" "GLOBAL HIDDEN"
fails g++ -shared strong.o strong.o; says "multiple definition"
g++ -shared abi.o abi.o -o twice.so

echo 'void _start(void) {}' | gcc -fcf-protection -fPIC -xc -c - -o start.o
g++ -shared -nostdlib -Wl,-z,relro,-z,cet-report=error,--fatal-warnings start.o abi.o -o marked.so
expect 0 readelf -nlW marked.so; says 'IBT, SHSTK'; says 'GNU_STACK.* RW '
read -r relro size < <(awk '$1 == "GNU_RELRO" { print $3, $6 }' out)
address=0x$(nm marked.so | awk '$3 == "_ZTIPKDh" { print $1 }')
((address >= relro && address < relro + size)) || fail "the type_info is writable"

# An archive gives a link only the types that it uses.
zti emit --set all -o all.a
printf '#include <typeinfo>\nint main() { return !typeid(__fp16 *).name(); }' | $CLANGXX -xc++ -c - -o user.o
for linker in bfd gold "lld-$LLVM" mold; do
    $CLANGXX -fuse-ld="$linker" user.o all.a -o user; ./user
    same "$linker takes one member" "$(rtti_symbols --defined-only user)" "$(family Dh)"
done
expect 0 zti verify --set all --exact all.a
cp all.a indexed.a; ranlib indexed.a
same "the index" "$(nm -s all.a)" "$(nm -s indexed.a)"

# The C gives the same records as the object, whatever compiles it.
zti emit --set abi -o abi.c
for compiler in "gcc -std=c89" "$CLANG -std=c17" "g++ -xc++" "$CLANGXX -xc++"; do
    $compiler -Wall -Wextra -pedantic -Werror -fPIC -fvisibility=hidden -c abi.c -o from-c.o
    same "$compiler" "$(records from-c.o)" "$(records abi.o)"
    expect 0 zti verify --exact from-c.o
done
for target in arm64-apple-macos x86_64-apple-macos x86_64-w64-mingw32 i686-w64-mingw32 wasm32-wasip1; do
    expect 2 zti emit --target $target --types _Float16 -o refused.o; says 'rtti\.c'
    zti emit --target $target --types _Float16 -o other.c
    $CLANG --target=$target -Wall -Werror -c other.c
    same "$target" "$(rtti_symbols --defined-only --extern-only other.o)" "$(family DF16_)"
    expect 2 zti verify other.o; says 'Mach-O|PE|WebAssembly'
    cp other.o again.o
    case $target in
    *apple*) "ld64.lld-$LLVM" -arch "${target%%-*}" -platform_version macos 12 12 -dylib -undefined dynamic_lookup other.o again.o ;;
    wasm*) "wasm-ld-$LLVM" -r other.o again.o -o linked.o ;;
    esac
done
zti emit --target aarch64-fuchsia --set abi -o fuchsia.c
$CLANG --target=aarch64-fuchsia -c fuchsia.c
expect 0 zti verify --target aarch64-fuchsia fuchsia.o

zti emit --set abi --version-node RT_1 -o abi.map
for linker in bfd "lld-$LLVM"; do
    $CLANGXX -fuse-ld="$linker" -shared abi.o -Wl,--version-script=abi.map -o versioned.so
    same "$linker: the map" "$(nm -D versioned.so | grep -c '_ZT[IS].*@@RT_1')" 150
done
expect 2 zti emit --set abi --version-node '1;' -o bad.map
same "the list" "$(zti emit --set abi --format txt -o - | words)" "$(nm -j --defined-only abi.o | words)"
