#!/bin/bash
# Sound runtimes in every format pass, and one fault behind each format is found.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

sound() { expect 0 zti verify --set core --json "$@"; same "$*: errors" "$(findings error)" ""; }
faulty() { expect 1 zti verify --set core --json "$@"; same "$*: errors" "$(findings error)" _ZTIPKi:pointee; }
unjudged() { expect 2 zti verify --set core "$1"; says "$1.*$2"; }
no_runtime() { expect 1 zti verify --json "$1"; same "$1" "$(findings error)" :no-runtime; }

# both COMPILER...: good.o, and bad.o whose `int const *` points at `unsigned`.
both() {
    "$@" -O1 -fPIC -w -S "$FIXTURES/runtime.cc" -o good.s
    sed -E '/^_ZTIPKi:/,/_ZTIi$/s/_ZTIi$/_ZTIj/' good.s >bad.s
    "$@" -w -c good.s bad.s
    sound good.o; faulty bad.o
}

# made COMMAND...: makes a file from each object, where IN and OUT stand for the two.
made() {
    local side words
    for side in good bad; do
        rm -f $side.out
        words=("${@/#IN/$side.o}")
        "${words[@]/#OUT/$side.out}"
    done
    sound good.out; faulty bad.out
}

without_sections() {
    "llvm-objcopy-$LLVM" --strip-sections good.out; sound good.out
    "llvm-objcopy-$LLVM" --strip-sections bad.out; faulty bad.out
}

good_object() { g++ -O1 -fPIC -c "$FIXTURES/runtime.cc" -o good.o; }
only_typeinfo_map() { echo '{ global: _ZTI[a-zD]*; _ZTIP*; local: *; };' >only-typeinfo.map; }

scenario_libraries_of_each_target() {
    only_typeinfo_map
    for target in $CROSS x86_64-linux-gnu; do
        gxx=$(cross_gxx "$target")
        both "$gxx"
        made "$gxx" -shared -nostdlib IN -o OUT
        made "$gxx" -shared -nostdlib -Wl,-Bsymbolic,--emit-relocs IN -o OUT
        for style in sysv gnu; do
            made "$gxx" -shared -nostdlib -s -Wl,--version-script=only-typeinfo.map,--hash-style=$style IN -o OUT
            without_sections
        done
    done
}

scenario_relocations_of_each_linker() {
    both g++
    made ld.bfd -r IN -o OUT
    for linker in ld.bfd "$LLD" "mold --no-fork"; do
        read -ra link <<<"$linker"
        made "${link[@]}" -shared -Bsymbolic -z pack-relative-relocs IN -o OUT
    done
    made ld.gold -shared IN -o OUT
    made "$LLD" -shared -z rel --image-base=0x10000000 IN -o OUT
    made "$LLD" -shared --pack-dyn-relocs=android IN -o OUT
}

scenario_static_programs() {
    both g++
    made g++ -nostdlib -static -Wl,-e0 IN -o OUT
    strip good.out; unjudged good.out "no symbol table"
    made g++ -nostdlib -static-pie -Wl,-e0 IN -o OUT
}

scenario_archives() {
    both g++
    echo odd >note.txt
    cp good.o a-second-and-later-definition.o
    made ar rc OUT note.txt IN a-second-and-later-definition.o
    head -c -100 good.out >short.a; unjudged short.a truncated
    ar rc two.a good.o bad.o; head -c "$(grep -abo bad.o/ two.a | cut -d: -f1)" two.a >short.a; unjudged short.a truncated
    "llvm-ar-$LLVM" rc --format=bsd bsd.a good.o bad.o
    head -c "$(grep -abo '#1/' bsd.a | tail -n 1 | cut -d: -f1)" bsd.a >short.a; unjudged short.a truncated
    made ar rcS OUT IN
    made "llvm-ar-$LLVM" rc --format=bsd OUT IN
    made env SYM64_THRESHOLD=1 "llvm-ar-$LLVM" rc OUT IN
}

scenario_thin_archives() {
    both g++
    made ar rcT OUT IN
    mkdir elsewhere; (cd elsewhere; sound ../good.out)
    cp good.o gone.o; ar rcT dangling.a gone.o; rm gone.o; unjudged dangling.a gone.o
}

scenario_linker_scripts() {
    good_object; mkdir elsewhere
    g++ -shared -nostdlib good.o -o elsewhere/libsound.so
    printf '\xef\xbb\xbf/* a stand-in */\r\nOUTPUT_FORMAT(elf64-x86-64)\r\nGROUP ( AS_NEEDED ( -lsound ) )\r\n' >elsewhere/script.so
    sound elsewhere/script.so
    echo 'INPUT(absent.so)' >lost.so; unjudged lost.so absent.so
}

scenario_debug_files() {
    good_object; g++ -shared -nostdlib good.o -o good.so
    objcopy --only-keep-debug good.so a.debug; unjudged a.debug "debug file"
    eu-strip -f b.debug -o stripped.so good.so; unjudged b.debug "debug file"
}

scenario_truncated() {
    good_object; g++ -shared -nostdlib -s good.o -o stripped.so
    for file in good.o stripped.so; do
        for size in 10 60 3000 -1; do
            head -c $size $file >short; unjudged short truncated
        done
    done
}

