#!/bin/bash
# The source tarball builds and installs with no C++ compiler.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../../lib.sh"

expect 0 cpack --config "$ZTI_BUILD/CPackSourceConfig.cmake" -B .
tar xf zti-*.tar.gz
same "what the tarball leaves out" "$(tar tf zti-*.tar.gz | sed -En '/\/(\.git|build[^/]*)\//p')" ""
CXX=/nowhere expect 0 cmake -S zti-*/ -B fresh -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
expect 0 cmake --build fresh --parallel 2
expect 0 cmake --install fresh --prefix prefix
rm -r zti-*/ fresh; mv prefix elsewhere
elsewhere/bin/zti emit --set abi -o abi.o
expect 0 elsewhere/bin/zti verify --exact abi.o
