#!/bin/bash
# run.sh PARSER [LIBFUZZER-OPTION]...: builds seeds for one parser, and fuzzes it from them.
# What it finds is saved in $ZTI_BUILD. CI replays a short run; -max_total_time=600 is a real one.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

objects() {
    local target
    for target in x86_64 i686 mips64el-linux-gnuabi64 powerpc64 sh4 avr arm-linux-gnueabihf; do
        zti emit --target "$target" --types i,Dd -o "$1/$target.o"
    done
    printf '%s\n' '#include <typeinfo>' 'struct Top { virtual ~Top(); };' \
        'struct Side { virtual ~Side(); }; Side::~Side() {}' \
        'namespace { struct Low : virtual Top, private Side {}; struct Lower : Low {}; }' \
        'const void *all[] = {&typeid(Lower), &typeid(int Top::*), &typeid(const Side *), &typeid(__fp16)};' >small.cc
    $CLANGXX -Os -fPIC -fno-exceptions -fno-asynchronous-unwind-tables -c small.cc -o "$1/small.o"
}

libraries() {
    local link=("$LLD" -z max-page-size=16 -z norelro --no-rosegment -shared "$1/small.o" "$1/x86_64.o")
    echo 'V1 { global: _ZTI*; local: *; };' >versions
    "${link[@]}" -o "$1/versions.so" --version-script versions -soname a.so -rpath "\$ORIGIN/\$LIB"
    "${link[@]}" -o "$1/relr.so" -Bsymbolic -z pack-relative-relocs -s "$1/versions.so"
    "${link[@]}" -o "$1/android.so" --pack-dyn-relocs=android -s --hash-style=gnu
    "llvm-objcopy-$LLVM" --strip-sections "$1/android.so" "$1/sectionless.so"
    sed 's/__fundamental_type_info/__enum_type_info/g' "$FIXTURES/runtime.cc" >runtime.cc
    $CLANGXX -Os -fPIC -fno-asynchronous-unwind-tables -c runtime.cc
    "$LLD" -z max-page-size=16 -z norelro -e0 runtime.o "$1/x86_64.o" --unresolved-symbols=ignore-all -o "$1/static"
    "${link[@]}" runtime.o -s -o "$1/private.so" --version-script versions
    $CLANGXX -Os -fPIC -Wa,--crel,--allow-experimental-crel -c small.cc -o "$1/crel.o"
    awk -v first=4 -v count=1 -f "$TESTS/hierarchies.awk" >vtables.cc
    echo '{ local: *; };' >hide
    for option in -frtti -fno-rtti -fexperimental-relative-c++-abi-vtables; do
        $CLANGXX -w -Os -fPIC -fno-exceptions -fno-asynchronous-unwind-tables $option -c vtables.cc -o "$1/vtables$option.o"
        "$LLD" -z max-page-size=16 -z norelro -shared -s --version-script hide "$1/vtables$option.o" -o "$1/vtables$option.so"
    done
}

# Apple's linker, where the full tests have fetched it, adds the kinds of chain that lld lacks.
macho_files() {
    local target targets="x86_64-apple-macos11 x86_64-apple-macos13 arm64_32-apple-watchos9"
    # shellcheck source=abi-tests/macho.sh
    . "$TESTS/macho.sh"
    make_sdk
    if [ -d "$ZTI_CACHE/ld64" ]; then use_apples_linker; targets+=" arm64e-apple-macos13 arm64e-apple-ios13"; fi
    for target in $targets; do
        zti emit --target "$target" --types i -o "seeds/zti-$target.o"
        compile "$target" -Os "$FIXTURES/shapes.cc" -o "seeds/$target.o"
        link_for "$target" -dynamiclib "seeds/$target.o" "seeds/zti-$target.o" -o "seeds/$target" \
            -Wl,-w,-U,__ZTI7Foreign,-rpath,@loader_path "-Wl,$([[ $target == *11 ]] && echo -x || echo -fixup_chains)"
    done
    zti emit --target arm64-apple-macos --types Dh -o arm64.a; zti emit --arch x86_64 --types Dh -o x86_64.a
    "$LIPO" -create arm64.a x86_64.a -segalign arm64 8 -segalign x86_64 8 -output seeds/universal
}

