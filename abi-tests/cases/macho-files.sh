#!/bin/bash
# What surrounds a Mach-O image: universal files, stubs, dyld's search, and the limits of each.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=abi-tests/macho.sh
. "$TESTS/macho.sh"
make_sdk

ARM=arm64-apple-macos13 INTEL=x86_64-apple-macos11
TYPEID='namespace std { class type_info; }'
KEY='struct Key { virtual void f(); };'

# universal OUTPUT ARGUMENT...: runs the driver for each processor, and joins the results.
universal() {
    link_for $ARM "${@:2}" -o arm.slice; link_for $INTEL "${@:2}" -o intel.slice
    "$LIPO" -create intel.slice arm.slice -output "$1"
}

# A library with Key in it, and a program that needs its type_info.
key_sources() {
    echo "$KEY void Key::f() {}" >key.cc
    echo "$TYPEID $KEY const void *used = &typeid(Key); int main() {}" >app.cc
}

scenario_every_slice_is_read_and_named() {
    zti emit --target $ARM --set abi -o arm.a; zti emit --target $INTEL --set core -o intel.a
    "$LIPO" -create arm.a intel.a -output both.a
    "$LIPO" -create -fat64 arm.a -output one.a
    expect 0 zti nm both.a; says 'for architecture arm64'; says 'for architecture x86_64'
    same slices "$(zti nm --json both.a | jq -r '.typeinfos[].arch' | words)" "arm64 x86_64"
    same "one slice" "$(zti nm --arch arm64 both.a)" "$(zti nm arm.a)"
    same "wide offsets" "$(zti nm -j one.a)" "$(zti nm -j arm.a)"
    expect 1 zti verify --json both.a
    same verdicts "$(jq -r '.files[] | "\(.target):\(.passed)"' out | words)" "arm64-apple-macos13.0:true x86_64-apple-macos11.0:false"
    same "at fault" "$(jq -r '.findings[] | select(.severity == "error") | .arch' out | words)" x86_64
    expect 0 zti verify --arch arm64 both.a
    expect 0 zti verify --target $ARM both.a
    expect 0 zti diff --arch arm64 both.a arm.a
    expect 2 zti nm --arch arm64e both.a; says 'both.a: has nothing for arm64e, only for (x86_64|arm64), '
    expect 2 zti nm --arch x86_64 arm.a; says 'only for arm64'
    expect 2 zti nm --arch sparc both.a; says 'unknown architecture'
    expect 2 zti verify - <both.a; says 'pick one with --arch'
}

scenario_a_slice_that_cannot_be_read_is_no_pass() {
    zti emit --target $INTEL --set abi -o new.o
    "$CLANG" --target=i386-apple-macos10.9 -xc -c /dev/null -o old.o
    "$LIPO" -create old.o new.o -output both.o
    for job in nm verify audit; do expect 2 zti $job both.o; says 'i386'; done
    expect 0 zti verify --arch x86_64 both.o
}

scenario_fix_writes_a_slice_for_each() {
    printf '%s\n' "$TYPEID const void *half = &typeid(_Float16);" '#ifdef __x86_64__' \
        'const void *brain = &typeid(__fp16);' '#endif' >use.cc
    sed -i 's/ __ZT[IS]P*K*Dh,//g' "$SDK/usr/lib/libc++.tbd"
    universal use.o -c use.cc
    for output in rtti.o rtti.a rtti.o; do
        expect 0 zti fix --runtime "$SDK/usr/lib/libc++.tbd" -o $output use.o
        same arm64 "$(rtti_symbols -U --arch=arm64 $output)" "$(family DF16_)"
        same x86_64 "$(rtti_symbols -U --arch=x86_64 $output)" "$(family DF16_ Dh)"
        universal mended -dynamiclib use.o $output
    done
    expect 1 zti audit --json --runtime "$SDK/usr/lib/libc++.tbd" use.o
    same needs "$(jq -r '.findings[] | "\(.arch):\(.symbol)"' out | words)" "arm64:_ZTIDF16_ x86_64:_ZTIDF16_ x86_64:_ZTIDh"
    expect 0 zti audit --cxx "$(driver $ARM)" use.o rtti.o
    zti emit --like use.o --types half -o like.o
    same slices "$("$LIPO" -archs like.o | words)" "arm64 x86_64"
    expect 2 zti fix --runtime "$SDK/usr/lib/libc++.tbd" -o other.o; says 'pick one with --arch'
    expect 2 zti fix --runtime "$SDK/usr/lib/libc++.tbd" -o mended use.o; says 'did not write'
}

