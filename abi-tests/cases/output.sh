#!/bin/bash
# Output is whole or absent, and names from a file stay text.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

mkdir place; echo precious >place/rtti.o; chmod 640 place/rtti.o
untouched() { same "$1" "$(ls -A place; cat place/rtti.o)" $'rtti.o\nprecious'; }
for form in o c; do
    expect 2 bash -c "ulimit -f 4; exec zti emit --set all --format $form -o place/rtti.o"; says "too large"
    untouched "past a size limit"
done
expect 2 zti emit --types nonsense -o place/rtti.o; untouched "after a mistake"
expect 2 zti emit --set all -o /dev/full; says "No space"
expect 2 zti emit --set all -o absent/rtti.o; says absent/rtti.o
expect 2 zti emit --set all -o place; says directory
zti emit --set all -o all.o
for command in "emit --set all -o -" "verify all.o" "nm --json all.o" --help; do
    expect 2 bash -c "exec zti $command >/dev/full"; says "No space"
    # The pipe's only reader is gone before zti starts.
    mkfifo pipe; expect 2 bash -c "exec 3<>pipe >pipe 3<&-; exec zti $command"; rm pipe
done
expect 2 zti verify --junit=/dev/full all.o

# Interrupted, or racing each other, writers leave one whole file and nothing else.
zti emit --set core -o core.o
for round in {10..60}; do
    { timeout "0.000$((round * 16))" zti emit --set all -o place/rtti.o || true; } &
    zti emit --set core -o place/rtti.o
    wait
    cmp -s place/rtti.o all.o || cmp place/rtti.o core.o
done
same "what is left" "$(ls -A place; stat -c %a place/rtti.o)" $'rtti.o\n640'
ln -s place/new.o link.o; zti emit --set core -o link.o; cmp place/new.o core.o
[ -L link.o ]

# ESC, a quote, markup, a backslash, a newline, invalid UTF-8, a C1 control, a bidi override; then é.
evil='\x1b[2J"<&>\\\n\xff\xc2\x9b\xe2\x80\xae\xc3\xa9'
printf '%s\n' '.section .data.rel.ro,"aw"' '.globl _ZTI19XXXXXXXXXXXXXXXXXXX, _ZTI19YXXXXXXXXXXXXXXXXXX' \
    '_ZTI19XXXXXXXXXXXXXXXXXXX: .quad _ZTVN10__cxxabiv120__si_class_type_infoE+16, 1f, _ZTI19YXXXXXXXXXXXXXXXXXX' \
    '1: .asciz "19XXXXXXXXXXXXXXXXXXX"' | as -o evil.o
while IFS=: read -r offset _; do
    overwrite evil.o $((offset + 3)) "$evil"
done < <(grep -abo '19[XY]XXXXXXXXXXXXXXXXXX' evil.o)
name=$(printf '%b.o' "$evil"); mv evil.o "$name"
for command in nm "nm -lCA" "nm --tree" "nm --dot" "nm --json" verify "verify --json" "verify --junit" audit \
    "audit --json" "audit --junit" "diff all.o" "diff --json all.o" "fix -o x.o" "emit --set abi -o x.c --target"; do
    # shellcheck disable=SC2086
    zti $command "$name" >out 2>err || true
    says '\\x1b'; says 'é'
    never_says $'[\001-\011\013-\037\177\377]|\302\233|\342\200\256'
    case $command in
    *json*) jq -e .schema out >/dev/null ;;
    *junit) xmllint --noout out ;;
    *dot) same "the graph" "$(dot -Tplain out | cut -d' ' -f1 | sort | uniq -c | xargs)" "1 edge 1 graph 2 node 1 stop" ;;
    esac
done
expect 2 zti emit --types 'u4a*/b' -o x.c
