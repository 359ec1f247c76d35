#!/bin/bash
# Hostile input, under a cap on memory and processor time.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

capped() { expect "$1" bash -c 'ulimit -v 1000000 -t 20; exec "$@"' capped "${@:2}"; }
generated() { "$TESTS/generate.sh" "$1" "$2" | as -o "$1.o"; }
data() { printf '%s\n' '.section .data.rel.ro,"aw"' "$@" | as -o data.o; }

is_handled_throughout() {
    capped 0 zti nm -l --json "$1"; capped 0 zti nm --dot "$1"; capped 0 zti diff "$1" "$1"
}

scenario_long_chain() {
    generated chain 100000
    capped 0 zti nm --tree chain.o; same "a chain" "$(wc -l <out)" 100000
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
