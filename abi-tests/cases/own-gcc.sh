#!/bin/bash
# The `gcc` set and the newest types, against the GCC that zti is built with. The cross compilers are older.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=abi-tests/targets.sh
. "$TESTS/targets.sh"

for target in x86_64-linux-gnu:-m64 i686-linux-gnu:-m32; do
    gxx=(g++ "${target#*:}" -std=c++23 -fPIC)
    target=${target%:*}
    "${gxx[@]}" -c "$FIXTURES/oracle.cc"
    usable_types "${gxx[@]}"
    "${gxx[@]}" -w -c types.cc
    check_layout "$target" oracle.o
    check_sizes "$target" types.o
    check_set "$target" gcc "$(type_codes --defined-only oracle.o) $(type_codes -u types.o)" ''
done

runtime=$(library libstdc++.so g++)
expect 1 zti verify --json "$runtime"
same "$runtime" "$(findings error)$(findings warning)" "$(SUFFIX=:missing family Dh)"
expect 0 zti verify --set gcc --exact "$runtime"
