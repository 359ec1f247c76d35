# Holds zti diff --breaking to what a running old program calls. For cases that have read lib.sh.
# shellcheck shell=bash

# The seeds of the hierarchies that the JSON in out has changes in.
changed_seeds() { jq -r '.changes[].type | capture("^h(?<seed>[0-9]+)::").seed' out | words; }
seeds_of() { awk -v kinds="^($1)\$" '$2 ~ kinds { print $1 }' edits | words; }

# judge_edits FIRST LAST COMPILER...: the libraries are stripped; $LINK_FLAGS are only theirs.
judge_edits() {
    local side astray harmless
    awk -v first="$1" -v last="$2" -f "$TESTS/edits.awk"
    for side in old new; do
        mkdir -p $side
        # shellcheck disable=SC2086
        "${@:3}" -w -shared -fPIC -s ${LINK_FLAGS:-} $side.cc -o $side/libedits.so
    done
    # A function that is gone must not keep the other hierarchies from loading.
    "${@:3}" -w -O0 -fPIC -c program.cc; objcopy --weaken program.o
    "${@:3}" program.o -Lold -Wl,--no-as-needed -ledits -o program
    ulimit -c 0
    same "with the old library" "$(LD_LIBRARY_PATH=old ./program)" ""
    astray=$(LD_LIBRARY_PATH=new ./program 2>/dev/null | words)
    harmless=$(seeds_of 'class|body|override')
    [ "$astray" ] || fail "no edit broke the program"
    [ "$harmless" ] || fail "no edit was harmless"
    same "harmless edits that broke it" "$(without "$harmless" "$astray")" "$harmless"

    zti nm --baseline old/libedits.so >baseline.json
    for side in old/libedits.so baseline.json; do
        expect 1 zti diff --breaking --json $side new/libedits.so
        same "$side: broken, and passed" "$(without "$astray" "$(changed_seeds)")" ""
        same "$side: harmless, and passed" "$(without "$harmless" "$(changed_seeds)")" "$harmless"
    done
    echo "$(wc -l <edits) edits: $(wc -w <<<"$astray") broke the program, $(wc -w <<<"$harmless") were" \
        "harmless, and zti failed $(changed_seeds | wc -w)"
}