scenario_each_slice_is_a_process() {
    key_sources; mkdir plugins
    universal libkey.dylib -dynamiclib key.cc -install_name @loader_path/libkey.dylib
    link_for $ARM app.cc libkey.dylib -o thin
    expect 0 zti audit --sysroot "$SDK" thin
    echo "$TYPEID struct Shared { virtual void f() {} }; const void *use() { return &typeid(Shared); }" >plugin.cc
    universal plugins/a.so -bundle plugin.cc; cp plugins/a.so plugins/b.so
    for plugins in plugins 'plugins/a.so plugins/b.so'; do
        # shellcheck disable=SC2086
        expect 1 zti audit --json --sysroot "$SDK" --plugin $plugins
        same "$plugins" "$(jq -r '.findings[] | "\(.arch):\(.code)"' out)" x86_64:split-identity
    done
    expect 1 zti audit --plugin plugins; says 'b.so \(x86_64\): error'
    expect 0 zti audit --arch arm64 --plugin plugins
    expect 0 zti audit thin --plugin plugins
}

scenario_a_folder_for_another_processor_is_named() {
    mkdir -p plugins/arm plugins/intel
    echo 'int main() {}' >main.cc; echo 'int f() { return 0; }' >plugin.cc
    universal both main.cc; mv arm.slice host
    link_for $ARM -bundle plugin.cc -o plugins/arm/a.so; link_for $INTEL -bundle plugin.cc -o plugins/intel/b.so
    expect 0 zti audit host --plugin plugins; says 'b.so: warning: not-judged'; says 'nothing for arm64, only for x86_64'
    expect 1 zti audit --strict host --plugin plugins
    expect 0 zti audit --strict --arch arm64 plugins; says 'b.so: note: not-judged'
    expect 2 zti audit host --plugin plugins/intel; says 'no library in the folders is for arm64'
    expect 2 zti audit --arch arm64 plugins/intel
    for files in plugins 'plugins/arm plugins/intel' 'both --plugin plugins' 'both --plugin plugins/arm'; do
        # shellcheck disable=SC2086
        expect 0 zti audit --strict $files; never_says not-judged
    done
}

scenario_an_app_is_its_program_and_its_libraries() {
    local frameworks=My.app/Contents/Frameworks
    mkdir -p $frameworks/Core.framework My.app/Contents/MacOS Bare.app
    echo "$TYPEID struct Key { virtual void f() {} }; __attribute__((visibility(\"default\"))) const void *USE() { return &typeid(Key); }" >use.cc
    echo 'int main() {}' >main.cc
    link_for $ARM -dynamiclib use.cc -DUSE=core -fvisibility=hidden -install_name @rpath/Core.framework/Core -o $frameworks/Core.framework/Core
    link_for $ARM main.cc use.cc -F$frameworks -framework Core -Wl,-rpath,@executable_path/../Frameworks -o My.app/Contents/MacOS/My
    expect 1 zti audit My.app/; says split-identity
    mv My.app Renamed.app; expect 1 zti audit Renamed.app; says split-identity
    link_for $ARM main.cc -o Bare.app/Bare; expect 0 zti audit Bare.app
    expect 2 zti fix -o rtti.o Renamed.app; says 'Renamed.app: is a directory'
}

scenario_other_systems_have_no_slices() {
    key_sources; mkdir prebuilds; universal prebuilds/darwin.node -bundle key.cc
    compile aarch64-linux-gnu -fPIC key.cc
    "ld.lld-$LLVM" -shared key.o -o libgone.so; "ld.lld-$LLVM" -shared key.o libgone.so -o prebuilds/linux.node; rm libgone.so
    head -c 100 prebuilds/linux.node >short.node
    expect 1 zti audit --json prebuilds
    same findings "$(jq -r '.findings[] | select(.message | contains("libgone")) | .arch' out)" null
    mv short.node prebuilds; expect 2 zti audit --json prebuilds
    same failures "$(jq '.failures | length' out)" 1
    expect 2 zti audit prebuilds/darwin.node - </dev/null; says 'once for each slice'
}

