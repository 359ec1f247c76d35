#!/bin/bash
# Hostile input, under a cap on memory and processor time.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck disable=SC2317 # up_to calls functions by name
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

capped() { expect "$1" bash -c 'ulimit -v 1000000 -t 20; exec "$@"' capped "${@:2}"; }
generated() { "$TESTS/generate.sh" "$1" "$2" | as -o "$1.o"; }
data() { printf '%s\n' '.section .data.rel.ro,"aw"' "$@" | as -o data.o; }

bytes() { as -o bytes.o; objcopy -O binary bytes.o "$1"; }

is_handled_throughout() {
    capped 0 zti nm -l --json "$1"; capped 0 zti nm --dot "$1"; capped 0 zti diff "$1" "$1"
}

scenario_long_chain() {
    generated chain 100000
    capped 0 zti nm --tree chain.o; same "a chain" "$(wc -l <out)" 100000
    same "the first level with a number" "$(grep -om1 '\[[0-9]*\]' out)" '[42]'
    ld -shared -s chain.o -o chain.so
    capped 0 zti nm --defined-only chain.so; same "stripped" "$(wc -l <out)" 100000
    is_handled_throughout chain.so
}

scenario_diamonds() {
    generated diamond 2000
    capped 0 zti nm --tree diamond.o; same "diamonds" "$(wc -l <out)" $((2 * 2000 - 2))
    is_handled_throughout diamond.o
}

scenario_cycle_of_bases() {
    generated cycle 5
    capped 0 zti nm --tree --around space::C2 cycle.o; same "a cycle" "$(wc -l <out)" 6
    is_handled_throughout cycle.o
}

scenario_pointer_to_itself() {
    data '_ZTIP1A: .quad _ZTVN10__cxxabiv119__pointer_type_infoE+16, _ZTIP1A, 0, _ZTIP1A'
    capped 0 zti nm -l data.o; says 'pointee A\*'
}

# A string table keeps one copy of names that are each other's tails.
scenario_symbols_that_share_a_name() {
    awk 'BEGIN { for (i = 0; i < 4000; i++) { name = name "_Z"; print ".globl " name } }' >tails.s
    echo 'struct A { virtual void f(); }; A a;' >needy.cc
    for target in x86_64-linux-gnu x86_64-w64-mingw32 x86_64-apple-macos; do
        $CLANGXX --target=$target -w -c tails.s needy.cc
        capped 2 zti audit needy.o tails.o; says 'names of its symbols overlap'
    done
    as tails.s -o tails.o; ld -shared -s tails.o -o tails.so; g++ -c needy.cc
    capped 2 zti audit needy.o tails.so; says 'names of its symbols overlap'
}

