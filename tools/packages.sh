# The Debian and Ubuntu packages that zti needs, and how to install them. Read by the scripts here.
# shellcheck shell=bash disable=SC2034
# shellcheck source=tools/toolchains.sh
. "$(dirname "${BASH_SOURCE[0]}")/toolchains.sh"

# Beside GCC 16 and CMake 4.4, which the distribution may be too old to have.
BUILD_PACKAGES="make binutils libc6-dev libelf-dev libiberty-dev libjson-c-dev libyaml-dev"
TEST_PACKAGES="g++ check pkg-config elfutils mold qemu-user jq graphviz libxml2-utils zsh man-db
    meson dpkg-dev file bsdutils ninja-build musl-tools"
# For abi-tests/cases/full.
FULL_TEST_PACKAGES="locales lld-14 gfortran
    python3-apt emscripten valgrind gcc-arm-none-eabi libstdc++-arm-none-eabi-newlib libnewlib-arm-none-eabi
    g++-mingw-w64-x86-64-win32 g++-mingw-w64-i686-win32 wine wine64"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

refresh_package_lists() {
    [ "${lists_are_fresh:-}" ] || as_root apt-get update -qq
    lists_are_fresh=1
}

# install_packages NAMES: says which are missing, and installs those.
install_packages() {
    local name missing=()
    if ! command -v apt-get >/dev/null; then
        echo "This script is for Debian and Ubuntu. Elsewhere, install the likes of: $1" >&2
        exit 2
    fi
    for name in $1; do
        dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$name")
    done
    [ ${#missing[@]} != 0 ] || return 0
    echo "Installing: ${missing[*]}"
    refresh_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_package FOLDER ARGUMENT...: installs from conda-forge into that folder of the cache, once.
conda_package() {
    [ ! -e "$ZTI_CACHE/$1/.complete" ] || return 0
    echo "Installing from conda-forge: ${*:2}"
    rm -rf "${ZTI_CACHE:?}/$1"
    CONDA_OVERRIDE_OSX=14.0 micromamba create --quiet --yes --prefix "$ZTI_CACHE/$1" \
        --override-channels --channel conda-forge "${@:2}"
    touch "$ZTI_CACHE/$1/.complete"
}

# source_package NAME: unpacks the distribution's source into the cache, once. apt is given lists of
# its own, since the system's seldom include sources.
source_package() (
    [ ! -e "$ZTI_CACHE/sources/$1" ] || exit 0
    echo "Fetching the source of $1"
    mkdir -p "$ZTI_CACHE"/sources/apt/{parts,lists/partial} && cd "$ZTI_CACHE/sources/apt" || exit
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' |
        grep -E '/(debian|ubuntu)[^ /]*/ ' | sort -u >sources.list
    own=(-qq -o Dir::Etc::sourcelist="$PWD/sources.list" -o Dir::Etc::sourceparts="$PWD/parts"
        -o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
    apt-get "${own[@]}" update && apt-get "${own[@]}" source --download-only "$1" >/dev/null &&
        dpkg-source --no-check --no-copy -x "$1"_*.dsc "../$1" >/dev/null
)

# Sets ZTI_LLVM to the newest Clang that the distribution has, unless it is set already.
choose_llvm() {
    [ ! "${ZTI_LLVM:-}" ] || return 0
    refresh_package_lists
    ZTI_LLVM=$(apt-cache pkgnames clang- | sed -n 's/^clang-\([0-9]*\)$/\1/p' | sort -n | tail -n 1)
    export ZTI_LLVM
}

# install_test_packages CROSS-TARGETS
install_test_packages() {
    local target packages
    install_packages "$BUILD_PACKAGES $TEST_PACKAGES"
    choose_llvm
    packages="clang-$ZTI_LLVM lld-$ZTI_LLVM llvm-$ZTI_LLVM libc++-$ZTI_LLVM-dev libc++abi-$ZTI_LLVM-dev"
    for target in $1; do
        packages+=" g++-$(gcc_version)-${target//_/-}"
    done
    command -v ld.gold >/dev/null || packages+=" binutils-gold"
    install_packages "$packages"
}
