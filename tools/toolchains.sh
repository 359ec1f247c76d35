# Which compilers the tests use. Read by the set-up scripts and by the tests themselves.
# shellcheck shell=bash disable=SC2034

# One of each kind: REL, RELA, big-endian and 32-bit.
QUICK_CROSS_TARGETS="aarch64-linux-gnu arm-linux-gnueabihf s390x-linux-gnu"
ALL_CROSS_TARGETS="$QUICK_CROSS_TARGETS alpha-linux-gnu arc-linux-gnu arm-linux-gnueabi
    hppa-linux-gnu i686-linux-gnu m68k-linux-gnu mips-linux-gnu mipsel-linux-gnu
    mips64-linux-gnuabi64 mips64el-linux-gnuabi64 powerpc-linux-gnu powerpc64-linux-gnu
    powerpc64le-linux-gnu riscv64-linux-gnu sh4-linux-gnu sparc64-linux-gnu x86_64-linux-gnux32"
# qemu-user cannot run these three's programs.
NOT_RUNNABLE="arc-linux-gnu sh4-linux-gnu x86_64-linux-gnux32"
# Only their runtimes are read.
OTHER_RUNTIMES="amd64 mipsr6 mipsr6el mips64r6 mips64r6el"

# Where the tools and files of the full tests are kept, that Debian does not have.
ZTI_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/zti

# That of the distribution's own GCC, and so of its cross compilers. The default one may be newer.
gcc_version() { /usr/bin/gcc -dumpversion | cut -d. -f1; }

# cross_gxx TRIPLE
cross_gxx() { echo "$1-g++-$(gcc_version)"; }

# The version of the newest Clang that is installed, unless ZTI_LLVM names another.
installed_llvm() {
    echo "${ZTI_LLVM:-$(printf '%s\n' /usr/bin/clang-[0-9]* | sed 's/.*-//' | sort -n | tail -n 1)}"
}
