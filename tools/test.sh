#!/bin/bash
# test.sh [--all]: installs what the tests need, builds, and runs them.
# By default they cover three foreign targets; --all installs and tests all twenty.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
. tools/packages.sh

case ${1:-} in
"")
    all=OFF
    install_test_packages "$QUICK_CROSS_TARGETS"
    ;;
--all)
    all=ON
    install_test_packages "$ALL_CROSS_TARGETS"
    install_packages "$FULL_TEST_PACKAGES"
    conda_package zig zig=0.15.2
    conda_package ld64 ld64_osx-64=956.6
    conda_package macos-arm64 --platform osx-arm64 --no-deps icu=78.3 libcxx=22.1.0
    conda_package macos-x86_64 --platform osx-64 --no-deps libllvm18=18.1.3
    source_package tinyxml
    source_package tinyxml2
    # shellcheck disable=SC2086
    install_packages "$(printf 'libstdc++6-%s-cross ' $OTHER_RUNTIMES)"
    ;;
*)
    echo "usage: $0 [--all]" >&2
    exit 2
    ;;
esac

cmake --preset test --log-level=WARNING -DZTI_TEST_ALL=$all >/dev/null
cmake --build --preset test --parallel "$(nproc)" >/dev/null
ctest --preset test --parallel "$(nproc)"