# old/ has Key in libouter. new/ has it in libinner, two re-exports away.
move_key() {
    key_sources; mkdir old new; echo 'int other;' >other.cc
    universal old/libouter.dylib -dynamiclib key.cc
    universal new/libinner.dylib -dynamiclib key.cc -install_name "$1/libinner.dylib"
    universal new/libmiddle.dylib -dynamiclib other.cc -Wl,-reexport_library,new/libinner.dylib -install_name @loader_path/libmiddle.dylib
    universal new/libouter.dylib -dynamiclib other.cc -Wl,-reexport_library,new/libmiddle.dylib -Lnew -Wl,-rpath,@loader_path
}

scenario_diff_follows_reexports() {
    move_key /opt/lib
    zti nm --baseline old/libouter.dylib >old.json
    for old in old/libouter.dylib old.json; do expect 0 zti diff $old new/libouter.dylib; done
    expect 0 zti diff new/libouter.dylib old/libouter.dylib
    universal empty.dylib -dynamiclib other.cc
    expect 1 zti diff --breaking new/libouter.dylib empty.dylib; says 'removed +x86_64: Key'
    echo 'struct Key { virtual void g(); virtual void f(); }; void Key::f() {} void Key::g() {}' >key.cc
    universal new/libinner.dylib -dynamiclib key.cc
    expect 1 zti diff --breaking old/libouter.dylib new/libouter.dylib; says 'Key::f\(\)'
    universal new/libinner.dylib -dynamiclib key.cc -fvisibility=hidden
    expect 1 zti diff --breaking old/libouter.dylib new/libouter.dylib; says 'removed +x86_64: Key'
}

scenario_diff_does_not_guess_at_an_unread_reexport() {
    move_key /usr/lib
    head -c 100 old/libouter.dylib >new/libinner.dylib
    for state in damaged missing; do
        expect 2 zti diff --breaking old/libouter.dylib new/libouter.dylib
        says '^undecided .*Key.* /usr/lib/libinner.dylib'; says '0 breaking differences, 4 undecided'
        [ $state = missing ] || rm new/libinner.dylib
    done
    expect 2 zti diff --json --arch arm64 old/libouter.dylib new/libouter.dylib
    same changes "$(jq -r '.changes[] | "\(.change):\(.breaking):\(.library)"' out | words)" undecided:false:/usr/lib/libinner.dylib
    expect 0 zti diff --allow Key old/libouter.dylib new/libouter.dylib
    expect 0 zti diff new/libouter.dylib new/libouter.dylib
    expect 2 zti diff new/libouter.dylib old/libouter.dylib; says 'libinner.dylib is no longer re-exported'
    stub /usr/lib/libinner.dylib 'arm64-macos, x86_64-macos' __ZTI3Key __ZTV3Key >"$SDK/usr/lib/libinner.tbd"
    expect 0 zti diff --sysroot "$SDK" old/libouter.dylib new/libouter.dylib
}

# One library in the words of each version, with a second that it re-exports.
write_stubs() {
    cat >1.tbd <<'END'
---
archs: [ i386, x86_64, arm64 ]
platform: macosx
install-name: /usr/lib/libouter.dylib
exports:
  - archs: [ i386, x86_64, arm64 ]
    re-exports: [ /usr/lib/libinner.dylib ]
    symbols: [ __ZTI3Key, '__ZTV3Key',
               _function ]
    weak-def-symbols: [ __ZTI4Weak ]
  - archs: [ x86_64 ]
    symbols: [ __ZTI5Intel ]
---
archs: [ i386, x86_64, arm64 ]
platform: macosx
install-name: /usr/lib/libinner.dylib
exports:
  - archs: [ i386, x86_64, arm64 ]
    symbols: [ __ZTI5Inner ]
...
END
    sed 's/^---$/--- !tapi-tbd-v2/' 1.tbd >2.tbd
    for version in 3 4 5; do "llvm-readtapi-$LLVM" --filetype=tbd-v$version 1.tbd -o $version.tbd; done
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' 4.tbd; } >windows.tbd
}

