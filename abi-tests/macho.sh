# What the Mach-O cases share. A few lines of stub stand in for Apple's SDK.
# shellcheck shell=bash disable=SC2034,SC2046,SC2086

NM=llvm-nm-$LLVM OBJDUMP=llvm-objdump-$LLVM LIPO=llvm-lipo-$LLVM STRIP=llvm-strip-$LLVM
LINKER=(-fuse-ld=lld)
SDK=$WORK/sdk
ABI_VTABLES=$(for class in fundamental pointer pointer_to_member array function enum class si_class vmi_class; do
    class=__${class}_type_info; echo "__ZTVN10__cxxabiv1${#class}${class}E"
done)

use_apples_linker() {
    LINKER=(--ld-path="$ZTI_CACHE/ld64/bin/x86_64-apple-darwin13.4.0-ld" -mlinker-version=956)
}

# compile TRIPLE ARGUMENT...
compile() { "$CLANGXX" --target="$1" -nostdinc++ -fno-sized-deallocation -c "${@:2}"; }

# driver TRIPLE: the words of a command that links for it.
driver() { echo "$CLANGXX --target=$1 -isysroot $SDK ${LINKER[*]} -nostdinc++ -fno-sized-deallocation -stdlib=libc++ -Qunused-arguments"; }

# link_for TRIPLE ARGUMENT...: fails if the linker has anything to say.
link_for() {
    expect 0 $(driver "$1") "${@:2}"
    same "the linker's words for $*" "$(cat err)" ""
}

# stub INSTALL-NAME TARGETS SYMBOL...: one of version 4.
stub() {
    printf -- '--- !tapi-tbd\ntbd-version: 4\ntargets: [ %s ]\ninstall-name: %s\n' "$2" "$1"
    printf 'exports:\n  - targets: [ %s ]\n    symbols: [ %s ]\n...\n' "$2" "$(sorted "${@:3}" | sed 's/ /, /g')"
}

# Its runtime has what Clang puts in one, less _Float16, as Apple's does.
make_sdk() {
    local targets=arm64_32-watchos arch platform
    for arch in x86_64 arm64 arm64e; do
        for platform in macos maccatalyst ios-simulator; do targets+=", $arch-$platform"; done
    done
    targets+=", arm64-ios, arm64e-ios, arm64-tvos"
    mkdir -p "$SDK/usr/lib"
    compile arm64-apple-macos "$FIXTURES/oracle.cc" -o "$SDK/oracle.o"
    stub /usr/lib/libSystem.B.dylib "$targets" dyld_stub_binder __Unwind_Resume >"$SDK/usr/lib/libSystem.tbd"
    stub /usr/lib/libc++.1.dylib "$targets" "$ABI_VTABLES" __ZdlPv __Znwm ___cxa_throw ___cxa_allocate_exception \
        "$("$NM" -jU "$SDK/oracle.o" | grep '^__ZT[IS][^N]*$' | grep -v DF16_)" >"$SDK/usr/lib/libc++.tbd"
    ln -s libSystem.tbd "$SDK/usr/lib/libSystem.B.tbd"; ln -s libc++.tbd "$SDK/usr/lib/libc++.1.tbd"
}

# objects_in FILE: each RTTI symbol of an object, with its section, flags, bytes and relocations.
objects_in() {
    { "$NM" -nmU "$1"; echo SECTIONS; "$OBJDUMP" -h "$1"; echo RELOCATIONS; "$OBJDUMP" --macho -r --non-verbose "$1"
      echo SYMBOLS; "$NM" -pja "$1"; echo BYTES; "$OBJDUMP" -s -j __const "$1"; } | awk -f "$TESTS/macho.awk" | sort
}

# header_of FILE: its processor, flags, platform and minimum release.
header_of() {
    "llvm-otool-$LLVM" -hl "$1" |
        awk '/^ *0xfeed/ && !seen++ { print $1, $2, $3, $4, $5, $8 } /cmd LC_(BUILD_)?VERSION|^ *(platform|minos|version|sdk) /'
}

# field FILE COMMAND NAME: a number from one of its load commands.
field() { "llvm-otool-$LLVM" -l "$1" | awk -v c="$2" -v n="$3" '$1 == "cmd" { on = $2 == c } on && $1 == n { print $2 }'; }
word_at() { od -An --endian=little -tu4 -j "$2" -N4 "$1" | tr -d ' '; }
put_word() { overwrite "$1" "$2" "$(printf '\\x%02x' $(($3 & 255)) $(($3 >> 8 & 255)) $(($3 >> 16 & 255)) $(($3 >> 24)))"; }

# chain_starts FILE: the offset of the table that says where its chains begin.
chain_starts() {
    local table
    table=$(field "$1" LC_DYLD_CHAINED_FIXUPS dataoff)
    echo $((table + $(word_at "$1" $((table + 4)))))
}

