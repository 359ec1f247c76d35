#!/bin/bash
# foreign.sh TRIPLE DEBIAN-ARCHITECTURE: builds zti for another host and runs the unit tests
# there, under qemu. The libraries are unpacked beside the build; the system is left as it is.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tools/toolchains.sh
. tools/toolchains.sh
triple=$1 architecture=$2
build=$PWD/build-$architecture
root=$build/root
multiarch=${triple/i686/i386}

if [ ! -d "$root" ]; then
    mkdir -p "$build"/apt/lists/partial
    apt=(-qq -o Dir::State::Lists="$build/apt/lists" -o Dir::Cache="$build/apt" -o Dir::State::status=/dev/null
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" -o APT::Sandbox::User="$(id -un)")
    apt-get "${apt[@]}" update
    (cd "$build/apt" && apt-get "${apt[@]}" download libelf-dev libiberty-dev libjson-c-dev libyaml-dev check libsubunit-dev zlib1g-dev)
    for package in "$build"/apt/*.deb; do dpkg-deb -x "$package" "$root"; done
    find "$root" -name '*.so' -delete
fi

# The distribution's cross compiler is too old for zti's C, so Clang uses its libraries and linker.
libraries=$root/usr/lib/$multiarch
PKG_CONFIG_LIBDIR=$libraries/pkgconfig PKG_CONFIG_SYSROOT_DIR=$root cmake -S . -B "$build" --log-level=WARNING \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER="clang-$(installed_llvm)" -DCMAKE_C_COMPILER_TARGET="$triple" \
    -DCMAKE_OBJCOPY="$(command -v "$triple-objcopy")" -DZTI_WERROR=ON \
    -DCMAKE_PREFIX_PATH="$root/usr" -DCMAKE_C_STANDARD_LIBRARIES="$libraries/libz.a" >/dev/null
cmake --build "$build" --target unit zti_cli --parallel "$(nproc)" >/dev/null

run=(env LD_LIBRARY_PATH="/usr/$triple/lib" "qemu-$architecture" -L "/usr/$triple")
"${run[@]}" "$build/abi-tests/unit"
# The host's word size and byte order show in nothing that zti writes or reads.
for job in "emit --target mips64el-linux-gnuabi64 --set all -o -" "nm -l $(g++ -print-file-name=libstdc++.so)"; do
    read -ra words <<<"$job"
    cmp <("${run[@]}" "$build/zti" "${words[@]}") <(build-test/zti "${words[@]}")
done
