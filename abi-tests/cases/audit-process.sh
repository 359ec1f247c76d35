#!/bin/bash
# Split identities and second runtimes: each fails when run, gets its finding, and is cured.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# side NAME COMPILER FLAGS...: libNAME.so, which throws and catches an Error *.
side() { $2 -shared -fPIC -DTYPE=Error -DTHROW="throw_$1" -DCATCH="catch_$1" "$FIXTURES/thrower.cc" "${@:3}" -o "lib$1.so"; }
cat >main.cc <<'END'
extern "C" void throw_a(), throw_b();
extern "C" bool catch_a(void (*)()), catch_b(void (*)());
int main() { return !(catch_a(throw_b) && catch_b(throw_a)); }
END
link() { $1 main.cc -L. -la -lb -Wl,-rpath,"\$ORIGIN" -o app; }
split() {
    expect 1 zti audit --json "${@:2}"
    same "$1" "$(findings error)" "_ZTI5Error:split-identity _ZTIP5Error:split-identity"
    says "liba.so"; says "libb.so"; says "$1"
}
quiet() { expect 0 zti audit --json "$@"; same "$*" "$(jq -c .findings out)" '[]'; }

echo '{ global: throw_*; catch_*; local: *; };' >narrow.map
side a "$LIBCXX"; side b "$LIBCXX"; link "$LIBCXX"
./app; quiet app
for how in -fvisibility=hidden:hides "-fvisibility=hidden -s:hides" -Wl,--version-script=narrow.map:hides \
    -Wl,-Bsymbolic:Bsymbolic -fvisibility=protected:protected; do
    read -ra flags <<<"${how%:*}"
    side b "$LIBCXX" "${flags[@]}"
    expect 1 ./app; split "${how#*:}" app
done
side b "$LIBCXX" -Wl,-Bsymbolic-functions; ./app; quiet app
# The loader merges the others into a -Bsymbolic library that comes first.
side a "$LIBCXX" -Wl,-Bsymbolic; ./app; quiet app
# libc++abi compares the addresses of the names, so exporting those is enough.
echo '{ local: _ZTI*; };' >names.map
side a "$LIBCXX" -Wl,--version-script=names.map; ./app; quiet app
echo 'A { *; };' >a.map; echo 'B { *; };' >b.map
side a "$LIBCXX" -Wl,--version-script=a.map; side b "$LIBCXX" -Wl,--version-script=b.map; link "$LIBCXX"
expect 1 ./app; split "different versions" app

$LIBCXX "$FIXTURES/host.cc" -o host
side a "$LIBCXX"; side b "$LIBCXX"
expect 1 ./host ./liba.so ./libb.so; split RTLD_LOCAL host --plugin liba.so --plugin libb.so
side b "$LIBCXX" -fvisibility=hidden; split "one shared library" host --plugin liba.so --plugin libb.so
sed 's/virtual ~Error() = default;/virtual ~Error();/' "$FIXTURES/thrower.cc" >keyed.cc
$LIBCXX -shared -fPIC -include keyed.cc -DTYPE=Error -DTHROW=t -DCATCH=c -xc++ - -o liberror.so <<<'Error::~Error() {}'
for name in a b; do
    $LIBCXX -shared -fPIC -DTYPE=Error -DTHROW=throw_$name -DCATCH=catch_$name keyed.cc -L. -lerror -Wl,-rpath,"$PWD" -o lib$name.so
done
./host ./liba.so ./libb.so; expect 0 zti audit --strict host --plugin liba.so --plugin libb.so

# A program's copy serves its plug-ins only if it is exported.
side a "$LIBCXX"; side b "$LIBCXX"
owner() { $LIBCXX "$FIXTURES/host.cc" -DTYPE=Error -DTHROW=t -DCATCH=c "$FIXTURES/thrower.cc" "$@" -o owner; }
owner; expect 1 ./owner ./liba.so ./libb.so
expect 1 zti audit owner --plugin liba.so --plugin libb.so; says -rdynamic
owner -rdynamic; ./owner ./liba.so ./libb.so; quiet owner --plugin liba.so --plugin libb.so

