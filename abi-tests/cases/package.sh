#!/bin/bash
# The installed files, the library's exports, the .deb and the source tarball.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

main_job() {
    "$1/bin/zti" emit --set abi -o abi.o
    expect 0 "$1/bin/zti" verify --exact abi.o
}

cmake --install "$ZTI_BUILD" --prefix first >/dev/null; mv first moved
main_job moved
export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig
public=$(grep -oE '\bzti_[a-z_]+\(' -h "$SOURCE"/include/zti/*.h | tr -d '(' | words)
same "the shared library" "$(nm -Dj --defined-only moved/lib/libzti.so | sed 's/@.*//; /^ZTI_/d' | words)" "$public"
same "the static library" "$(nm -gj --defined-only moved/lib/libzti.a | words)" "$public"
expect 0 readelf -d moved/lib/libzti.so; says 'SONAME.*libzti\.so\.1\]'
nm -uj moved/lib/libzti.a >out
never_says '^(_?exit|abort|f?printf|puts|perror|stdout|stderr|signal)$'
same "mutable globals" "$(size -A "$ZTI_BUILD"/src/CMakeFiles/zti_objects.dir/*/*.o | awk '/^\.(data|bss) / && $2')" ""

read -ra flags < <(pkg-config --cflags --libs zti)
for compiler in "gcc -std=c11" "$CLANG -std=c11" "g++ -xc++ -std=c++11"; do
    echo '#include <zti/zti.h>' | $compiler -Wall -Wextra -pedantic -Werror -fsyntax-only "${flags[0]}" "-x$([[ $compiler == g++* ]] && echo c++ || echo c)" -
done
gcc -std=c11 -Wall -Wextra -Werror "$SOURCE/docs/example.c" "${flags[@]}" -o shared
gcc "$SOURCE/docs/example.c" "${flags[0]}" moved/lib/libzti.a -lelf -ljson-c -o static
mkdir client; cat >client/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(client C)
find_package(zti REQUIRED)
add_executable(client "$SOURCE/docs/example.c")
target_link_libraries(client PRIVATE zti::zti)
END
expect 0 cmake -S client -B client/build -DCMAKE_PREFIX_PATH="$PWD/moved"; expect 0 cmake --build client/build
for example in ./shared ./static client/build/client; do
    LD_LIBRARY_PATH=moved/lib expect 0 $example "$(library libstdc++.so g++)"
    says '^missing: half const\*$'; same "$example" "$(rtti_symbols half.o)" "$(family Dh)"
done

expect 0 cpack --config "$ZTI_BUILD/CPackConfig.cmake" -B .
dpkg-deb -x zti_*.deb root; main_job root/usr
dpkg-deb -f zti_*.deb Depends >out; says libelf1; says libc6
ls root/usr/share/{man/man1/zti.1*,bash-completion/completions/zti,zsh/*/_zti,doc/zti/copyright} >/dev/null

[ "${ZTI_TEST_ALL:-}" ] || exit 0
expect 0 cpack --config "$ZTI_BUILD/CPackSourceConfig.cmake" -B .
tar xf zti-*.tar.gz
same "what the tarball leaves out" "$(tar tf zti-*.tar.gz | sed -En '/\/(\.git|build[^/]*)\//p')" ""
CXX=/nowhere expect 0 cmake -S zti-*/ -B fresh -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
expect 0 cmake --build fresh --parallel 2
expect 0 cmake --install fresh --prefix prefix
rm -r zti-*/ fresh; mv prefix elsewhere; main_job elsewhere