scenario_symbol_in_a_section_that_is_not_there() {
    data '.globl _ZTI1A' '_ZTI1A: .quad 0'
    local table; table=$(readelf -SW data.o | sed -En 's/.*SYMTAB +\w+ (\w+).*/\1/p')
    overwrite data.o $((16#$table + 24 + 6)) '\xff\x70'
    capped 2 zti audit data.o; says "symbol's section is out of range"
}

scenario_too_many_bases() {
    data '_ZTI1A: .quad _ZTVN10__cxxabiv121__vmi_class_type_infoE+16, 0' '.long 0, 0xffffffff'
    capped 2 zti nm -l data.o; says "runs past its section"
}

scenario_overlapping_names() {
    data '.rept 40000' '.quad _ZTVN10__cxxabiv117__class_type_infoE+16, name' .endr 'name: .fill 900000, 1, 65' '.byte 0'
    capped 2 zti nm data.o; says overlap
}

scenario_files_that_include_themselves() {
    echo 'INPUT(two.so)' >one.so; echo 'GROUP(one.so)' >two.so
    capped 2 zti verify one.so; says "includes itself"
    zti emit --set abi -o rtti.o; mv rtti.o self.a; ar rcT thin.a self.a; mv thin.a self.a
    capped 2 zti verify self.a; says "includes itself"
}

scenario_nested_scripts() {
    zti emit --set abi -o level0
    for level in {1..25}; do echo "INPUT(level$((level - 1)) level$((level - 1)))" >"level$level"; done
    capped 0 zti verify level25
    for level in {26..40}; do echo "INPUT(level$((level - 1)))" >"level$level"; done
    capped 2 zti verify level40; says "past the limit"
}

scenario_script_that_names_a_pipe() {
    mkfifo pipe; echo 'INPUT(./pipe)' >waits.so; capped 2 zti verify waits.so
}

scenario_library_that_needs_itself() {
    zti emit --set abi -o rtti.o
    ld -shared rtti.o -soname libloop.so -o first.so
    ld -shared rtti.o --no-as-needed first.so "$(library libstdc++.so g++)" -rpath "\$ORIGIN" -o libloop.so
    capped 0 zti audit libloop.so
}

scenario_huge_files() {
    capped 2 zti verify /dev/zero; says "MiB|memory"
    truncate -s 17G huge; capped 2 zti nm huge; says "the limit is 16 GiB"
    truncate -s 600M huge; capped 2 zti nm huge; says "not an ELF file"
}

scenario_long_lines() {
    head -c 3000000 /dev/zero | tr '\0' _ | sed 's/_____/_ZTI1A /g' >line; capped 1 zti verify line
    sed 's/_ZTI1A/typeinfo for </g' line >log; capped 2 zti nm log
}

scenario_too_many_types() {
    capped 2 zti emit --types "$(seq -s, -f DB%g_ 2 5000)" -o many.o; says "more than 4096"
}

# Other cases hold these limits, and run under sanitizers too. Here they run under the cap.
scenario_limits_of_other_cases() {
    mkdir bin; printf '#!/bin/bash\nulimit -v 1000000 -t 20; exec %q "$@"\n' "$(command -v zti)" >bin/zti; chmod +x bin/zti
    rerun() { ZTI_BUILD=$PWD/bin bash "$TESTS/cases/$1.sh" "${@:2}"; }
    rerun logs a_name_over_too_many_lines
    rerun baselines damage_is_refused
    rerun coff limit_on_sections limit_on_overlapping_names
    rerun macho-files damaged_stubs loops_are_refused_at_once
    rerun link refuses_a_response_file_that_names_itself
    rerun nm-vtables many_bases damaged tables_times_bases vtables_times_pointers
    capped 0 env CK_RUN_CASE=causes "$ZTI_BUILD/abi-tests/unit"; says 'Checks: [1-9]'
}

# These map or copy more than the usual cap allows.
scenario_large_inputs() {
    roomy() { expect "$1" bash -c 'ulimit -v 6000000 -d 1200000 -t 20; exec "$@"' roomy "${@:2}"; }
    roomy 2 zti verify /dev/zero; says 'more than 512 MiB'
    head -c 512M /dev/zero | tr '\0' '\n' >list; roomy 2 zti verify list; says '512 MiB, the limit for text'; rm list
    data '.quad 0'
    local headers; headers=$(readelf -h data.o | awk '/Start of section headers/ { print $5 }')
    overwrite data.o $((headers + 64 + 32 + 4)) '\1'; truncate -s 4097M data.o
    roomy 2 zti nm data.o; says 'over 4 GiB'
}

# up_to MOST STATUS WORDS MAKER ARGUMENT...: zti exits so on what `MAKER MOST` makes, and refuses one more.
up_to() {
    "$4" "$1"; capped "$2" zti "${@:5}"; never_says "$3"
    "$4" $(($1 + 1)); capped 2 zti "${@:5}"; says "$3"
}

scenario_segments() {
    segments() {
        seq "$1" | sed 's/.*/.section .s&,"a"; .byte 1/' | as -o parts.o
        { echo "PHDRS { $(seq -f 'p%g PT_LOAD;' "$1") } SECTIONS {"; seq "$1" | sed 's/.*/.s& : { *(.s&) } :p&/'; echo '}'; } >script
        ld -T script parts.o -o parts
    }
    up_to 256 0 'more than 256 loaded segments' segments nm parts
}

scenario_counts_in_macho() {
    # commands SEGMENTS SECTIONS: a library with so many segments, each with so many sections.
    commands() {
        local size=$((72 + 80 * $2))
        printf '%s\n' .data ".long 0xfeedfacf, 0x1000007, 3, 6, $1 + 1, $1 * $size + 48, 0, 0" '.long 0x80000022, 48; .zero 40' \
            ".rept $1; .long 0x19, $size; .zero 56; .long $2, 0; .fill 80 * $2; .endr" | bytes library
    }
    segments() { commands "$1" 0; }
    sections() { commands 1 "$1"; }
    up_to 255 0 'limit of 255 segments' segments nm library
    up_to 255 0 'limit of 255 sections' sections nm library
    { printf '\xca\xfe\xba\xbe\0\0\0\x11'; head -c 4096 /dev/zero; } >universal; capped 2 zti nm universal; says 'from 1 to 16'
}

scenario_names_in_an_export_trie() {
    library() {
        $CLANG --target=x86_64-apple-macos11 -xassembler -c - -o names.o
        "ld64.lld-$LLVM" -arch x86_64 -platform_version macos 11 11 -dylib names.o -o library
        "llvm-strip-$LLVM" --strip-all library
    }
    exports() { awk -v size="$1" -v count="${2:-1}" 'BEGIN { for (stem = "A"; length(stem) < size;) stem = stem stem
        for (i = 1000; i < 1000 + count; i++) { name = "__ZTI" substr(stem, 1, size - 9) i; print ".data; .globl " name "; " name " = 0" } }' | library; }
    up_to $((1 << 20)) 0 'past the limit of 1048576 bytes' exports nm library
    exports 20000 600; capped 2 zti nm library; says 'times its size'
}

scenario_lists_of_files() {
    zti emit --set abi -o rtti.o
    inputs() { echo "INPUT($(seq "$1" | sed 's/.*/rtti.o/'))" >script; }
    folders() { { seq -f 'SEARCH_DIR(d%g)' "$1"; echo 'INPUT(rtti.o)'; } >script; }
    nested() { cp rtti.o s1; for ((i = 2; i <= $1; i++)); do echo "INPUT(s$((i - 1)))" >"s$i"; done; cp "s$1" script; }
    up_to 4096 0 'more than 4096 inputs' inputs verify script
    up_to 64 0 'or 64 directories' folders verify script
    up_to 32 0 'nested 32 deep' nested verify script
}

# So many files are slow to create, so the stand-in for fstat makes one seem new at each visit.
scenario_files_of_scripts() {
    gcc -shared -fPIC -xc - -o new.so <<'END'
#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/stat.h>
int fstat64(int fd, struct stat64 *status) {
    static ino_t last;
    const int result = fstatat64(fd, "", status, AT_EMPTY_PATH);
    status->st_ino = --last;
    return result;
}
END
    zti emit --set abi -o rtti.o; echo '!<arch>' >empty.a; echo "INPUT($(printf 'empty.a %.0s' {1..4000}))" >part
    echo "INPUT(rtti.o $(printf 'part %.0s' {1..16}))" >script; capped 0 env LD_PRELOAD="$PWD/new.so" zti verify script
    echo 'INPUT(part)' >>script; capped 2 env LD_PRELOAD="$PWD/new.so" zti verify script; says 'limit of 65536 files'
}

scenario_dependencies() {
    as /dev/null -o empty.o; ld -shared empty.o -o e.so
    # needing FIRST COUNT LIBRARY [OPTION...]: it needs e.so under so many spellings of its path.
    needing() {
        awk -v n="$1" -v count="$2" 'BEGIN { for (; count--; n++) {
            for (bit = 1; bit < 2 ^ 15; bit *= 2) printf(int(n / bit) % 2 ? "./" : ".//"); print "e.so" } }' >names
        "$LLD" -shared @names -o "${@:3}"
    }
    module() { needing 0 "$1" one.so; }
    up_to 4096 0 'more than 4096 dependencies' module audit one.so
    for part in {0..4}; do needing $((part * 4000)) 4000 "part$part.so"; done
    ld -shared ./part{0..3}.so -o all.so; capped 0 zti audit all.so
    "$LLD" -shared ./part{0..4}.so -o all.so; capped 2 zti audit all.so; says 'more than 16384 libraries'
}

