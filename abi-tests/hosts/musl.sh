#!/bin/bash
# Builds zti against musl, and runs the unit tests there. The other libraries are Debian's static
# ones, with the few glibc calls that they make supplied by glibc-calls.c.
set -euo pipefail
cd "$(dirname "$0")/../.."
export REALGCC=gcc # and not the distribution's, which may be older
build=$PWD/build-musl
root=$build/root
mkdir -p "$root/include" "$root/lib/pkgconfig"
ln -sf /usr/include/{gelf.h,libelf.h,json-c,yaml.h,libiberty,check.h,check_stdint.h} "$root/include"
for library in elf json-c yaml iberty check_pic subunit z; do
    ln -sf "$(gcc -print-file-name=lib$library.a)" "$root/lib"
done
printf 'Name: check\nDescription: Check\nVersion: 0\nLibs: -L%s -lcheck_pic -lsubunit\n' "$root/lib" \
    >"$root/lib/pkgconfig/check.pc"
musl-gcc -D_GNU_SOURCE -c abi-tests/hosts/glibc-calls.c -o "$root/lib/glibc-calls.o"

PKG_CONFIG_LIBDIR=$root/lib/pkgconfig cmake -S . -B "$build" --log-level=WARNING -DZTI_WERROR=ON \
    -DCMAKE_C_COMPILER=musl-gcc -DCMAKE_PREFIX_PATH="$root" -DCMAKE_EXE_LINKER_FLAGS=-static \
    -DCMAKE_C_STANDARD_LIBRARIES="$root/lib/glibc-calls.o $root/lib/libz.a" >/dev/null
cmake --build "$build" --target unit zti_cli --parallel "$(nproc)" >/dev/null
"$build/abi-tests/unit"

runtime=$(g++ -print-file-name=libstdc++.so)
cmp <("$build/zti" nm -lC "$runtime") <(build-test/zti nm -lC "$runtime")
"$build/zti" emit --set abi -o - | "$build/zti" verify - | grep linux-musl