stubs() {
    # shellcheck source=abi-tests/macho.sh
    . "$TESTS/macho.sh"
    { stub /usr/lib/libc++.1.dylib 'x86_64-macos, arm64e-macos' "$ABI_VTABLES" __ZTIi __ZTIPi | sed '$d'
      echo 'reexported-libraries: [ { targets: [ x86_64-macos ], libraries: [ /usr/lib/a, /usr/lib/b ] } ]'
      stub /usr/lib/a 'x86_64-macos, arm64e-macos' __ZTI1A __ZTV1A; } >4.tbd
    "llvm-readtapi-$LLVM" --filetype=tbd-v3 4.tbd | sed '1s/^--- !tapi-tbd//' >seeds/3
    "llvm-readtapi-$LLVM" --filetype=tbd-v5 4.tbd | jq -c . | cut -c2- >seeds/5
    sed '1s/.*//' 4.tbd >seeds/4
}

longest=24000
windows_files() {
    # shellcheck source=abi-tests/coff.sh
    . "$TESTS/coff.sh"
    local cpu small=(--file-alignment=16 --section-alignment=16 -Xlink=-driver)
    printf '%s\n' 'namespace std { class type_info; }' 'struct Top { virtual ~Top(); virtual void f() = 0; };' \
        'struct __declspec(dllexport) Side { virtual void g(); }; void Side::g() {}' \
        'namespace { struct Low : virtual Top, private Side {}; }' \
        'const void *all[] = {&typeid(Low), &typeid(int Side::*), &typeid(int)};' >small.cc
    for cpu in $PROCESSORS; do
        small_runtime "$cpu"
        zti emit --like runtime.o --types i,Dd --hidden -o "$1/$cpu.o"
        compile "$cpu" -Os -fno-exceptions -c small.cc -o "$1/small-$cpu.o"
        link_pe "$cpu" "${small[@]}" "$1/small-$cpu.o" runtime.a -Xlink=-force:unresolved -Xlink=-wx:no -o "$1/$cpu.dll" 2>/dev/null
        link_pe "$cpu" "${small[@]}" runtime.o --entry=start -s -o "$1/$cpu.exe"
    done
    compile i686 -Os -c "$FIXTURES/runtime.cc"
    link_pe i686 "${small[@]}" runtime.o --entry=start -s -Xlink=-fixed --disable-dynamicbase -o "$1/fixed.exe"
    printf '\0\0\xff\xff\0\0\x64\x86\0\0\0\0\x0c\0\0\0\0\0\5\0_ZTIi\0a.dll\0' >"$1/short-import"
    { printf '\0\0\xff\xff\2\0\x64\x86\0\0\0\0\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8'
        head -c 200 /dev/zero; } >"$1/big"
    # shellcheck disable=SC2016
    printf '%s\n' '.section .idata$5' '.globl __imp__ZTIi' '__imp__ZTIi: .quad 0' '.section .idata$7' '.asciz "a.dll"' |
        compile x86_64 -xassembler -c - -o "$1/long-import"
}

mkdir seeds
case $1 in
elf) objects seeds; libraries seeds ;;
macho) macho_files; longest=70000 ;;
stub) stubs ;;
coff) windows_files seeds ;;
archive)
    objects .
    zti emit --types i,Dh -o seeds/zti.a
    "llvm-ar-$LLVM" rc --format=bsd seeds/bsd.a small.o x86_64.o
    cp x86_64.o a-member-with-a-long-name.o
    ar rc seeds/gnu.a small.o a-member-with-a-long-name.o small.cc
    ar rcT seeds/thin.a small.o
    ;;