scenario_stubs_of_every_version() {
    write_stubs
    for stub in {1,2,3,4,5,windows}.tbd; do
        same "$stub" "$(zti nm -j --arch arm64 "$stub" | words)" "__ZTI3Key __ZTI4Weak __ZTI5Inner"
        same "$stub" "$(zti nm --json "$stub" | jq -r '.typeinfos[] | select(.type == "Intel") | .arch')" x86_64
        same "$stub" "$(zti nm -j --vtables --arch x86_64 "$stub")" __ZTV3Key
        expect 0 zti diff 1.tbd "$stub"
    done
    same "by llvm-nm" "$(zti nm -j --arch x86_64 4.tbd | words)" \
        "$("$NM" -j --add-inlinedinfo --arch=x86_64 4.tbd | grep __ZTI | words)"
}

scenario_stubs_as_people_save_them() {
    write_stubs
    { echo '%YAML 1.1'; cat 4.tbd; } >directive.tbd
    sed '1a# A comment' 1.tbd >comment.tbd
    sed '2{h;d};3G' 1.tbd >order.tbd
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' 5.tbd; } >json.tbd
    iconv -f UTF-8 -t UTF-16 3.tbd >wide.tbd
    for stub in {directive,comment,order,json,wide}.tbd; do
        same "$stub" "$(zti nm -j --arch arm64 "$stub" | words)" "__ZTI3Key __ZTI4Weak __ZTI5Inner"
    done
    expect 1 zti verify wide.tbd; says arm64-apple; says x86_64-apple
    for stub in {1,2,3,4,5}.tbd; do
        head -n -3 "$stub" >short.tbd; expect 2 zti nm short.tbd; says 'truncated stub|ends too soon'
    done
}

scenario_a_stub_is_a_runtime() {
    expect 0 zti verify --set core "$SDK/usr/lib/libc++.tbd"; says 'arm64e-apple-macos.*by name only'
    expect 1 zti verify --json --set clang --cxx "$(driver $ARM)"
    same missing "$(findings error)" "$(SUFFIX=:missing family DF16_)"
    stub /usr/lib/libc++.1.dylib arm64e-macos "$ABI_VTABLES" __ZTIi __ZTIPi __ZTIPKi >system.tbd
    expect 0 zti verify --types int --arch arm64 system.tbd
    printf 'Undefined symbols for architecture arm64:\n  "typeinfo for _Float16", referenced from:\n' >link.log
    expect 0 zti fix --runtime "$SDK/usr/lib/libc++.tbd" -o rtti.o link.log
    link_for $ARM -dynamiclib rtti.o -o librtti.dylib
}

scenario_damaged_stubs() {
    write_stubs
    sed 's/symbols: .*/symbols: [ a/' 4.tbd >bad.tbd; expect 2 zti nm bad.tbd; says 'bad.tbd: damaged stub: line [0-9]+'
    sed 's/tbd-version: *4/tbd-version: 6/' 4.tbd >bad.tbd; expect 2 zti nm bad.tbd; says 'version 6'
    sed '/install-name/d' 4.tbd >bad.tbd; expect 2 zti nm bad.tbd; says 'no install name'
    sed 's/\[ __ZTI5Intel \]/__ZTI5Intel/' 4.tbd >bad.tbd; expect 2 zti nm bad.tbd; says 'where a list belongs'
    head -c -20 <(jq -c '{tapi_tbd_version} + .' 5.tbd) >bad.tbd; expect 2 zti nm bad.tbd; says 'ends too soon'
    printf -- '--- !tapi-tbd\na: &a [ 1 ]\nb: *a\n' >bad.tbd; expect 2 zti nm bad.tbd; says alias
    { echo '--- !tapi-tbd'; head -c 1000000 /dev/zero | tr '\0' '['; } >bad.tbd; expect 2 zti nm bad.tbd; says 'nested past the limit'
    { cat 4.tbd; head -c 33M /dev/zero | tr '\0' '\n'; } >bad.tbd; expect 2 zti nm bad.tbd; says 'limit of 32 MiB'
}

