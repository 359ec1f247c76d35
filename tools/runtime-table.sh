#!/bin/bash
# runtime-table.sh NAME=FILE...: the table of docs/runtimes.md. Runtimes that are alike share a row.
# With no arguments: this machine's libstdc++ and libc++abi, and Debian's cross runtimes.
set -euo pipefail
export LC_ALL=C

if [ $# = 0 ]; then
    for file in /usr/*-linux-*/lib/libstdc++.so.6; do set -- "$@" "libstdc++.so=$file"; done
    for file in /usr/lib/gcc{,-cross}/*/"$(/usr/bin/gcc -dumpversion)"/libsupc++.a; do set -- "$@" "libsupc++.a=$file"; done
    for file in /usr/lib/*-linux-*/libc++abi.{so.1,a}; do set -- "$@" "${file##*/}=$file"; done
fi

for runtime; do
    { zti verify --json "${runtime#*=}" || [ $? = 1 ]; } | jq --arg name "${runtime%%=*}" '
        def plain(test): [.findings[] | select(test and (.symbol | startswith("_ZTIP") | not)) | .symbol[4:]];
        def cell: if length == 0 then "none" else map("`\(.)`") | join(" ") end;
        { target: (.files[0].target | sub("-linux-gnu(abi64)?"; " ") | sub(" $"; "")), name: $name,
          cells: [(plain(.code == "missing" and .severity == "error") | cell),
                  ([.findings[] | select(.code != "missing" and .severity == "error") | "\(.symbol) \(.code)"] | cell),
                  (if .warnings > 0 then "yes" else "no" end),
                  (plain(.code == "extra") | map(select(test("__SV|__vector") | not)) | cell)] }'
done | jq -rs '"| Runtime | Targets | Lacks | Errors | Decimal warning | Also has |", "|---|---|---|---|---|---|",
    (group_by([.name, .cells])[] | "| \(.[0].name) | \(map(.target) | join(", ")) | \(.[0].cells | join(" | ")) |")'