baseline)
    for side in OLD NEW; do
        g++ -shared -fPIC -D$side "$FIXTURES/release.cc" -o $side.so
        zti nm --baseline $side.so | sed '1s/^{"schema": 1//; /Box\|Left\|_ZTC/d' >$side
    done
    cat OLD <(printf '\f') NEW >seeds/pair
    zti nm --json OLD.so | sed '1s/^{"schema": 1//' >seeds/listing
    ;;
lto)
    objects .
    g++ -flto -fno-exceptions -D__fp16=int -c small.cc -o seeds/gcc.o
    for target in x86_64-linux-gnu arm64-apple-macos; do
        $CLANGXX --target=$target -flto -xc++ -c - -o seeds/$target.o <<<'struct A { virtual ~A(); } a;'
    done
    ;;
script)
    cp "$(gcc -print-file-name=libc.so)" "$(gcc -print-file-name=libm.so)" seeds
    echo 'SEARCH_DIR("=/lib") INCLUDE other INPUT(libc++.so.1, -lc++abi)' >seeds/more
    ;;
loader_cache)
    mkdir -p root/etc root/lib/glibc-hwcaps/x86-64-v2; : >root/etc/ld.so.conf
    gcc -shared -xc /dev/null -o root/lib/liba.so; cp root/lib/liba.so root/lib/glibc-hwcaps/x86-64-v2
    for form in new compat; do PATH=$PATH:/sbin ldconfig -r root -c $form; cp root/etc/ld.so.cache seeds/$form; done
    ;;
list)
    objects .
    nm small.o >seeds/nm; nm -C small.o >seeds/demangled; nm -P x86_64.o >seeds/posix
    printf '%s\n' ' _ZTIi@CXXABI_1.3 4.1' 'OBJECT:16:_ZTIPi@@V1' "{'is_defined': False, 'name': '__ZTIDd'}" >seeds/mixed
    ;;
log)
    objects .
    for linker in bfd gold "lld-$LLVM" mold; do
        fails "$CLANGXX" -fuse-ld="$linker" -fcolor-diagnostics small.o; cp err "seeds/$linker"
    done
    printf '%s\n' '  "typeinfo for ns::A<int, (char)1>", referenced from:' 'undefined symbol: _ZTIDh, version V' >seeds/other
    fold -w 30 seeds/bfd | sed 's/^/> /' >seeds/folded; jq -aRs . seeds/mold >seeds/json
    ;;
earlier) for form in c map txt; do zti emit --types i,Dh -o seeds/rtti.$form; done ;;
command)
    printf '%s\n' 'ccache g++ -x c++ - "a b.o" -Wl,--push-state,-Bstatic,-L=/x -l:x.a -Xlinker -m -arch arm64 -o' >seeds/compiler
    echo 'int main() {}' | g++ -### -x c++ - 2>&1 | tail -n 2 >seeds/linker
    printf '%s\n' '(libx.a)x.o' 'libx.a(x.o)' 'trace: ./libx.a(x.o)' >seeds/trace
    ;;
spelling)
    for text in 'unsigned _BitInt(7) const *volatile*' 'long double _Complex' 'std::bfloat16_t,PKDh,_ZTIu3abc' \
        _ZTIN1a1BIS_IDB8_EPFvRT_EEE ZN1AcvT_IiEEvE1B armv7hl-redhat-linux-gnueabi gfx90a:xnack+ 'decltype(nullptr)'; do
        printf %s "$text" >"seeds/${text:0:8}"
    done
    ;;
esac
"$ZTI_BUILD/abi-tests/fuzz-$1" seeds -seed=1 -timeout=10 -rss_limit_mb=2048 -max_len="$longest" \
    -artifact_prefix="$ZTI_BUILD/" -verbosity=0 -print_final_stats=1 "${@:2}"
