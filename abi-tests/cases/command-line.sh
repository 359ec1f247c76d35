#!/bin/bash
# Help, suggestions, colour, progress and completion.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

commands() {
    zti --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

options_of() {
    zti "$1" --help | grep -oE -- '^  ....--[a-z-]+' | cut -c7-
}

scenario_version() {
    expect 0 zti --version; says '^zti [0-9]+\.[0-9]+\.[0-9]+$'
}

scenario_commands_are_listed() {
    expect 2 zti; says Commands:
    same "commands" "$(commands | words)" "audit demangle diff emit fix link mangle nm targets types verify"
}

scenario_help() {
    for command in $(commands); do
        expect 0 zti "$command" --help; says "^  (.* \| )?zti $command"
        same "help $command" "$(zti help "$command")" "$(cat out)"
    done
}

scenario_man_page_has_every_option() {
    man --warnings -l "$SOURCE/docs/zti.1" >manual 2>err
    [ ! -s err ] || fail "the man page: $(cat err)"
    grep -qF "$(zti --version)" manual || fail "the man page is of another release"
    for command in $(commands); do
        for word in "zti $command" $(options_of "$command"); do
            grep -qF -- "$word" manual || fail "the man page lacks '$word'"
        done
    done
}

scenario_suggestions() {
    expect 2 zti verfy; says "did you mean 'verify'"
    expect 2 zti verify --stirct x; says "did you mean '--strict'"
}

scenario_bad_options() {
    expect 2 zti nm -Z x; says "unknown option '-Z'"
    expect 2 zti nm --tree=x x; says "takes no value"
    expect 2 zti verify --set; says "needs a value"
    expect 2 zti verify --set abi --set core x; says twice
    expect 2 zti types --set most; says "core, abi, gcc, clang and all"
}

scenario_bad_operands() {
    expect 2 zti verify; says "give files"
    expect 2 zti diff a; says missing
    expect 2 zti types extra; says "unexpected argument"
}

scenario_emit_refuses_and_writes_nothing() {
    expect 2 zti emit -o x.o; says "emit --set abi"; says "zti fix"
    expect 2 zti emit --set abi; says "-o OUT"
    expect 2 zti emit --set abi --types int -o x.o
    expect 2 zti emit --types , -o x.o
    expect 2 zti emit --types 'int **' -o x.o; says "compilers emit"
    expect 2 zti emit --set abi --format elf -o x.o
    [ ! -e x.o ] || fail "a refused command wrote a file"
}

scenario_tables_as_text_and_json() {
    for command in types targets "targets avr" "targets r600 --cpu cayman"; do
        read -ra arguments <<<"$command"
        same "$command --json" "$(zti "${arguments[@]}" --json | jq .schema)" 1
        expect 0 zti "${arguments[@]}"; says 'avr|r600|_Float16'
    done
}

on_terminal() { TERM=xterm script -qec "$1" /dev/null >out 2>err </dev/null || true; }

scenario_colour() {
    zti emit --set core -o core.o
    expect 1 zti verify core.o; never_says $'\033'
    on_terminal "zti verify core.o"; says $'\033\\[1;31merror'
    on_terminal "NO_COLOR=1 zti verify core.o"; says error; never_says $'\033'
}

scenario_no_object_on_a_terminal() {
    on_terminal "zti emit --set abi -o -"; says "does not belong on a terminal"
}

scenario_progress() {
    zti emit --set core -o core.o
    on_terminal "zti nm -u $(printf 'core.o %.0s' {1..20})"; says '\[20/20\] core.o'
}

complete_in_bash() {
    COMP_WORDS=(zti "$@") COMP_CWORD=$#
    _zti zti "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

scenario_bash_completion() {
    # shellcheck source=tools/completion/zti.bash
    . "$SOURCE/tools/completion/zti.bash"
    same "a command" "$(complete_in_bash ve)" verify
    same "an option" "$(complete_in_bash nm --tr)" --tree
    same "a target" "$(complete_in_bash emit --target s39)" s390x-linux-gnu
    same "a kind of vtable" "$(complete_in_bash nm --kind vt)" "vtable vtt"
    same "a compiler" "$(complete_in_bash link "$(basename "$CLANGXX")" | tr ' ' '\n' | sort -u)" "$(basename "$CLANGXX")"
    same "a type" "$(complete_in_bash emit --types _Float16)" _Float16
}

scenario_bash_completion_of_lists_and_of_link() {
    # shellcheck source=tools/completion/zti.bash
    . "$SOURCE/tools/completion/zti.bash"
    same "a list of kinds" "$(complete_in_bash nm --kind enum,array,vt)" "enum,array,vtable enum,array,vtt"
    same "a list of types" "$(complete_in_bash emit --types __fp16,_Float16)" __fp16,_Float16
    same "a value after =" "$(complete_in_bash emit --set = cl)" clang
    same "an option of link" "$(complete_in_bash link --quiet --no)" --no-mend
    same "the compiler's options" "$(complete_in_bash link c++ --)" ""
    same "the compiler's values" "$(complete_in_bash link --quiet c++ --target s39)" ""
    mkdir bin; install /dev/null bin/some-compiler; PATH=$PWD/bin:$PATH
    same "a compiler after an option" "$(complete_in_bash link --quiet some-comp)" some-compiler
    same "a compiler after a value" "$(complete_in_bash link --share lib some-comp)" some-compiler
    same "a compiler after = and a value" "$(complete_in_bash link --share = lib -- some-comp)" some-compiler
}

# zsh's own _describe needs a terminal, so a stand-in shows what it is offered.
# shellcheck disable=SC2016
complete_in_zsh() {
    zsh -fc '_describe() { print -l -- ${(P)2}; }; words=(zti $argv[2,-1]); CURRENT=$#words PREFIX=$words[-1]; source $1' \
        zsh "$SOURCE/tools/completion/zti.zsh" "$@" >out
}

scenario_zsh_completion() {
    complete_in_zsh ve; says '^verify:Judge'
    complete_in_zsh nm --; says '^--tree:draw the class hierarchy$'
    for command in $(commands); do
        complete_in_zsh "$command" --
        same "the options of $command" "$(cut -d: -f1 out)" "$(options_of "$command")"
    done
}

run_scenarios "$@"