# with_entry TAG BYTES: damaged.so, in which that entry of the dynamic section starts its value so.
with_entry() {
    local start index
    start=$(readelf -d versioned.so | awk '/^Dynamic section/ { print $5 }')
    index=$(readelf -d versioned.so | grep '^ 0x' | grep -n "($1)" | cut -d: -f1)
    cp versioned.so damaged.so; overwrite damaged.so $((start + 16 * index - 8)) "$2"
}

scenario_damaged_dynamic_section() {
    good_object
    g++ -shared good.o -Wl,-u,puts,--no-as-needed,--default-symver,-soname,versioned.so -o versioned.so; sound versioned.so
    for tag in SYMTAB STRTAB VERSYM VERDEF VERNEED SONAME RELA RELASZ; do
        with_entry $tag '\xff\xff\xff\x7f'; unjudged damaged.so "damaged ELF"
    done
}

scenario_many_sections() {
    both g++
    { seq 66000 | sed 's/.*/.section .s&,"a"/'; cat bad.s; } | as -o many-sections.o; faulty many-sections.o
}

scenario_unknown_relocation() {
    both g++
    sed -E '/^_ZTIPKi:/,/\s_ZTIi$/s/(\s)_ZTIi$/\1_ZTIi-./' good.s | as -o odd.o; unjudged odd.o "unknown relocation"
}

scenario_link_time_optimisation() {
    good_object
    g++ -flto -c "$FIXTURES/runtime.cc" -o slim.o; unjudged slim.o "slim LTO"
    $CLANGXX -flto -c "$FIXTURES/runtime.cc" -o bitcode.o; unjudged bitcode.o bitcode
    "llvm-ar-$LLVM" rc mixed.a good.o bitcode.o; unjudged mixed.a "bitcode.o.*bitcode"
    g++ -flto -ffat-lto-objects -c "$FIXTURES/runtime.cc" -o fat.o; sound fat.o
}

scenario_files_of_the_wrong_kind() {
    good_object; mkdir elsewhere
    cp good.o vax.o; overwrite vax.o 18 '\x4b'; unjudged vax.o "machine 75"
    cp good.o core; overwrite core 16 '\x04'; unjudged core "core dump"
    unjudged elsewhere directory; unjudged absent "No such file"
    expect 2 zti verify --target aarch64-linux-gnu good.o; says "is for x86_64"
}

scenario_one_bad_file_does_not_stop_the_rest() {
    both g++
    expect 2 zti verify --set core --json absent bad.o good.o
    same "verdicts" "$(jq -c '[.files[].passed, (.failures | length)]' out)" '[false,true,1]'
}

# packed OPTION...: as Clang compiles it with those, and with Android's packed relocations.
packed() {
    only_typeinfo_map
    both "$CLANGXX" "$@"
    made "$LLD" -shared --pack-dyn-relocs=android IN -o OUT
    made "$LLD" -shared -Bsymbolic --pack-dyn-relocs=android+relr --use-android-relr-tags IN -o OUT
}

packed_and_stripped() {
    packed "$@"
    made "$LLD" -shared -s --version-script only-typeinfo.map IN -o OUT
}

scenario_compact_relocations() {
    packed_and_stripped -Wa,--crel,--allow-experimental-crel
    packed_and_stripped --target=i686-linux-gnu -Wa,--crel,--allow-experimental-crel
}

scenario_targets_of_clang() {
    packed_and_stripped --target=armv7a-linux-androideabi
    packed_and_stripped --target=loongarch64-linux-gnu
}

scenario_relative_vtables() {
    packed_and_stripped -fexperimental-relative-c++-abi-vtables
    packed_and_stripped --target=aarch64-fuchsia
}

scenario_address_sanitizer() {
    packed -fsanitize=address
}

# HWASan's objects are aliases, which leaves no label to put a fault after.
scenario_tagged_addresses() {
    $CLANGXX --target=aarch64-linux-gnu -fsanitize=hwaddress -fPIC -c "$FIXTURES/runtime.cc" -o good.o; sound good.o
    "$LLD" -shared good.o -o good.out; sound good.out
}

scenario_runtime_without_rtti() {
    packed -fno-rtti
    "$LLD" -shared -s --version-script only-typeinfo.map good.o -o bare.so; unjudged bare.so "neither symbols nor RTTI"
}

scenario_signed_vptrs() {
    packed_and_stripped --target=aarch64-linux-pauthtest -march=armv8.3-a
    expect 2 zti emit --like good.o --set abi -o signed.o; says signed
}

scenario_user_of_a_runtime() {
    printf '%s\n' '#include <typeinfo>' 'int main() { return !typeid(int).name(); }' >user.cc
    for flags in -fPIC -pie "-fno-pie -no-pie"; do
        # shellcheck disable=SC2086
        g++ $flags user.cc -o user; no_runtime user; says 'libstdc\+\+\.so'
    done
}

scenario_empty_archive() {
    echo '!<arch>' >empty.a; no_runtime empty.a
}

run_scenarios "$@"
