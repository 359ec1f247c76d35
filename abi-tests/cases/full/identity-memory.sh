#!/bin/bash
# Whichever allocation fails, the audit of a process says so, or gives its whole report.
# Not under sanitizers, whose runtime does not go with preloading.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

scenario_each_allocation_fails() {
    gcc -shared -fPIC -xc - -o failing.so <<'END'
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
static int fails(void) {
    static long calls;
    if (++calls != atol(getenv("FAIL_AT")))
        return 0;
    errno = ENOMEM;
    return write(3, "!", 1) || 1;
}
void *malloc(size_t size) { return fails() ? NULL : __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return fails() ? NULL : __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return fails() ? NULL : __libc_realloc(old, size); }
END
    mkdir plugins
    plugin() { $2 -std=c++17 -shared -fPIC -fvisibility=hidden "$FIXTURES/identity/types.cc" "${@:3}" -o "plugins/$1.so"; }
    plugin a "$LIBCXX" -s; cp plugins/a.so plugins/b.so
    plugin c "$CLANGXX"; plugin d g++ -D_GLIBCXX_USE_CXX11_ABI=0
    # This spares the loader's configuration: glibc 2.36's glob() aborts when an allocation fails.
    LD_LIBRARY_PATH=/usr/lib/$(gcc -print-multiarch)
    export LD_LIBRARY_PATH
    expect 1 zti audit --plugin plugins
    says two-runtimes; says 'own type_info'; says abi-mismatch
    mv out whole
    local at=0 status
    echo ! >failed
    while [ -s failed ]; do
        status=0 at=$((at + 1))
        FAIL_AT=$at LD_PRELOAD=$PWD/failing.so zti audit --plugin plugins >out 2>err 3>failed || status=$?
        [[ $status == 2 && -s err ]] || same "allocation $at, which gave $status" "$(cat out)" "$(cat whole)"
    done
    [ $at -gt 100 ] || fail "only $at allocations"
}

run_scenarios "$@"