scenario_run_paths() {
    mkdir lib; for i in {1..33}; do gcc -shared -xc /dev/null -o "lib/lib$i.so"; done
    program() { echo "-rpath $1:lib" >options; gcc -xc - -Llib -Wl,--no-as-needed,@options "${@:2}" -o app <<<'int main() {}'; }
    program "$(seq -s: -f 'nowhere/%0100g' 1000)" -l1; ./app; capped 0 zti audit app
    program "$(seq -s: -f 'nowhere/%0100g' 10000)" -l1; capped 2 zti audit app; says 'limit of 1 MiB'
    # No listing can stand for an entry with $PLATFORM, so from there on each is tried for each library.
    program "\$PLATFORM:$(seq -s: 4000)" -l{1..31}; capped 0 zti audit app
    program "\$PLATFORM:$(seq -s: 4000)" -l{1..33}; capped 2 zti audit app; says 'more than 131072 directories'
}

scenario_long_directories_under_musl() {
    local long i; long=$PWD/$(printf '%0200d/%0100d' 0 0); mkdir -p "$long"/{a,b}
    for i in {1..6}; do musl-gcc -shared -xc /dev/null -o "$long/a/lib$i.so"; done
    musl-gcc -shared -xc /dev/null -o "$long/b/lib7.so"
    musl-gcc -xc - -L"$long"/{a,b} -l{1..7} -Wl,-rpath,"$long/a:$long/b" -o app <<<'int main() {}'
    ./app; capped 0 zti audit app
}

