# `zti nm --vtables --json` as the lines of layouts.awk. Only GCC's dump has VTTs and thunks' names.
def member:
    (index("7H")) as $at | .[$at + 1:$at + 8] as $class | .[$at + 8:] as $rest
    | if $rest[:2] == "D0" then "\($class)::~" elif $rest[:1] == "D" then "~" else "\($class)::\($rest[1:3])" end;

def what:
    if .value then "\(.role) \(.value)"
    elif .role == "vptr" then "vptr \(.symbol) \(.addend)"
    elif .pure then "pure"
    elif .deleted then "deleted"
    elif .symbol == null then (if .address then "unnamed" else "null" end)
    elif .role == "rtti" then "rtti \(.symbol)"
    elif .thunk then "thunk \(if $compiler == "gcc" then .symbol else .symbol | member end)"
    else "function \(.symbol | member)" end;

.vtables[] | select(.defined and (.symbol | index("7H")) and ($compiler == "gcc" or .kind != "vtt"))
| .symbol as $symbol | .entries | to_entries[]
| "\($symbol) \(.key) \(.value | what)\(if .value.unsure then " ?" else "" end)"
