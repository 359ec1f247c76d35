#!/bin/bash
# The rules of docs/architecture.md that a tool can hold the code to.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# objects TARGET FOLDER
objects() { find "$ZTI_BUILD" -path "*/CMakeFiles/$1.dir/*" -name '*.o' | while read -r object; do
    # A build folder keeps the objects of sources that have gone.
    [ ! -e "$SOURCE/$2/$(sed 's#.*\.dir/##; s#\.o$##' <<<"$object")" ] || echo "$object"
done; }

# calls TARGET FOLDER: a line "USER DEFINER" for each pair of its files.
calls() {
    objects "$@" | xargs nm -A | sed 's#^[^:]*\.dir/##; s#\.o:[0-9a-f ]*\([A-Za-z]\) # \1 #' | awk '
        $2 == "U" { uses[$1, $3] } $2 ~ /[TDR]/ { home[$3] = $1 }
        END { for (use in uses) { split(use, part, SUBSEP); if (part[2] in home) print part[1], home[part[2]] } }'
}

scenario_no_circles_in_the_library() {
    calls zti_objects src >edges; [ -s edges ]
    expect 0 tsort edges
}

scenario_calls_go_down_the_table() {
    calls zti_objects src >edges; [ -s edges ]
    same "calls that go up" "$(awk -F '[/ ]' '
        NR == FNR { if (/^\| `src\//) { sub(/`/, "", $3); row[$3] = FNR }; next }
        { split($0, file, " "); split(file[2], to, "/") }
        !($1 in row) || row[$1] > row[to[1]]
    ' "$SOURCE/docs/architecture.md" edges)" ""
}

scenario_no_circles_in_the_command() {
    calls zti_cli tools >edges; [ -s edges ]
    expect 0 tsort edges
}

scenario_the_files_named_exist() {
    find "$SOURCE"/{src,tools,abi-tests} -type f >files
    grep -oE '[a-z_/-]+\.(c|h|cc|sh|map)\b' "$SOURCE/docs/architecture.md" >named
    while read -r name; do
        grep -qF -- "/$name" files || fail "there is no $name"
    done <named
}

scenario_no_mutable_globals() {
    objects zti_objects src | xargs size -A >sections; grep -q '^\.text' sections
    same "writable data" "$(awk '/:$/ { file = $1 } /^\.t?(data|bss)/ && !/^\.data\.rel\.ro/ && $2 { print file, $1 }' sections)" ""
}

scenario_elf_stays_in_its_folder() {
    elf='include <(g?elf|libelf|link)\.h>|\b(G?Elf[0-9]*_|ELF[A-Z_]|(EM|SH[TFN]|ST[BTV]|DT|PT|EF)_[A-Z0-9])'
    grep -rqE "$elf" "$SOURCE/src/format/elf"
    same "files that name ELF's things" "$(cd "$SOURCE"; grep -rlE "$elf" src tools/zti | sed '\#^src/format/elf/#d')" ""
}

scenario_formats_stay_behind_the_seam() {
    inside='include "format/[a-z]+/'
    same "files that include a format's header" "$(cd "$SOURCE/src"; grep -rlE "$inside" . | sed -E '\#^./format/[a-z]+/#d')" ./format/formats.c
}

scenario_the_command_sees_only_the_public_header() {
    objects zti_cli tools | xargs nm -uj >used
    objects zti_objects src | xargs nm -gj --defined-only | grep -v '^zti_' >private
    same "private calls" "$(without "$(cat used)" "$(cat private)")" "$(words <used)"
}

run_scenarios "$@"
