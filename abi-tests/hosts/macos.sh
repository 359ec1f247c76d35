#!/bin/bash
# macos.sh ZIG LD64: builds zti as a Mac does, without libelf and with the demangler from binutils'
# source. First for this machine, where it can run; then for arm64 macOS, with zig's copy of the
# system's headers, Apple's linker, and stubs in place of Homebrew's libraries.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tools/toolchains.sh
. tools/toolchains.sh
libc=$1/lib/zig/libc ld64=$2 llvm=$(installed_llvm)
build=$PWD/build-macos
sdk=$build/sdk
mkdir -p "$build/binutils" "$sdk/usr/lib" "$build/brew/"{include,lib}
tar -C "$build/binutils" --strip-components=1 --wildcards -xf /usr/src/binutils/binutils-*.tar.xz \
    'binutils-*/include/*.h' 'binutils-*/libiberty/cp-demangle.[ch]'

# build FOLDER OPTION...
build() {
    cmake -S . -B "$build/$1" --log-level=WARNING -DBUILD_TESTING=OFF -DZTI_WERROR=ON \
        -DFETCHCONTENT_SOURCE_DIR_BINUTILS="$build/binutils" "${@:2}" >/dev/null
    cmake --build "$build/$1" --parallel "$(nproc)" >/dev/null
}

build here -DZTI_ELF=OFF -DZTI_FETCH_DEMANGLER=ON -DCMAKE_BUILD_TYPE=Debug
ZTI_BUILD=$build/here bash abi-tests/hosts/without-libelf.sh

# stub NAME SYMBOL...
stub() {
    printf -- '--- !tapi-tbd\ntbd-version: 4\ntargets: [arm64-macos]\ninstall-name: /usr/lib/lib%s.dylib\n' "$1"
    printf 'exports:\n  - targets: [arm64-macos]\n    symbols: [%s]\n...\n' "$(printf '_%s\n' "${@:2}" | paste -sd,)"
}
ln -sfn "$libc/include/any-macos-any" "$sdk/usr/include"
cp "$libc/darwin/libSystem.tbd" "$sdk/usr/lib"
stub iconv iconv iconv_open iconv_close >"$sdk/usr/lib/libiconv.tbd"
ln -sf /usr/include/{json-c,yaml.h} "$build/brew/include"
for library in json-c yaml; do
    mapfile -t symbols < <(nm -Dj --defined-only --without-symbol-versions "$(gcc -print-file-name=lib$library.so)")
    stub $library "${symbols[@]}" >"$build/brew/lib/lib$library.tbd"
done

build arm64 -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_OSX_SYSROOT="$sdk" -DCMAKE_OSX_DEPLOYMENT_TARGET=13.0 \
    -DCMAKE_C_COMPILER="clang-$llvm" -DCMAKE_C_COMPILER_TARGET=arm64-apple-macos \
    -DCMAKE_C_FLAGS="--ld-path=$ld64 -mlinker-version=956 -Wno-unused-command-line-argument" \
    -DCMAKE_FIND_ROOT_PATH="$build/brew;$sdk/usr" -DCMAKE_PREFIX_PATH=/ \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY

"llvm-objdump-$llvm" --macho --private-header "$build/arm64/zti" | grep -E 'ARM64.*EXECUTE'
for library in libzti.dylib libzti.a; do
    diff <("llvm-nm-$llvm" -gjU "$build/arm64/$library" | sed -n 's/^_//p' | sort) \
        <(nm -gj --defined-only build-test/libzti.a | grep '^zti_' | sort)
done
