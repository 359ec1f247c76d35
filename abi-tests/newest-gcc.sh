#!/bin/bash
# newest-gcc.sh PREFIX: the `gcc` set and the newest types, against the GCC in a conda prefix.
prefix=$(realpath "$1")
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=abi-tests/targets.sh
. "$TESTS/targets.sh"

for target in x86_64-linux-gnu:-m64 i686-linux-gnu:-m32; do
    gxx=("$prefix/bin/x86_64-conda-linux-gnu-g++" "${target#*:}" -std=c++20 -fPIC)
    target=${target%:*}
    "${gxx[@]}" -c "$FIXTURES/oracle.cc"
    usable_types "${gxx[@]}"
    "${gxx[@]}" -w -c types.cc
    check_layout "$target" oracle.o
    check_sizes "$target" types.o
    check_set "$target" gcc "$(type_codes --defined-only oracle.o) $(type_codes -u types.o)" ''
done

runtime=$prefix/lib/libstdc++.so.6
expect 1 zti verify --json "$runtime"
same "$runtime" "$(findings error)$(findings warning)" "$(SUFFIX=:missing family Dh)"
expect 0 zti verify --set gcc --exact "$runtime"
echo "GCC $("${gxx[0]}" -dumpversion) agrees"
