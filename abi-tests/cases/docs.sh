#!/bin/bash
# Runs the examples of the README and the manual, against an installed zti, and holds its lists to the code.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# A block after <!-- file: NAME --> is saved under that name. In a console block, each "$ " line is
# run, and must print the lines that follow it, where "..." stands for anything. A command that
# shows no output must succeed.
cmake --install "$ZTI_BUILD" --prefix prefix >/dev/null
ln -s "$(command -v "$CLANGXX")" prefix/bin/clang++
export PATH=$PWD/prefix/bin:$PATH CMAKE_PREFIX_PATH=$PWD/prefix PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
export LD_LIBRARY_PATH=$PWD/prefix/lib docs=$SOURCE/docs

ran=0
run_example() {
    [ "$command" ] || return 0
    local status=0 pattern
    eval "set +o pipefail; $command" >printed 2>&1 </dev/null || status=$?
    pattern=$(sed 's/[][\\*?]/\\&/g; s/\.\.\./*/g' <<<"$shown")
    pattern=${pattern//$'\n*'/*}
    [[ $status == 0 || ($status == 1 && $shown) ]] || fail "$page: '$command' exited $status: $(cat printed)"
    # shellcheck disable=SC2053
    [[ $(cat printed) == $pattern ]] || same "$page: $command" "$(cat printed)" "${shown%$'\n'}"
    command='' shown='' ran=$((ran + 1))
}

anchors() { sed -En 's/^#+ //p' "$1" | tr -cd '[:alnum:] _\n-' | tr '[:upper:] ' '[:lower:]-'; }

for page in "$SOURCE"/README.md "$SOURCE"/docs/*.md; do
    cd "$(mktemp -d -p "$WORK")"
    unset CXX
    block='' file='' command='' shown=''
    while IFS= read -r line; do
        case $block:$line in
        ':<!-- file: '*) file=${line#*: }; file=${file% -->} ;;
        ':```'*) block=${line#'```'} ;;
        *':```') run_example; block='' file='' ;;
        'console:$ '*) run_example; command=${line#'$ '} ;;
        console:*) shown+=$line$'\n' ;;
        ?*:*) [[ ! $block || ! $file ]] || printf '%s\n' "$line" >>"$file" ;;
        esac
    done <"$page"
    while read -r link; do
        linked=$(dirname "$page")/${link%#*}
        [[ $link != '#'* ]] || linked=$page
        [ -e "$linked" ] || fail "$page links to $link"
        [[ $link != *'#'* ]] || anchors "$linked" | grep -xF -- "${link#*#}" >/dev/null || fail "$page links to $link"
    done < <(grep -oE '\]\([^)]+' "$page" | cut -c3-)
done

# documented WHAT NAMES PAGE: each name is on the page, as code.
documented() {
    local name
    [ "$2" ] || fail "no $1 was found"
    for name in $2; do
        grep -qE -- "[\`.]$name(\[\])?[?\`.]" "$SOURCE/docs/$3" || fail "$3 lacks the $1 $name"
    done
}
cd "$SOURCE"
documented key "$(grep -ohP '\b(put_(text|texts|optional|number|signed|flag|array)\(\w+, |list_open\()"\K[a-z_]+(?=")' tools/zti/*.c | sort -u)" json.md
documented finding "$(grep -rohP '"\K[a-z]+(-[a-z]+)+(?=")' src/jobs/{audit,verify,link} | sort -u)" findings.md
while read -r code; do
    grep -rqF "\"$code\"" src/jobs || fail "findings.md has $code, which nothing reports"
done < <(grep -oP '^\| `\K[a-z-]+' docs/findings.md)

echo "$ran examples ran"
[ "$ran" -gt 40 ]
