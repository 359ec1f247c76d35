#!/bin/bash
# Output is whole or absent, it never replaces an input, and names from a file stay text.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

make_place() { mkdir place; echo precious >place/rtti.o; chmod 640 place/rtti.o; }
untouched() { same "$1" "$(ls -A place; cat place/rtti.o)" $'rtti.o\nprecious'; }

scenario_that_cannot_be_written() {
    make_place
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
}

# Interrupted, or racing each other, writers leave one whole file and nothing else.
scenario_is_whole() {
    make_place; zti emit --set all -o all.o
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
}

# spares FILE OPTION COMMAND...: with that option naming the file in any way, the command is refused.
spares() {
    local name
    cp "$1" before; ln -sf "$1" soft; ln -f "$1" hard
    for name in "$1" "./$1" soft hard; do
        expect 2 zti "${@:3}" "$2$name"; says "both an input and the output"
    done
    cmp before "$1"
}

make_inputs() {
    cc -xc -c - -o a.o <<<'extern char _ZTIDh[]; char *use = _ZTIDh;'
    zti emit --set abi -o abi.o; zti emit --set abi -o abi.txt
    ar rcT thin.a a.o; echo 'INPUT(thin.a abi.txt)' >inner.ld; echo 'INPUT(inner.ld)' >outer.ld
}

scenario_replaces_no_input() {
    make_inputs; ar rc mine.a abi.o a.o
    spares mine.a -o fix mine.a
    spares a.o -o fix thin.a
    spares a.o -o fix outer.ld
    spares abi.o -o fix --runtime abi.o a.o
    spares abi.txt -o fix --runtime outer.ld a.o
    spares abi.o -o fix --like abi.o a.o
    spares abi.o -o emit --set abi --like abi.o
    spares inner.ld -o emit --set abi --like outer.ld
    : >empty.log; spares empty.log -o fix empty.log
}

scenario_report_replaces_no_input() {
    make_inputs
    spares a.o --junit= audit a.o
    spares abi.txt --junit= audit --runtime abi.txt a.o
    spares abi.txt --junit= verify outer.ld
    spares abi.txt --junit= verify --with abi.txt abi.o
    spares abi.txt --junit= verify --set nonsense abi.o abi.txt
    spares abi.txt --junit= diff abi.o abi.txt
    spares a.o --junit= verify --like thin.a abi.o
    # shellcheck disable=SC2094
    spares abi.txt --junit= verify - <abi.txt
    echo 'not a report' >report; expect 0 zti verify --junit=report abi.o; xmllint --noout report
    expect 1 zti verify --set all --junit=report abi.o; grep -q _ZTI report
    expect 0 zti verify --junit=report abi.o
}

scenario_report_replaces_nothing_found_by_a_search() {
    cc -shared -xc /dev/null -o libdep.so; echo 'INPUT(-l:libstdc++.so.6)' >libstdc++.so
    cc -xc - -xnone -Wl,--no-as-needed ./libdep.so -o app <<<'int main(void) { return 0; }'
    spares libdep.so --junit= audit app
    spares libstdc++.so --junit= verify --cxx "c++ -L$PWD"
}

scenario_printed_commands_run() {
    local folder
    for folder in $'caf\351' $'it\'s 100%\t\\' é; do
        mkdir "$folder"; zti emit --target s390x-linux-gnu --set core -o "$folder/core.o"
        expect 1 zti verify "$folder/core.o"; tail -n 1 out | sh; rm rtti.o
    done
}

scenario_a_dynamic_program_is_not_called_static() {
    c++ -xc++ - -s -static-libstdc++ -o app <<<'int main() { throw 1; }'
    expect 2 zti verify app; says "no symbol table"; never_says "statically"
}

scenario_names_stay_text() {
    zti emit --set all -o all.o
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
}

run_scenarios "$@"
