#!/bin/bash
# The C output under MinGW's compilers.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

scenario_link_time_optimisation() {
    zti emit --types _Float16 -o rtti.c
    printf '#include <typeinfo>\nstruct S {};\nint main(int n, char **) { return !*(n ? typeid(_Float16) : typeid(S *)).name(); }' >app.cc
    x86_64-w64-mingw32-g++ -O2 -flto -Wall -Werror app.cc rtti.c -o app.exe
    i686-w64-mingw32-g++ -msse2 -O2 -flto -Wall -Werror app.cc rtti.c -o app.exe
}

scenario_hidden() {
    exports() { "llvm-readobj-$LLVM" --coff-exports lib.dll | awk '/DF16_/ { count++ } END { print count + 0 }'; }
    zti emit --types _Float16 -o visible.c; zti emit --types _Float16 --hidden -o hidden.c
    echo 'int f() { return 0; }' >lib.cc
    for compiler in x86_64-w64-mingw32-g++ i686-w64-mingw32-g++ "$CLANGXX --target=x86_64-w64-mingw32"; do
        $compiler -Wall -Werror -shared lib.cc -xc++ visible.c -o lib.dll; same "$compiler, visible" "$(exports)" 6
        $compiler -Wall -Werror -shared lib.cc -xc++ hidden.c -o lib.dll; same "$compiler, hidden" "$(exports)" 0
    done
}

run_scenarios "$@"