# shapes FILE: what each type_info says, without what differs between formats.
shapes() {
    zti nm --json --defined-only "$@" |
        jq -c '.typeinfos[] | [.symbol, .kind, .size, .flags, .pointee, .member_of, .bases]' | sort
}

# slots FILE: each vtable's entries, likewise. Only on ELF is one destructor an alias of the other.
slots() {
    zti nm --json --vtables --defined-only "$@" |
        jq -c '.vtables[] | [.symbol, (.entries[] | [.offset, .role, .value, .symbol])]' | sed 's/D2Ev/D1Ev/g' | sort
}

# The addresses of the type_info in a linked file: by zti, and by where llvm-objdump shows a vptr.
addresses_by_zti() { zti nm --defined-only "$@" | awk '{ sub(/^0*/, "", $1); print $1 }' | sort; }
addresses_by_fixups() {
    "$OBJDUMP" --macho --bind --dyld-info "$1" |
        awk '$1 ~ /^__DATA/ && /__ZTVN10__cxxabiv1.*_type_infoE/ && $2 != "__got" { sub(/^0x0*/, "", $3); print tolower($3) }' | sort -u
}

# check_links TRIPLE: the object and the archive mend a link, and the result is sound.
check_links() {
    echo 'namespace std { class type_info; } const void *used = &typeid(const _Float16 *);' >use.cc
    compile "$1" use.cc
    fails $(driver "$1") -dynamiclib use.o; says 'typeinfo for _Float16 const\*|__ZTIPKDF16_'
    for form in o a; do
        zti emit --target "$1" --types _Float16,__bf16 -o "rtti.$form"
        link_for "$1" -dynamiclib use.o "rtti.$form" -o mended.dylib
        expect 0 zti verify --types _Float16 --strict mended.dylib
    done
    same "what the archive gave" "$(rtti_symbols -U mended.dylib)" "$(family DF16_)"
    zti emit --target "$1" --types i --strong --hidden -o hidden.o
    zti fix --quiet --target "$1" --runtime "$SDK/usr/lib/libc++.tbd" -o empty.a hidden.o
    zti fix --quiet --target "$1" --runtime "$SDK/usr/lib/libc++.tbd" -o empty.o hidden.o
    link_for "$1" -dynamiclib hidden.o empty.o empty.a -o other.dylib
}

# check_reading TRIPLE ELF-TRIPLE LINK-OPTION...: the same source tells the same in every form.
check_reading() {
    compile "$2" -fPIC "$FIXTURES/shapes.cc" -o elf.o
    compile "$1" "$FIXTURES/shapes.cc" -o shapes.o
    echo 'struct Foreign { virtual void elsewhere(); }; void Foreign::elsewhere() {}' >foreign.cc
    echo 'int main() {}' >main.cc
    link_for "$1" "${@:3}" -dynamiclib foreign.cc -o libforeign.dylib
    link_for "$1" "${@:3}" -dynamiclib shapes.o libforeign.dylib -o library
    link_for "$1" "${@:3}" -bundle shapes.o libforeign.dylib -o bundle
    link_for "$1" "${@:3}" shapes.o main.cc libforeign.dylib -o program
    "$STRIP" -x library -o library-stripped
    "$STRIP" program -o program-stripped
    local file expected vtables
    expected=$(shapes elf.o) vtables=$(slots elf.o)
    [ "$(wc -l <<<"$expected")" = 13 ]
    for file in shapes.o library bundle program library-stripped program-stripped; do
        same "$* $file" "$(shapes $file)" "$expected"
        [[ $file != *stripped ]] || continue
        same "$* $file: nm" "$(zti nm $file)" "$("$NM" $file | grep ' __ZTI')"
        same "$* $file: vtables" "$(slots $file)" "$vtables"
    done
    for file in library library-stripped; do
        expect 0 zti diff library $file
        expect 0 zti audit --sysroot "$SDK" $file
    done
}

# verdict TRIPLE SOURCE FIRST-OPTIONS SECOND-OPTIONS HOW: whether two libraries agree on a class.
# HOW is --plugin or --global.
verdict() {
    local number=0 options
    for options in "$3" "$4"; do
        number=$((number + 1))
        echo "namespace std { class type_info; } $2
              __attribute__((visibility(\"default\"))) const void *use$number() { return &typeid(Key); }" >one.cc
        expect 0 $(driver "$1") -dynamiclib one.cc $options -o lib$number.dylib
    done
    zti audit --json --sysroot "$SDK" host "$5" lib1.dylib lib2.dylib >out || true
    case $(findings error)/$(jq -c .failures out) in
    '/[]') echo same ;;
    '_ZTI3Key:split-identity/[]') echo split ;;
    *) cat out ;;
    esac
}

