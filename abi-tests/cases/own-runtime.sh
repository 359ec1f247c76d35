#!/bin/bash
# The recipe of docs/runtime.md: zti's objects in place of a runtime's own.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# replace ARCHIVE MEMBER SET COMPILER
replace() {
    local archive=$1 member=$2 set=$3 compiler=$4 type
    cp "$archive" runtime.a
    ar x runtime.a "$member"
    zti emit --set "$set" -o symbols.txt
    zti emit --set "$set" --strong -o fundamental.o
    objcopy --weaken-symbols=symbols.txt "$member" weak.o
    ld -r weak.o fundamental.o -o "$member"
    ar rs runtime.a "$member"
    expect 0 zti verify --set "$set" --exact runtime.a
    for type in int:i 'long double:e' _Float16:DF16_; do
        $compiler -O1 -DTYPE="${type%:*}" -c "$FIXTURES/catch.cc"
        gcc catch.o runtime.a -lgcc_s -o catch
        same "$member: only zti's are strong" "$(nm catch | grep -v DW.ref | grep -wFf symbols.txt | cut -d' ' -f2 | words)" "D R"
        ./catch "${type#*:}"
    done
}

scenario_libsupcxx() {
    replace "$(library libsupc++.a g++)" fundamental_type_info.o gcc g++
}

scenario_libcxxabi() {
    libcxxabi=$(library libc++abi.a "$CLANGXX")
    replace "$libcxxabi" "$(ar t "$libcxxabi" | grep private_typeinfo)" clang "$LIBCXX"
}

run_scenarios "$@"
