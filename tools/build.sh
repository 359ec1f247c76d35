#!/bin/bash
# Installs what the build needs, builds build/zti, and has it write and verify the ABI's type_info.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
. tools/packages.sh

install_packages "$BUILD_PACKAGES"
cmake --preset release --log-level=WARNING >/dev/null
cmake --build --preset release --parallel "$(nproc)" >/dev/null

echo "+ build/zti emit --set abi -o build/abi.o && build/zti verify --exact build/abi.o"
build/zti emit --set abi -o build/abi.o
build/zti verify --exact build/abi.o
echo "To put zti on your PATH: sudo cmake --install build"