# check_copies TRIPLE VERDICT: that is for weak copies which the loader does not merge.
check_copies() {
    local inline='struct Key { virtual void f() {} };' strong='struct Key { virtual void f(); }; void Key::f() {}'
    local unexported=-Wl,-exported_symbol,'__Z4use*' flat=-Wl,-flat_namespace
    echo 'int main() {}' >main.cc; link_for "$1" main.cc -o host
    same "$1: no key function" "$(verdict "$1" "$inline" '' '' --global)" same
    same "$1: RTLD_LOCAL" "$(verdict "$1" "$inline" '' '' --plugin)" "$2"
    same "$1: unexported" "$(verdict "$1" "$inline" "$unexported" '' --global)" "$2"
    same "$1: first hidden" "$(verdict "$1" "$inline" -fvisibility=hidden '' --global)" split
    same "$1: second hidden" "$(verdict "$1" "$inline" '' -fvisibility=hidden --global)" split
    same "$1: both hidden" "$(verdict "$1" "$inline" -fvisibility=hidden -fvisibility=hidden --global)" split
    same "$1: strong" "$(verdict "$1" "$strong" '' '' --global)" split
    same "$1: strong and flat" "$(verdict "$1" "$strong" $flat $flat --global)" same
    same "$1: strong, flat and local" "$(verdict "$1" "$strong" $flat $flat --plugin)" split
}

# check_faults TRIPLE: a fault in each field of Clang's own runtime, as an object and linked.
check_faults() {
    compile "$1" -S "$FIXTURES/oracle.cc" -o sound.s 2>/dev/null
    plant "$1" '' ''
    plant "$1" '/^__ZTIi:/,+1s/+\(16\|8\)/+32/' _ZTIi:vptr
    plant "$1" '/^__ZTIPi:/,+1s/119__pointer/117__class/' _ZTIPi:vptr
    plant "$1" '/^__ZTIi:/,+2s/__ZTSi/__ZTSj/' _ZTIi:name
    plant "$1" 's/asciz\t"PKi"/asciz\t"PKx"/' _ZTIPKi:name
    plant "$1" '/^__ZTIPKi:/,+3s/long\t1\b/long\t0/' _ZTIPKi:flags
    plant "$1" '/^__ZTIPi:/,+5s/__ZTIi$/__ZTIj/' _ZTIPi:pointee
    plant "$1" 's/^\t.globl\t__ZTIPi\b/\t.private_extern __ZTIPi\n&/' _ZTIPi:hidden
    plant "$1" 's/__ZTIPKi\b/_other/' _ZTIPKi:missing
    case $1 in
    arm64-* | arm64e-*)
        plant "$1" 's/^__ZTIi:/.weak_definition __ZTIi\n&/' _ZTIi:name; says non-unique
        plant "$1" 's/^__ZTIi:/.weak_definition __ZTIi\n&/; s/quad\t__ZTSi$/&+0x8000000000000000/' ''
        plant "$1" 's/quad\t__ZTSi$/&+0x8000000000000000/' _ZTIi:name
        ;;
    esac
    [[ $1 != arm64e-* ]] || plant "$1" '/^__ZTIi:/,+1s/@AUTH.*//' _ZTIi:vptr
}

# plant TRIPLE EDIT FINDING
plant() {
    sed "$2" sound.s >faulty.s
    [ ! "$2" ] || ! cmp -s sound.s faulty.s || fail "$1: '$2' changes nothing"
    "$CLANG" --target="$1" -c faulty.s
    expect 0 $(driver "$1") -dynamiclib faulty.o -o faulty.dylib -Wl,-undefined,dynamic_lookup
    local file
    for file in faulty.o faulty.dylib; do
        expect "$([ "$3" ] && echo 1 || echo 0)" zti verify --json --strict --set core $file
        same "$1 $file $2" "$(findings error)" "$3"
    done
}

# check_mending: zti link for a program, a library, and two architectures at once.
check_mending() {
    echo 'namespace std { class type_info; } const void *used = &typeid(_Float16); int main() {}' >half.cc
    mkdir bin; ln -s "$(command -v "$LIPO")" bin/lipo; PATH=$PWD/bin:$PATH
    local options arch
    for options in '' -dynamiclib '-arch arm64 -arch x86_64' '-dynamiclib -arch arm64 -arch x86_64'; do
        set -- $(driver arm64-apple-macos13) $options
        compile arm64-apple-macos13 half.cc ${options#-dynamiclib}
        fails "$@" half.o -o mended
        expect 0 zti link "$@" half.o -o mended; never_says warning
        [[ $options != *x86_64* ]] || same slices "$("$LIPO" -archs mended | words)" "arm64 x86_64"
        for arch in $("$LIPO" -archs mended); do
            "$NM" -U --arch="$arch" mended | grep -q ' __ZTIDF16_$'
        done
        expect 0 zti audit --sysroot "$SDK" mended
    done
}