# libstdc++ compares strings.
side a g++; side b g++ -fvisibility=hidden; link g++; ./app; quiet app

# Namesakes that are different types, and the standard library's own helpers.
cat >private.cc <<'END'
#include <any>
#include <functional>
#include <memory>
#include <string>
#include <typeinfo>
namespace { struct Helper { virtual ~Helper() {} }; }
struct Opaque;
static const void *local() { struct Local {}; auto f = [] {}; return &typeid(f) + 1 == &typeid(Local) ? nullptr : &typeid(Local); }
__attribute__((used)) static const void *all[] = {&typeid(Helper), &typeid(Opaque *), local(), new auto(std::make_shared<int>()),
    new std::shared_ptr<int>(new int), new std::function<const void *()>(local), new std::any(std::string())};
END
side a "$LIBCXX" private.cc -s; side b "$LIBCXX" private.cc -fvisibility-inlines-hidden; link "$LIBCXX"
./app; expect 0 zti audit --strict app
side a "$LIBCXX" private.cc -DError=A; side b "$LIBCXX" private.cc -DError=A -DTYPE=int -w
expect 0 zti audit --strict --allow A host --plugin liba.so --plugin libb.so

# A class within an inline function is one type in every module.
echo 'inline auto make() { struct Local {}; return Local(); } using Made = decltype(make());' >local.h
for name in a b; do side $name "$LIBCXX" -fvisibility=hidden -include local.h -w -DTYPE=Made; done
link "$LIBCXX"; expect 1 ./app; expect 1 zti audit --strict app; says 'make\(\)::Local'

# Two runtimes each count the exceptions in flight for themselves.
cat >counter.cc <<'END'
#include <exception>
extern "C" __attribute__((visibility("default"))) int in_flight() { return std::uncaught_exceptions(); }
extern "C" __attribute__((visibility("default"))) void raise_it() { throw 1; }
END
cat >counted.cc <<'END'
#include <exception>
extern "C" int in_flight(), raise_it();
int seen;
struct Watch { ~Watch() { seen = in_flight(); } };
int main() { try { Watch watch; throw 1; } catch (int) {} return seen != 1; }
END
counter() { $1 -std=c++17 -shared -fPIC counter.cc "${@:2}" -o libcounter.so; }
for compiler in g++ "$LIBCXX"; do
    counter "$compiler" -static-libstdc++ -Wl,--exclude-libs,ALL -s
    $compiler counted.cc -L. -lcounter -Wl,-rpath,"$PWD" -o counted
    expect 1 ./counted
    expect 1 zti audit --strict counted; says two-runtimes; says "without -static-libstdc"
    [ "$compiler" = g++ ] || { says "libcounter.so has a private runtime"; says 'typeinfo for int$'; }
    counter "$compiler"; ./counted; quiet counted
done
cat >message.cc <<'END'
#include <exception>
extern "C" void keep() { try { throw 1; } catch (int) { std::rethrow_exception(std::current_exception()); } }
END
g++ -shared -fPIC message.cc -o libmessage.so
echo 'extern "C" void keep(); int main() { try { keep(); } catch (int) { return 0; } return 1; }' >mixed.cc
$LIBCXX mixed.cc -L. -lmessage -Wl,-rpath,"$PWD" -o mixed
fails ./mixed
expect 1 zti audit mixed; says 'libc\+\+abi in .*libstdc\+\+ in|libstdc\+\+ in .*libc\+\+abi in'; says "same -stdlib"
$LIBCXX -shared -fPIC message.cc -o libmessage.so; ./mixed; quiet mixed

# Programs that are named together stay apart, each with its own libraries.
counter g++; g++ counted.cc -L. -lcounter -Wl,-rpath,"$PWD" -o counted
quiet mixed counted libmessage.so libcounter.so
