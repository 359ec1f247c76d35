#!/bin/bash
# Threads that call the library share nothing.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

gcc -pthread -I "$SOURCE/include" "$FIXTURES/threads.c" -L "$ZTI_BUILD" -lzti -Wl,-rpath,"$ZTI_BUILD" -o threads
expect 0 valgrind --quiet --tool=helgrind --error-exitcode=9 ./threads "$(library libstdc++.so g++)"
