#!/bin/bash
# Hostile input, under a cap on memory and processor time.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

capped() { expect "$1" bash -c 'ulimit -v 1000000 -t 20; exec "$@"' capped "${@:2}"; }
generated() { "$TESTS/generate.sh" "$1" "$2" | as -o "$1.o"; }

generated chain 100000; generated diamond 2000; generated cycle 5
capped 0 zti nm --tree chain.o; same "a chain" "$(wc -l <out)" 100000
capped 0 zti nm --tree diamond.o; same "diamonds" "$(wc -l <out)" $((2 * 2000 - 2))
capped 0 zti nm --tree --around space::C2 cycle.o; same "a cycle" "$(wc -l <out)" 6
ld -shared -s chain.o -o chain.so
capped 0 zti nm --defined-only chain.so; same "stripped" "$(wc -l <out)" 100000
for file in chain.so diamond.o cycle.o; do
    capped 0 zti nm -l --json "$file"; capped 0 zti nm --dot "$file"; capped 0 zti diff "$file" "$file"
done

data() { printf '%s\n' '.section .data.rel.ro,"aw"' "$@" | as -o data.o; }
data '_ZTIP1A: .quad _ZTVN10__cxxabiv119__pointer_type_infoE+16, _ZTIP1A, 0, _ZTIP1A'
capped 0 zti nm -l data.o; says 'pointee A\*'
data '_ZTI1A: .quad _ZTVN10__cxxabiv121__vmi_class_type_infoE+16, 0' '.long 0, 0xffffffff'
capped 2 zti nm -l data.o; says "runs past its section"
data '.rept 40000' '.quad _ZTVN10__cxxabiv117__class_type_infoE+16, name' .endr 'name: .fill 900000, 1, 65' '.byte 0'
capped 2 zti nm data.o; says overlap

echo 'INPUT(two.so)' >one.so; echo 'GROUP(one.so)' >two.so
capped 2 zti verify one.so; says "includes itself"
zti emit --set abi -o level0
for level in {1..25}; do echo "INPUT(level$((level - 1)) level$((level - 1)))" >"level$level"; done
capped 0 zti verify level25
for level in {26..40}; do echo "INPUT(level$((level - 1)))" >"level$level"; done
capped 2 zti verify level40; says "past the limit"
mkfifo pipe; echo 'INPUT(./pipe)' >waits.so; capped 2 zti verify waits.so
cp level0 self.a; ar rcT thin.a self.a; mv thin.a self.a
capped 2 zti verify self.a; says "includes itself"
ld -shared level0 -soname libloop.so -o first.so
ld -shared level0 --no-as-needed first.so "$(library libstdc++.so g++)" -rpath "\$ORIGIN" -o libloop.so
capped 0 zti audit libloop.so

capped 2 zti verify /dev/zero; says "MiB|memory"
truncate -s 17G huge; capped 2 zti nm huge; says "the limit is 16 GiB"
truncate -s 600M huge; capped 2 zti nm huge; says "not an ELF file"
head -c 3000000 /dev/zero | tr '\0' _ | sed 's/_____/_ZTI1A /g' >line; capped 1 zti verify line
sed 's/_ZTI1A/typeinfo for </g' line >log; capped 2 zti nm log
capped 2 zti emit --types "$(seq -s, -f DB%g_ 2 5000)" -o many.o; says "more than 4096"

# Under any cap, the answer is the right one or an error.
zti nm -lC chain.so >whole
for kilobytes in 6000 9000 14000 20000 28000 40000; do
    status=0
    (ulimit -v $kilobytes; exec zti nm -lC chain.so) >out 2>err || status=$?
    if [ $status = 0 ]; then cmp out whole; else same "status under $kilobytes KB" $status 2; says memory; fi
done

# Each argument is a pair of the one before; the second is a pack that hides its cost from the output.
doubling=1AI1BIiiE; pack=1BIiiE
for id in {1..9} {A..Z}; do doubling+="S0_IS${id}_S${id}_E"; done
for id in 1{4..9} 1{A..Z} 2{0..7}; do pack="1CI${pack}S${id}_E"; done
for name in "_ZTI${doubling}E" "_ZTIDp$pack"; do
    data "$name: .quad _ZTVN10__cxxabiv117__class_type_infoE+16, 0"
    capped 0 zti nm -CjU data.o; same "a costly name" "$(cat out)" "$name"
    capped 0 zti demangle "$name"; capped 0 zti nm --tree data.o
done

# A file that shrinks under the reader. The stand-in for mmap cuts it once it is mapped.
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
for cut in 1 40 30000; do
    for command in verify nm "audit --runtime level0" "fix -o never.o --runtime level0"; do
        cp level0 victim
        # shellcheck disable=SC2086
        expect 2 env CUT=$cut LD_PRELOAD="$PWD/shrink.so" zti $command victim; says "changed while it was being read"
    done
done
[ ! -e never.o ]
