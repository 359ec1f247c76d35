#!/bin/bash
# Mangling against the compilers, and demangling against c++filt.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# mangled_by COMPILER TYPE...: each type as a template argument, which keeps its qualifiers.
mangled_by() {
    local compiler=$1 type number=100
    shift
    for type; do
        echo "template <class T> struct S$number { static int x; }; int *p$number = &S$number<$type>::x;"
        number=$((number + 1))
    done >names.cc
    $compiler -std=c++20 -w -c names.cc
    nm -u names.o | sed -n 's/.*_ZN4S1[0-9][0-9]I\(.*\)E1xE$/\1/p'
}

check() {
    local compiler=$1 target=$2
    shift 2
    same "$compiler" "$(zti mangle --target "$target" "$@")" "$(mangled_by "$compiler" "$@")"
}

common=(void bool wchar_t char 'char signed' 'unsigned char' 'int short unsigned' signed unsigned
    'long int' 'int unsigned long' 'long signed int long' 'long unsigned long' float double
    'double long' char8_t char16_t char32_t 'decltype(nullptr)' __int128 '__int128 unsigned'
    __uint128_t 'const int' 'int volatile const' 'long const unsigned *' 'char *const *volatile'
    'void *__restrict' '_Complex float' 'long _Complex double const *' '__complex__ int')
check g++ x86_64 "${common[@]}" _Float16 __float128 __float80
check "$CLANGXX" x86_64 "${common[@]}" 'const _Float16 *' __fp16 __bf16 '_BitInt(24)' 'unsigned _BitInt(1) const'
check "$CLANGXX --target=aarch64-linux-gnu" aarch64-linux-gnu __bf16 __SVInt8_t __SVFloat64_t 'long double'
check "$CLANGXX --target=powerpc64le-linux-gnu -mfloat128" ppc64le-redhat-linux __float128 __ibm128 'long double'
for format in 64:-mlong-double-64 ieee:-mabi=ieeelongdouble ibm:-mabi=ibmlongdouble; do
    same "$format" "$(zti mangle --target powerpc64le-linux-gnu --long-double "${format%:*}" 'long double')" \
        "$(mangled_by "$CLANGXX --target=powerpc64le-linux-gnu ${format#*:}" 'long double')"
done
same "ieee on x86" "$(zti mangle --long-double ieee --target x86_64 'long double')" \
    "$(mangled_by "g++ -mlong-double-128" 'long double')"

echo '#include <typeinfo>
const void *p = &typeid(const int *const);' | g++ -xc++ -c - -o symbol.o
same "--symbol" "$(zti mangle --symbol 'const int *const')" "$(rtti_symbols symbol.o)"

mapfile -t symbols < <(nm -Dj "$(library libstdc++.so g++)" | sed -n 's/@.*//; /^_ZT[IS]/p')
same "libstdc++" "$(zti demangle "${symbols[@]}")" "$(c++filt "${symbols[@]}")"
# A name such as A::x has two manglings, of which GCC writes one and Clang the other.
cat >dependent.cc <<'END'
template <class T> struct Trait { static const int value = 1; };
template <int N, class... T> struct Box {};
template <class T, class... U> Box<Trait<T>::value, U..., U...> *f(T *, T **, T ***, T *, T **, T ***, T *, T **, T ***, U...) { return 0; }
void *use(int *p) { return f(p, &p, (int ***)0, p, &p, (int ***)0, p, &p, (int ***)0, p); }
END
g++ -c dependent.cc -o by-gcc.o; $CLANGXX -c dependent.cc -o by-clang.o
mapfile -t symbols < <(nm -j by-gcc.o by-clang.o | grep sr)
same "dependent names" "${#symbols[@]} $(zti demangle "${symbols[@]}")" "2 $(c++filt "${symbols[@]}")"
mapfile -t names < <(zti mangle "${common[@]}" half 'decimal64 const*')
same "bare names" "$(zti demangle "${names[@]}")" "$(c++filt -t "${names[@]}")"

expect 2 zti mangle int int64_t _Flaot16 long
says "'int64_t' is a typedef"; says "did you mean '_Float16'"
same "the good ones still come out" "$(cat out)" $'i\nl'
expect 2 zti demangle 'not mangled'
same "a version" "$(zti demangle _ZTIi@@V1)" "$(c++filt <<<_ZTIi@@V1)"
same "JSON" "$(zti mangle --json half | jq -r '.names[0].mangled')" "$(mangled_by "$CLANGXX" __fp16)"
