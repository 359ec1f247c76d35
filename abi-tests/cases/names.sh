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

scenario_spellings() {
    check g++ x86_64 "${common[@]}" _Float16 __float128 __float80
    check "$CLANGXX" x86_64 "${common[@]}" 'const _Float16 *' __fp16 __bf16 '_BitInt(24)' 'unsigned _BitInt(1) const'
    check "$CLANGXX --target=aarch64-linux-gnu" aarch64-linux-gnu __bf16 __SVInt8_t __SVFloat64_t 'long double'
    check "$CLANGXX --target=powerpc64le-linux-gnu -mfloat128" ppc64le-redhat-linux __float128 __ibm128 'long double'
}

scenario_long_double() {
    for format in 64:-mlong-double-64 ieee:-mabi=ieeelongdouble ibm:-mabi=ibmlongdouble; do
        same "$format" "$(zti mangle --target powerpc64le-linux-gnu --long-double "${format%:*}" 'long double')" \
            "$(mangled_by "$CLANGXX --target=powerpc64le-linux-gnu ${format#*:}" 'long double')"
    done
    same "ieee on x86" "$(zti mangle --long-double ieee --target x86_64 'long double')" \
        "$(mangled_by "g++ -mlong-double-128" 'long double')"
}

scenario_symbol() {
    echo '#include <typeinfo>
    const void *p = &typeid(const int *const);' | g++ -xc++ -c - -o symbol.o
    same "--symbol" "$(zti mangle --symbol 'const int *const')" "$(rtti_symbols symbol.o)"
}

scenario_demangling() {
    mapfile -t symbols < <(nm -Dj "$(library libstdc++.so g++)" | sed -n 's/@.*//; /^_ZT[IS]/p')
    same "libstdc++" "$(zti demangle "${symbols[@]}")" "$(c++filt "${symbols[@]}")"
    mapfile -t names < <(zti mangle "${common[@]}" half 'decimal64 const*')
    same "bare names" "$(zti demangle "${names[@]}")" "$(c++filt -t "${names[@]}")"
}

scenario_dependent_names() {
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
}

scenario_command_line() {
    expect 2 zti mangle int int64_t _Flaot16 long
    says "'int64_t' is a typedef"; says "did you mean '_Float16'"
    same "the good ones still come out" "$(cat out)" $'i\nl'
    expect 2 zti demangle 'not mangled'
    same "a version" "$(zti demangle _ZTIi@@V1)" "$(c++filt <<<_ZTIi@@V1)"
    same "JSON" "$(zti mangle --json half | jq -r '.names[0].mangled')" "$(mangled_by "$CLANGXX" __fp16)"
}

# Ranges and packs make the longest names, with most of the grammar's expressions.
scenario_long_names() {
    cat >long.cc <<'END'
#include <functional>
#include <variant>
template <class... T> auto add(T... t) -> decltype((t + ...) + sizeof...(T) + sizeof(new int{1})) { return 0; }
std::function<int()> f(std::variant<int, long> v) { return std::bind([=](int) { return std::visit([](auto x) { return (int)add(x, x); }, v); }, 1); }
END
    g++ -std=c++17 -c long.cc
    nm -j long.o | grep ^_Z >mangled; c++filt <mangled >spelled
    mapfile -t symbols < <(paste mangled spelled | awk -F '\t' '$1 != $2 { print $1 }')
    same "names" "$(zti demangle "${symbols[@]}")" "$(c++filt "${symbols[@]}")"
}

# In an object, the compiler itself gives a private type a local symbol.
scenario_private_types() {
    local compiler
    cat >private.cc <<'END'
#include <typeinfo>
template <class T> struct Box {};
enum Enum { ONE = 1 }; template <Enum> struct Value {}; template <int *> struct At {};
namespace { struct Anonymous {}; }
namespace URL { struct Parser {}; static const void *f() { struct L {}; return &typeid(Box<L>); } }
namespace XYZ { struct main {}; struct ZL3Zoo {}; }
static int variable; int shared;
static const void *g() { struct L {}; return &typeid(L *); }
inline const void *h() { struct L {}; auto lambda = [] {}; return shared ? &typeid(L) : &typeid(lambda); }
const void *all[] = {&typeid(Box<Anonymous>), &typeid(URL::Parser), &typeid(XYZ::main), &typeid(XYZ::ZL3Zoo),
    &typeid(Value<ONE>), &typeid(At<&variable>), &typeid(At<&shared>), &typeid(void (*)(Anonymous)), URL::f(), g(), h()};
int main() { struct L {}; all[0] = &typeid(L); }
END
    for compiler in g++ "$CLANGXX"; do
        $compiler -w -c private.cc; zti nm --json private.o >out
        same "$compiler" "$(jq -r '.typeinfos[] | select(.private).symbol' out | words)" \
            "$(nm private.o | awk '$2 ~ /^[dr]$/ && $3 ~ /^_ZTI/ { print $3 }' | words)"
    done
}

run_scenarios "$@"