scenario_run_paths() {
    key_sources; mkdir -p App/bin App/lib/inner elsewhere
    echo "$TYPEID $KEY const void *middle() { return &typeid(Key); }" >middle.cc
    link_for $ARM -dynamiclib key.cc -install_name @rpath/libkey.dylib -o App/lib/inner/libkey.dylib
    link_for $ARM -dynamiclib middle.cc App/lib/inner/libkey.dylib -install_name @executable_path/../lib/libmiddle.dylib \
        -o App/lib/libmiddle.dylib
    echo 'const void *middle(); int main() { return !middle(); }' >main.cc
    link_for $ARM main.cc App/lib/libmiddle.dylib -Wl,-rpath,/nowhere,-rpath,@loader_path/../lib/inner -o App/bin/app
    ln -s ../App/bin/app elsewhere/app
    expect 0 zti audit --sysroot "$SDK" elsewhere/app; says '5 modules read'; never_says not-judged
    mv App/lib/inner/libkey.dylib elsewhere
    expect 1 zti audit App/bin/app; says 'needs @rpath/libkey.dylib, which was not found'; says -rpath
    DYLD_LIBRARY_PATH=elsewhere expect 0 zti audit App/bin/app
    expect 0 zti audit App/bin/app elsewhere/libkey.dylib
}

scenario_loader_path_is_each_modules_own() {
    for name in A B; do
        mkdir $name
        echo "struct $name { virtual void f(); }; void $name::f() {}" >own.cc
        echo "$TYPEID struct $name { virtual void f(); }; const void *used = &typeid($name);" >plugin.cc
        link_for $ARM -dynamiclib own.cc -install_name @loader_path/libown.dylib -o $name/libown.dylib
        link_for $ARM -bundle plugin.cc $name/libown.dylib -o $name/plugin.so
    done
    expect 0 zti audit --strict --plugin A/plugin.so B/plugin.so
}

scenario_an_import_names_its_library() {
    key_sources
    echo 'int other;' >other.cc
    link_for $ARM -dynamiclib key.cc -o libkey.dylib; link_for $ARM -dynamiclib other.cc -o libother.dylib
    link_for $ARM app.cc libkey.dylib libother.dylib -o app
    link_for $ARM app.cc libkey.dylib libother.dylib -Wl,-flat_namespace -o flat
    link_for $ARM app.cc -Wl,-weak_library,libkey.dylib -o optional
    link_for $ARM -dynamiclib key.cc -o libother.dylib; link_for $ARM -dynamiclib other.cc -o libkey.dylib
    expect 1 zti audit app; says 'libother.dylib defines it, but app imports it from libkey.dylib'
    expect 0 zti audit flat
    link_for $ARM -dynamiclib other.cc -Wl,-reexport_library,libother.dylib -o libkey.dylib
    expect 0 zti audit app
    compile $ARM app.cc; expect 0 zti audit --cxx "$(driver $ARM)" app.o libkey.dylib
    rm libkey.dylib; expect 0 zti audit optional
}

scenario_weak_copies_are_merged() {
    echo "$TYPEID struct Key { virtual void f() {} }; const void *USE() { return &typeid(Key); }" >weak.cc
    echo "$KEY void Key::f() {} __attribute__((weak)) int other;" >strong.cc
    link_for $INTEL -dynamiclib weak.cc -DUSE=base -o libbase.dylib
    link_for $INTEL -bundle weak.cc -DUSE=one libbase.dylib -o one.so
    link_for $INTEL -bundle weak.cc -DUSE=two -o two.so
    # RTLD_LOCAL does not hide what a plug-in brings in.
    expect 0 zti audit --plugin one.so two.so
    expect 1 zti audit --plugin two.so one.so; says 'RTLD_LOCAL keeps them apart'
    link_for $INTEL -dynamiclib weak.cc -DUSE=named -Wl,-unexported_symbol,__ZTI3Key -o libnamed.dylib
    expect 0 zti audit libnamed.dylib libbase.dylib
    link_for $INTEL -dynamiclib strong.cc -o libstrong.dylib
    expect 0 zti audit libbase.dylib libstrong.dylib
    link_for $INTEL -dynamiclib strong.cc '-D__attribute__(x)=' -o libstrong.dylib
    expect 1 zti audit libbase.dylib libstrong.dylib; says 'never merges a strong definition'
}