# The loader says which of two copies counts. One is sound, and the other lacks a type_info.
scenario_a_folder_for_each_library() {
    local i name
    gcc -shared -nostdlib -xc /dev/null -o part.so -Wl,-soname,lib0000.so
    for i in {1001..2000}; do mkdir "$i"; sed "s/lib0000/lib$i/" part.so >"$i/lib$i.so"; done
    name=2000/lib2000.so
    gcc -shared -fPIC -xc - -o broken.so -Wl,-soname,lib2000.so <<<'extern char _ZTI1A[]; char *need = _ZTI1A;'
    { echo "-rpath $(seq -s: -f "\$ORIGIN/%g" 1001 2000)"; ls ./*/lib*.so; } >options
    gcc -xc - -Wl,--no-as-needed,@options -o app <<<'int main() {}'
    ./app; capped 0 zti audit app; says '100[0-9] modules read'
    LD_LIBRARY_PATH=$(seq -s: -f nowhere/%g 300) capped 0 zti audit app
    cp broken.so 1900/lib2000.so; fails ./app; capped 1 zti audit app; says 1900/lib2000.so
    mv 1900/lib2000.so 1950/; mkdir -p 1920/glibc-hwcaps/x86-64-v2; cp $name 1920/glibc-hwcaps/x86-64-v2
    ./app; cp broken.so 1920/glibc-hwcaps/x86-64-v2/lib2000.so; mv 1950/lib2000.so spare
    fails ./app; capped 1 zti audit app; says x86-64-v2/lib2000.so
}

# The stand-in for readdir lists one file again and again.
scenario_files_in_a_folder() {
    gcc -shared -fPIC -xc - -o again.so <<'END'
#define _GNU_SOURCE
#include <dirent.h>
#include <stdlib.h>
struct dirent64 *readdir64(DIR *) {
    static struct dirent64 entry = {.d_name = "a.o"};
    static int count;
    return count++ < atoi(getenv("COUNT")) ? &entry : NULL;
}
END
    mkdir folder; touch folder/a.o
    capped 2 env COUNT=1048577 LD_PRELOAD="$PWD/again.so" zti audit --plugin folder; says 'more than 1048576 files'
}

scenario_long_names() {
    name() { printf '_ZTI%d%s' "$1" "$(head -c "$1" /dev/zero | tr '\0' A)"; }
    capped 0 zti demangle "$(name 16370)"; says '^typeinfo for A'
    capped 0 zti demangle "$(name 16384)"; says '^_ZTI'
    # Each class is a substitution.
    local part; part=1UI$(printf '1A%.0s' {1..800})E
    capped 0 zti demangle "_ZTI1TI$part$part$part$part${part}E"; says '^typeinfo for T<U<A'
    capped 0 zti demangle "_ZTI1TI$part$part$part$part$part${part}E"; says '^_ZTI'
    capped 0 zti demangle "_ZTI1TI$(printf '1A%.0s' {1..1100})E"; says '^_ZTI'
}

# Only the code shows that the array after the vtable is no part of it.
scenario_much_code() {
    with_code() {
        printf '%s\n' "f: lea array(%rip), %rax; lea vtable + 16(%rip), %rax; .zero $1" '.section .rodata; name: .asciz "1A"' \
            '.section .data.rel.ro,"aw"; .balign 8; type: .quad _ZTVN10__cxxabiv117__class_type_infoE + 16, name' \
            'vtable: .quad 0, type, f; array: .quad f, f' | as -o code.o
        ld -shared -s code.o -o code.so; capped 0 zti nm --vtables -l code.so; says _ZTV1A
    }
    with_code $((15 << 20)); never_says 'end unknown'
    with_code $((16 << 20)); says 'end unknown'
}

# The answer is the right one, or an error.
scenario_any_cap_on_memory() {
    generated chain 100000; ld -shared -s chain.o -o chain.so
    zti nm -lC chain.so >whole
    outcomes=
    for kilobytes in 6000 9000 14000 20000 28000 40000 400000; do
        status=0
        (ulimit -v $kilobytes; exec zti nm -lC chain.so) >out 2>err || status=$?
        if [ $status = 0 ]; then cmp out whole; else same "status under $kilobytes KB" $status 2; says memory; fi
        outcomes+=" $status"
    done
    same "the caps lie on both sides of the need" "$(sorted "$outcomes")" "0 2"
}

# Each argument is a pair of the one before; the second is a pack that hides its cost from the output.
scenario_costly_names() {
    doubling=1AI1BIiiE; pack=1BIiiE
    for id in {1..9} {A..Z}; do doubling+="S0_IS${id}_S${id}_E"; done
    for id in 1{4..9} 1{A..Z} 2{0..7}; do pack="1CI${pack}S${id}_E"; done
    for name in "_ZTI${doubling}E" "_ZTIDp$pack"; do
        data "$name: .quad _ZTVN10__cxxabiv117__class_type_infoE+16, 0"
        capped 0 zti nm -CjU data.o; same "a costly name" "$(cat out)" "$name"
        capped 0 zti demangle "$name"; capped 0 zti nm --tree data.o
    done
}

# The stand-in for mmap cuts it once it is mapped.
scenario_file_that_shrinks() {
    cat >shrink.c <<'END'
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
void *mmap64(void *at, size_t size, int protection, int flags, int fd, off_t offset) {
    void *mapping = (void *)syscall(SYS_mmap, at, size, protection, flags, fd, offset);
    return truncate("victim", size - atoi(getenv("CUT"))) ? NULL : mapping;
}
END
    gcc -shared -fPIC shrink.c -o shrink.so
    zti emit --set abi -o rtti.o
    for cut in 1 40 30000; do
        for command in verify nm "audit --runtime rtti.o" "fix -o never.o --runtime rtti.o"; do
            cp rtti.o victim
            # shellcheck disable=SC2086
            expect 2 env CUT=$cut LD_PRELOAD="$PWD/shrink.so" zti $command victim; says "changed while it was being read"
        done
    done
    [ ! -e never.o ]
}

# whichever_allocation_fails ARGUMENT...: zti gives the right answer, or says that memory ran out.
whichever_allocation_fails() {
    local doomed status refusals=0
    zti "$@" >whole
    for ((doomed = 1; doomed < refusals + 30; doomed++)); do
        status=0; DOOMED=$doomed LD_PRELOAD=$PWD/refuse.so zti "$@" >out 2>err || status=$?
        if [ $status = 0 ]; then cmp out whole; else same "$1, allocation $doomed" $status 2; says memory; refusals=$doomed; fi
    done
    [ "$refusals" -gt 10 ] || fail "$1 was hardly ever refused"
}

# The unit tests do this for ELF, but a DLL takes a linker.
scenario_each_allocation_fails_on_windows_files() {
    # shellcheck source=abi-tests/coff.sh
    . "$TESTS/coff.sh"
    cat >refuse.c <<'END'
#include <errno.h>
#include <stdlib.h>
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
static int refuses(void) { static int count; return ++count == atoi(getenv("DOOMED")) && (errno = ENOMEM); }
void *malloc(size_t size) { return refuses() ? NULL : __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return refuses() ? NULL : __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return refuses() ? NULL : __libc_realloc(old, size); }
END
    gcc -shared -fPIC refuse.c -o refuse.so
    echo 'struct __declspec(dllexport) A { virtual void f() {} }; struct B : A {} b;' | compile x86_64 -xc++ -c - -o a.o
    small_runtime x86_64; link_pe x86_64 a.o runtime.a -o a.dll
    whichever_allocation_fails nm --vtables -l a.o a.dll
    whichever_allocation_fails audit a.dll
    whichever_allocation_fails emit --like a.o --types half --hidden --format a -o -
}

run_scenarios "$@"
