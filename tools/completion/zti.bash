# Bash completion for zti. The commands and options come from its help, so they cannot go stale.
# shellcheck shell=bash
_zti_commands() { "$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'; }

# The place that the compiler has, or would have, in `zti link [OPTION]... [--] COMMAND...`.
_zti_compiler_at() {
    local i
    for ((i = 2; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        --types | --share) [[ ${COMP_WORDS[++i]} != = ]] || ((++i)) ;;
        -*) ;;
        *) break ;;
        esac
    done
    echo "$i"
}

_zti() {
    local program=${1/#\~\//$HOME/} current=$2 previous=$3 words='' listed='' compiler_at=-1
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    if [[ ${COMP_WORDS[1]} == link ]] && ((COMP_CWORD > 1)); then
        compiler_at=$(_zti_compiler_at)
        ((compiler_at >= COMP_CWORD)) || return 0 # the rest is the compiler's
    fi
    case $previous in
    --set) words='core abi gcc clang all' ;;
    --format) words='o a c map txt' ;;
    --code-object-version) words='4 5 6' ;;
    --arch) words='x86_64 x86_64h arm64 arm64e arm64_32' ;;
    --long-double) words='64 ibm ieee' ;;
    --kind) words='fundamental pointer member-pointer array function enum class si-class vmi-class unknown
        vtable construction-vtable vtt' ;;
    --types) words=$("$program" types | awk 'NR > 1 && substr($0, 1, 20) ~ /^[^ (]+ +$/ { print $1 }') ;;
    help) words=$(_zti_commands "$program") ;;
    --cxx) words=$(compgen -c -- "$current") ;;
    --target | --aux-target | targets) words=$("$program" targets | awk 'NR > 1 { print $1 }') ;;
    --cpu) words=$("$program" targets amdgcn | sed -n 's/^processors://p') ;;
    esac
    if ((COMP_CWORD == 1)); then
        words="--help --version $(_zti_commands "$program")"
    elif [[ $current == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n '/^Options:/,/^$/s/^  ....\(--[a-z-]*\).*/\1/p')
    elif ((compiler_at == COMP_CWORD)); then
        words=$(compgen -c -- "$current")
    elif [[ $current == *,* ]]; then
        listed=${current%,*}, current=${current##*,}
    fi
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "$current")
}
complete -o default -F _zti zti
