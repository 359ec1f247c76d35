#!/bin/bash
# The installed runtimes: what nm says is missing, and the faults that can be shown.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

missing_by_nm() {
    without "$(family v Dn b w c a h s t i j l m x y f d Du Ds Di Df Dd De Dh)" "$(rtti_symbols --defined-only "$@")" |
        sed -E 's/( |$)/:missing\1/g; s/^:missing$//'
}

# The decimal pointers whose bytes, from the target's GCC, are not those of pointers to double.
stray_bits() {
    $(cross_gxx "$1") -fPIC -c "$FIXTURES/oracle.cc"
    records oracle.o | awk '{ bytes[$1] = $3 } END {
        for (name in bytes) if (name ~ /^_ZTIPK?D[def]$/ && bytes[name] != bytes[name ~ /K/ ? "_ZTIPKd" : "_ZTIPd"])
            print name ":flags" }' | words
}

scenario_libstdcxx() {
    libstdcxx=$(library libstdc++.so g++)
    expect 1 zti verify --json "$libstdcxx"; same "libstdc++" "$(findings error)" "$(SUFFIX=:missing family Dh)"
    expect 1 zti verify --json --cxx g++; same "--cxx" "$(jq -r '.files[0].file' out)" "$libstdcxx"
    expect 1 zti verify --cxx 'g++ -static-libstdc++'; says 'libstdc\+\+\.a'
}

scenario_libcxxabi() {
    libcxxabi=$(library libc++abi.so "$CLANGXX")
    expect 1 zti verify --json "$libcxxabi"; same "libc++abi" "$(findings error)" "$(SUFFIX=:missing family Df Dd De)"
    [[ $(findings note) == *_ZTIDF16_:missing* ]] || fail "no note on _Float16"
    expect 1 zti verify --json --cxx "$LIBCXX"; same "libc++" "$(findings error)" "$(SUFFIX=:missing family Df Dd De)"
}

scenario_libcxx_leaves_it_to_libcxxabi() {
    expect 1 zti verify --json "$(library libc++.so.1 "$CLANGXX")"
    same "libc++.so.1" "$(findings error)" :no-runtime; says 'dependency.*libc\+\+abi\.so\.1'
    zti emit --types half -o half.o
    expect 1 zti verify --json --with half.o "$(library libc++.so.1 "$CLANGXX")"
    same "with a support object" "$(findings error)" :no-runtime
}

scenario_the_runtimes_vtables_decide() {
    zti emit --target x86_64-fuchsia --types half -o relative.o
    expect 1 zti verify --json --with relative.o "$(library libstdc++.so g++)"
    same "the runtime's vtables decide" "$(findings error)" "$(SUFFIX=:vptr family Dh)"
    expect 1 zti verify --target x86_64-linux-gnu --types half relative.o; says Fuchsia
}

scenario_stripped_static_program() {
    g++ -s -static-libstdc++ -DTYPE=int "$FIXTURES/catch.cc" -o stripped
    expect 2 zti verify stripped; says "no symbol table"
}

scenario_compiler_without_a_runtime() {
    expect 2 zti verify --cxx gcc; says "no C\+\+ runtime"
    expect 2 zti verify --cxx no-such-compiler; says no-such-compiler
    expect 2 zti verify --cxx 'g++ --no-such-flag'; says no-such-flag
    expect 2 zti verify --cxx 'g++ -c'; says "no link command"
}

scenario_cross_runtimes() {
    runtimes=()
    for target in $CROSS; do
        runtimes+=("/usr/$target/lib/libstdc++.so.6" "$(library libsupc++.a "$(cross_gxx "$target")")")
    done
    [ ! "${ZTI_TEST_ALL:-}" ] || runtimes+=(/usr/{x86_64-linux-gnu,mipsisa32r6{,el}-linux-gnu,mipsisa64r6{,el}-linux-gnuabi64}/lib/libstdc++.so.6)
    for runtime in "${runtimes[@]}"; do
        dynamic=()
        [[ $runtime == *.a ]] || dynamic=(-D)
        errors=$(missing_by_nm "${dynamic[@]}" "$runtime" 2>/dev/null)
        case $runtime in *s390x*.so.6 | *powerpc64-*.so.6) errors+=" _ZTIPKe:flags" ;; esac
        expect $((${#errors} != 0)) zti verify --json "$runtime"
        same "$runtime" "$(findings error)" "$(sorted "$errors")"
        target=$(jq -r '.files[0].target' out | sed 's/isa32r6//; s/isa64r6/64/')
        same "$runtime" "$(findings warning)" "$(stray_bits "$target")"
    done
}

scenario_s390x_fault_is_real_and_mended() {
    gxx=$(cross_gxx s390x-linux-gnu)
    $gxx -mlong-double-64 -DTYPE='long double' -c "$FIXTURES/catch.cc"
    $gxx catch.o -o catch; expect 1 run_on s390x-linux-gnu ./catch e; says '!catches<TYPE \*>\(constant\)'
    expect 1 zti verify --set core --cxx "$gxx"
    read -ra cure < <(tail -n 1 out)
    "${cure[@]}"
    $gxx catch.o rtti.o -o catch; run_on s390x-linux-gnu ./catch e
}

scenario_long_double_by_compiler_flags() {
    expect 1 zti verify --set core --json --cxx "$(cross_gxx s390x-linux-gnu) -mlong-double-64"
    [[ $(findings note) == *_ZTIg:extra* ]] || fail "the compiler's flags did not choose long double"
}

# Its code goes by --target, then by the file's evidence, then by assumption.
scenario_long_double_on_powerpc() {
    $CLANGXX --target=powerpc64le-linux-musl -fPIC -c "$FIXTURES/runtime.cc" -o musl.o
    expect 1 zti verify --set core musl.o; says "assumed to be glibc's"
    expect 0 zti verify --set core --target powerpc64le-linux-musl musl.o
    "$LLD" -shared musl.o -soname libc.so -o libc.so; "$LLD" -shared musl.o libc.so -o musl.so
    expect 0 zti verify --set core musl.so
    printf '.section .gnu.attributes,"",@0x6ffffff5\n.ascii "A\\17\\0\\0\\0gnu\\0\\1\\7\\0\\0\\0\\4\\11"\n' |
        $CLANG --target=powerpc64le-linux-gnu -xassembler -c - -o narrow.o
    ar rc narrow.a musl.o narrow.o; expect 0 zti verify --set core narrow.a
}

scenario_long_double_on_android() {
    $CLANGXX --target=x86_64-linux-android -fPIC -c "$FIXTURES/runtime.cc" -o android.o
    printf '.section .note.android.ident,"a",@note\n.long 8,4,1\n.asciz "Android"\n.long 21\n' | as -o note.o
    "$LLD" -shared android.o note.o -o android.so; expect 0 zti verify --set core android.so
}

run_scenarios "$@"
