#!/bin/bash
# Each cause of an undefined typeinfo: it fails, gets its finding, and works after the cure.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

diagnosed() {
    expect 1 zti audit --json "${@:2}"
    same "${*:2}" "$(findings error)" "$(sorted "$1")"
    jq -r '.findings[] | .message, .cure' out >err
}
cured() {
    c++ "$@" -Wl,-rpath,"$PWD" -o app; ./app
    expect 0 zti audit --json "$@"; same "$*" "$(findings warning)" ""
    expect 0 zti audit --strict app
}
broken() { fails c++ "$@"; says 'undefined.*(typeinfo|_ZTI)'; }

cat >shape.h <<'END'
namespace geo { struct API Shape { virtual void key(); __attribute__((visibility("default"))) void other() const; }; }
END
cat >shape.cc <<'END'
#include "shape.h"
void geo::Shape::other() const {}
#ifndef NO_KEY
void geo::Shape::key() {}
#endif
END
cat >main.cc <<'END'
#include "shape.h"
#include <typeinfo>
int main() { return !typeid(geo::Shape).name(); }
END
shape=_ZTIN3geo5ShapeE
build() { c++ -DAPI= -fPIC "$@"; }
build -c main.cc

$CLANGXX -DTYPE=__fp16 -c "$FIXTURES/thrower.cc" -o half.o; build -c shape.cc
broken main.o shape.o half.o
diagnosed "_ZTIPDh:runtime-gap" main.o shape.o half.o; says 'libstdc\+\+'
read -ra cure < <(jq -r '.findings[0].command' out)
"${cure[@]}"; same "only the gap" "$(rtti_symbols rtti.o)" "$(family Dh)"
cured main.o shape.o half.o rtti.o
expect 0 zti audit --allow half main.o shape.o half.o
expect 1 zti audit --junit main.o shape.o half.o; xmllint --noout out

fails gcc main.o shape.o; says "vtable for __cxxabiv1"
diagnosed _ZTVN10__cxxabiv117__class_type_infoE:no-runtime --cxx gcc main.o shape.o; says -lstdc
gcc main.o shape.o -lstdc++; expect 0 zti audit --cxx 'gcc -lstdc++' main.o shape.o
gcc -shared shape.o -o bare.so; diagnosed _ZTVN10__cxxabiv117__class_type_infoE:no-runtime bare.so

# A linker does not take the runtime from a library that happens to need it.
build -shared shape.cc -o needs-runtime.so
echo '#include <typeinfo>
int main() { return !typeid(int).name(); }' | c++ -xc++ -c - -o int.o
fails gcc int.o needs-runtime.so; diagnosed _ZTIi:no-runtime --cxx gcc int.o needs-runtime.so
cured int.o needs-runtime.so

build -fno-rtti -c shape.cc; ar rc libshape.a shape.o; build -shared -s shape.o -o libshape.so
for input in shape.o libshape.a libshape.so; do
    broken main.o $input; diagnosed $shape:no-rtti main.o $input; says "$input.* with -frtti"
done
build -frtti -shared shape.cc -o libshape.so; cured main.o libshape.so

build -DNO_KEY -c shape.cc
broken main.o shape.o; diagnosed $shape:no-key-function main.o shape.o; says "first virtual function"
build -c shape.cc; cured main.o shape.o
echo '#include "shape.h"
geo::Shape *make() { return new geo::Shape; }' | build -xc++ -c - -o maker.o
broken main.o maker.o; diagnosed $shape:no-key-function main.o maker.o
cured main.o maker.o shape.o

echo '{ local: _ZTI*; };' >hide.map
for how in -fvisibility=hidden "-fvisibility=hidden -s" -Wl,--version-script=hide.map; do
    # shellcheck disable=SC2086
    build -shared $how shape.cc -o libshape.so
    broken main.o libshape.so; diagnosed $shape:not-exported main.o libshape.so; says 'visibility\("default"\)'
done
c++ -DAPI='__attribute__((visibility("default")))' -fPIC -shared -fvisibility=hidden shape.cc -o libshape.so
cured main.o libshape.so

$CLANGXX -DAPI='__attribute__((visibility("hidden")))' -c main.cc -o hidden-use.o
fails c++ hidden-use.o libshape.so; diagnosed $shape:not-exported hidden-use.o libshape.so; says "declared hidden"

versioned() {
    echo "$1 { *; };" >version.map
    c++ -shared "${2:-shape.o}" -Wl,--version-script=version.map,-soname,libshape.so -o libshape.so
}
objcopy --redefine-sym "$shape=$shape@OLD" shape.o retired.o
versioned OLD retired.o
broken main.o libshape.so; diagnosed $shape:version main.o libshape.so; says 'name@@VERSION'
versioned OLD; cured main.o libshape.so
versioned NEW
fails ./app; says "OLD' not found"; diagnosed $shape:version app; says "link again"
cured main.o libshape.so

echo 'OTHER { _ZN*; };' >version.map
c++ -shared shape.o -Wl,--version-script=version.map,-soname,libshape.so -o libshape.so
fails ./app; says "NEW' not found"; diagnosed $shape:version app
cured main.o libshape.so

# A class needs no runtime to be explained, and a library's host may provide what it lacks.
$CLANGXX --target=aarch64-linux-gnu -DAPI= -c main.cc -o foreign-main.o
$CLANGXX --target=aarch64-linux-gnu -DAPI= -fno-rtti -c shape.cc -o foreign-shape.o
diagnosed $shape:no-rtti foreign-main.o foreign-shape.o
build -shared maker.o main.o -o plugin.so
expect 0 zti audit plugin.so; says "may provide it"
echo "some notes" >notes; expect 2 zti audit notes

# A library that depends on no runtime is judged against the compiler's.
echo 'extern const char _ZTIDh[]; const void *half = _ZTIDh;' | gcc -shared -fPIC -xc - -o optional.so
echo 'int main() {}' >empty.cc
fails c++ empty.cc -Wl,--no-as-needed optional.so; diagnosed _ZTIDh:runtime-gap optional.so
$LIBCXX empty.cc -Wl,--no-as-needed optional.so; CXX=$LIBCXX expect 0 zti audit --strict optional.so

# Where the evidence runs out, it says so.
broken main.o; diagnosed $shape:undefined main.o; says "cannot tell"
build -shared -s -fno-rtti -fvisibility=hidden shape.cc -o opaque.so
broken main.o opaque.so; diagnosed $shape:undefined main.o opaque.so; says "cannot tell"
cured main.o shape.o
c++ -shared -xc /dev/null -xnone -Wl,--no-as-needed libshape.so -Wl,-rpath,"$PWD" -o libouter.so
broken main.o libouter.so; diagnosed $shape:undefined main.o libouter.so; says "link against .*libshape.so"
cured main.o libouter.so libshape.so

echo '#include <new>
#include <system_error>
#include <typeinfo>
int main() { return !typeid(std::system_error).name(); }' | $LIBCXX -xc++ -c - -o other-library.o
broken other-library.o; diagnosed _ZTINSt3__112system_errorE:runtime-gap other-library.o
expect 0 zti audit --cxx "$LIBCXX" other-library.o

# A member that the link does not take breaks nothing, and neither does a weak reference.
echo 'extern char _ZTI4Weak[] __attribute__((weak)); int main(void) { return _ZTI4Weak != 0; }' | gcc -xc -c - -o plain.o
ar rc libmixed.a main.o
cured plain.o libmixed.a
diagnosed $shape:undefined libmixed.a
expect 2 zti audit absent.o main.o; says absent.o; says 'geo::Shape'
