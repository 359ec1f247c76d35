#!/bin/bash
# Mach-O from Apple's own linker, and real libraries that it linked.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
# shellcheck source=abi-tests/macho.sh
. "$TESTS/macho.sh"
make_sdk
use_apples_linker

scenario_ld64_links_them() {
    for target in x86_64-apple-macos{10.9,13} arm64-apple-{macos13,ios11,ios17,ios15-simulator,ios14-macabi,tvos16} \
        arm64e-apple-{macos13,ios16} arm64_32-apple-watchos{4,9}; do
        check_links "$target"
    done
}

scenario_opcodes() {
    check_reading x86_64-apple-macos10.9 x86_64-linux-gnu
    check_reading arm64-apple-macos11 aarch64-linux-gnu
    check_reading arm64_32-apple-watchos5 arm-linux-gnueabi
}

scenario_chains() {
    check_reading x86_64-apple-macos13 x86_64-linux-gnu -Wl,-fixup_chains
    check_reading arm64-apple-macos13 aarch64-linux-gnu
    check_reading arm64_32-apple-watchos9 arm-linux-gnueabi -Wl,-fixup_chains
}

scenario_arm64e() {
    check_reading arm64e-apple-macos13 aarch64-linux-gnu
    check_reading arm64e-apple-ios14 aarch64-linux-gnu
    check_reading arm64e-apple-ios14 aarch64-linux-gnu -Wl,-no_fixup_chains
    same "threaded binds leave no rebases" "$("llvm-otool-$LLVM" -l library | awk '$1 == "rebase_size" { print $2 }')" 0
}

# A step of a 32-bit chain is too short for these vtables, so a page has several chains.
scenario_gaps_in_a_narrow_chain() {
    bases=$(seq -f 'virtual B<%g>' -s, 80)
    echo "template <int> struct B { int n; }; struct Wide : $bases { virtual void f(); }; void Wide::f() {}
          struct Wider : Wide { void f(); }; void Wider::f() {}" >wide.cc
    compile arm-linux-gnueabi wide.cc -o elf.o
    link_for arm64_32-apple-watchos9 -dynamiclib wide.cc -Wl,-fixup_chains -o wide.dylib
    [ "$(slots elf.o | grep -o '"offset",' | wc -l)" -ge 160 ]
    same vtables "$(slots wide.dylib)" "$(slots elf.o)"
    same type_info "$(shapes wide.dylib)" "$(shapes elf.o)"
    # The format may also make a link of a number. Start the first chain two words early, on an offset.
    starts=$(chain_starts wide.dylib)
    segment=$((starts + $(word_at wide.dylib $((starts + 8)))))
    first=$(word_at wide.dylib $((segment + 24)))
    number=$(($(word_at wide.dylib $((segment + 8))) + (first & 0x7fff) - 8))
    bias=$((((1 << 26) + $(word_at wide.dylib $((segment + 16)))) / 2))
    same "the nearest offset" "$(word_at wide.dylib $number)" 4
    put_word wide.dylib $((segment + 24)) $((first - 8))
    put_word wide.dylib $number $((2 << 26 | (bias + 4)))
    same "with a number in the chain" "$(slots wide.dylib)" "$(slots elf.o)"
}

scenario_planted_faults() {
    for target in x86_64-apple-macos11 arm64-apple-macos{11,13} arm64e-apple-macos13 arm64_32-apple-watchos9; do
        check_faults "$target"
    done
}

scenario_copies() {
    for release in 11 13; do
        check_copies x86_64-apple-macos$release split
        check_copies arm64-apple-macos$release same
    done
    check_copies arm64e-apple-macos13 same
}

scenario_link() {
    check_mending
}

scenario_real_libraries() {
    for file in macos-x86_64/lib/libLLVM.18.1.dylib:8125 macos-arm64/lib/libicui18n.78.3.dylib:458; do
        cp "$ZTI_CACHE/${file%:*}" whole
        "$STRIP" -x whole -o stripped
        addresses_by_fixups whole >expected
        same "$file: the oracle" "$(wc -l <expected)" "${file#*:}"
        same "$file" "$(addresses_by_zti whole)" "$(cat expected)"
        same "$file, stripped" "$(addresses_by_zti stripped)" "$(cat expected)"
        same "$file: nm" "$(zti nm whole | sort)" "$("$NM" whole | grep ' __ZTI' | sort)"
    done
}

scenario_a_runtime_that_only_re_exports() {
    runtime=$ZTI_CACHE/macos-arm64/lib/libc++.1.dylib
    same "re-exports" "$(zti nm "$runtime" | awk '$1 == "I" { print $2 }')" \
        "$("$NM" "$runtime" | awk '$1 == "I" && $2 ~ /^__ZTI/ { print $2 }')"
    same "definitions" "$(addresses_by_zti "$runtime")" "$(addresses_by_fixups "$runtime")"
    expect 1 zti verify "$runtime"; says 'its dependency /usr/lib/libc\+\+abi.dylib does'
    echo 'namespace std { class type_info; } const void *used[] = {&typeid(_Float16), &typeid(int)}; int main() {}' >use.cc
    compile arm64-apple-macos13 use.cc
    expect 0 zti fix --runtime "$runtime" -o rtti.o use.o
    same "what it lacks" "$(rtti_symbols -U rtti.o)" "$(family DF16_)"
    link_for arm64-apple-macos13 -nostdlib++ use.o rtti.o "$runtime" -Wl,-rpath,"${runtime%/*}" -o app
    expect 0 zti audit app; says 'not-judged'; says 'libc\+\+abi.dylib is part of'
}

scenario_a_re_export_is_still_on_offer() {
    echo 'struct Key { virtual void f(); }; void Key::f() {}' >key.cc
    echo 'namespace std { class type_info; } struct Key { virtual void f(); }; auto *p = &typeid(Key); int main() {}' >app.cc
    link_for arm64-apple-macos13 -dynamiclib key.cc -o libkey.dylib
    link_for arm64-apple-macos13 app.cc libkey.dylib -o app
    cp libkey.dylib old.dylib; printf '%s\n' __ZTI3Key __ZTV3Key >moved
    link_for arm64-apple-macos13 -dynamiclib key.cc -o libinner.dylib
    link_for arm64-apple-macos13 -dynamiclib libinner.dylib -Wl,-reexported_symbols_list,moved -o libkey.dylib
    zti nm --baseline libkey.dylib >new.json
    expect 0 zti audit app
    for new in libkey.dylib new.json; do expect 0 zti diff old.dylib $new; done
    link_for arm64-apple-macos13 -dynamiclib -xc /dev/null -o libinner.dylib
    expect 1 zti audit app; says 'typeinfo for Key'
}

run_scenarios "$@"