scenario_a_bundle_binds_to_its_host() {
    key_sources
    echo "$TYPEID $KEY const void *used = &typeid(Key);" >plugin.cc
    link_for $ARM app.cc key.cc -o host
    link_for $ARM -bundle plugin.cc -bundle_loader host -o named.so
    link_for $ARM -bundle plugin.cc -Wl,-undefined,dynamic_lookup -o flat.so
    expect 0 zti audit --strict host --plugin named.so flat.so
    link_for $ARM app.cc key.cc -Wl,-no_exported_symbols -o host
    for plugin in named.so flat.so; do expect 1 zti audit host --plugin $plugin; says -export_dynamic; done
}

scenario_the_system_is_never_missing() {
    echo "$TYPEID const void *used[] = {&typeid(int), &typeid(_Float16)}; int main() {}" >app.cc
    zti emit --target $ARM --types _Float16 -o rtti.o
    link_for $ARM app.cc rtti.o -o app
    expect 0 zti audit --strict app; says 'note: not-judged'; says '/usr/lib/libc\+\+.1.dylib is part of'
    rm "$SDK/usr/lib/libc++.1.tbd"
    for how in "--sysroot=$SDK" "--runtime=$SDK/usr/lib/libc++.tbd" "--cxx=$(driver $ARM)"; do
        expect 0 zti audit "$how" app; never_says not-judged
    done
    link_for $ARM app.cc -Wl,-undefined,dynamic_lookup -o flat
    expect 2 zti audit flat; says 'libc\+\+.1.dylib is part of'
    expect 1 zti audit --sysroot "$SDK" flat; says "zti emit --target arm64-apple-macos13.0 --types"
    stub /usr/lib/libc++.1.dylib arm64-macos "$ABI_VTABLES" >older.tbd
    expect 1 zti audit --json --runtime older.tbd app; says '"_ZTIi"'
}

scenario_diff_sees_a_moved_slot() {
    echo 'struct S { virtual void a(); virtual void b(); }; void S::a() {} void S::b() {}' >old.cc
    sed 's/void a(); virtual void b()/void b(); virtual void a()/' old.cc >new.cc
    for name in old new; do link_for $ARM -dynamiclib $name.cc -o $name.dylib; done
    zti nm --baseline old.dylib >old.json
    expect 0 zti diff old.json old.dylib
    for old in old.dylib old.json; do expect 1 zti diff --breaking $old new.dylib; says 'S::a\(\)'; done
}

scenario_loops_are_refused_at_once() {
    link_for $ARM -dynamiclib "$FIXTURES/shapes.cc" -Wl,-fixup_chains,-undefined,dynamic_lookup -o chains
    cp chains bad; overwrite bad "$(field chains LC_DYLD_EXPORTS_TRIE dataoff)" '\0\1\0\0'
    expect 2 timeout 5 zti nm bad; says 'bad: damaged Mach-O file: its export trie loops'
    # Two segments that name the same chains.
    starts=$(chain_starts chains)
    cp chains bad; dd if=chains of=bad bs=1 skip=$((starts + 8)) seek=$((starts + 4)) count=4 conv=notrunc status=none
    expect 2 timeout 5 zti nm bad; says 'a chain of fixups loops'
    # Rebase the same word 2^63 times.
    link_for $INTEL -dynamiclib "$FIXTURES/shapes.cc" -Wl,-undefined,dynamic_lookup -o bad
    overwrite bad "$(field bad LC_DYLD_INFO_ONLY rebase_off)" '\x21\0\x60\xff\xff\xff\xff\xff\xff\xff\xff\x7f'
    expect 2 timeout 5 zti nm bad; says 'more fixups than words'
}

scenario_what_is_cut_short_is_refused() {
    key_sources; universal both -dynamiclib key.cc; compile $ARM key.cc
    for file in both arm.slice key.o; do
        for size in 10 40 300 $(($(wc -c <$file) / 2)); do
            head -c "$size" $file >short; expect 2 zti nm short; says 'short: .*truncated'
        done
    done
    printf '\xca\xfe\xba\xbe\0\0\0\x34' >Main.class; expect 2 zti nm Main.class; says 'Java'
    overwrite arm.slice 12 '\x0a'; expect 2 zti nm arm.slice; says 'debugging symbols'
}

run_scenarios "$@"
