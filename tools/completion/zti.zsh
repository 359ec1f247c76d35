#compdef zti
# The commands and options come from zti's help, so they cannot go stale.

local program=${words[1]/#\~\//$HOME/} previous=$words[CURRENT-1]
local -a choices
local -i compiler=3

if [[ $words[2] == link ]] && (( CURRENT > 2 )); then
    while (( compiler < CURRENT )) && [[ $words[compiler] == -* ]]; do
        [[ $words[compiler] == --(types|share) ]] && (( compiler++ ))
        (( compiler++ ))
    done
    # From the compiler on, the line is that command's to complete.
    if (( compiler < CURRENT )) || [[ $compiler == $CURRENT && $PREFIX != -* ]]; then
        shift $(( compiler - 1 )) words
        (( CURRENT -= compiler - 1 ))
        _normal
        return
    fi
fi
if [[ $PREFIX == --*=* ]]; then
    previous=${PREFIX%%=*}
    compset -P 1 '*='
fi
[[ $previous == --(types|kind) ]] && compset -P '*,'

if [[ $CURRENT == 2 && $PREFIX == -* ]]; then
    compadd -- --help --version
elif (( CURRENT == 2 )) || [[ $CURRENT == 3 && $words[2] == help ]]; then
    choices=(${(f)"$($program --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\)  */\1:/p')"})
    _describe command choices
elif [[ $PREFIX == -* ]]; then
    choices=(${(f)"$($program $words[2] --help 2>/dev/null |
        sed -n '/^Options:/,/^$/s/^  ....\(--[a-z-]*\).*  \([^ ].*\)/\1:\2/p')"})
    _describe option choices
else
    case $previous in
    --set) compadd core abi gcc clang all ;;
    --format) compadd o a c map txt ;;
    --code-object-version) compadd 4 5 6 ;;
    --arch) compadd x86_64 x86_64h arm64 arm64e arm64_32 ;;
    --long-double) compadd 64 ibm ieee ;;
    --kind) compadd fundamental pointer member-pointer array function enum class {si,vmi}-class unknown \
        {,construction-}vtable vtt ;;
    --target | --aux-target | targets) compadd $($program targets | awk 'NR > 1 { print $1 }') ;;
    --cpu) compadd $($program targets amdgcn | sed -n 's/^processors://p') ;;
    --types) compadd $($program types | awk 'NR > 1 && substr($0, 1, 20) ~ /^[^ (]+ +$/ { print $1 }') ;;
    --sysroot | --share) _directories ;;
    --cxx) _command_names -e ;;
    *) _files ;;
    esac
fi
