#!/bin/bash
# The installed files, the library's exports, and the .deb.
# Not under sanitizers, whose runtime does not go with installing, preloading or a cap on memory.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

main_job() {
    "$1/bin/zti" emit --set abi -o abi.o
    expect 0 "$1/bin/zti" verify --exact abi.o
}

install_and_move() {
    cmake --install "$ZTI_BUILD" --prefix first >/dev/null; mv first moved
    export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig LD_LIBRARY_PATH=$PWD/moved/lib
    read -ra flags < <(pkg-config --cflags --libs zti)
}

runs_the_example() {
    expect 0 "$1" "$(library libstdc++.so g++)"
    says '^missing: half const\*$'; same "$1" "$(rtti_symbols half.o)" "$(family Dh)"
}

scenario_runs_where_it_is_moved() {
    install_and_move; main_job moved
}

scenario_exports() {
    install_and_move
    public=$(grep -oE '\bzti_[a-z_]+\(' -h "$SOURCE"/include/zti/*.h | tr -d '(' | words)
    same "the shared library" "$(nm -Dj --defined-only moved/lib/libzti.so | sed 's/@.*//; /^ZTI_/d' | words)" "$public"
    same "the static library" "$(nm -gj --defined-only moved/lib/libzti.a | words)" "$public"
    expect 0 readelf -d moved/lib/libzti.so; says 'SONAME.*libzti\.so\.1\]'
}

scenario_never_prints_or_exits() {
    expect 0 nm -uj "$ZTI_BUILD/libzti.a"; says '^malloc$'
    never_says '^(_?exit|abort|(__)?f?printf(_chk)?|puts|perror|stdout|stderr)$'
}

scenario_only_the_demangler_of_libiberty() {
    others=$(nm -A --defined-only --extern-only "$(library libiberty.a gcc)" 2>/dev/null | awk '!/:cp-demangle\.o:/ { print $NF }')
    [[ $others == *xmalloc* ]]
    for file in zti libzti.a; do
        defined=$(nm -j --defined-only --extern-only "$ZTI_BUILD/$file"; nm "$ZTI_BUILD/$file" | awk '$2 == "t" && $3 ~ /^(cplus_|x[a-z]*alloc)/ { print $3 }')
        [[ $defined == *cplus_demangle_v3_callback* ]]
        same "$file" "$(without "$defined" "$others")" "$(words <<<"$defined")"
    done
}

scenario_header() {
    install_and_move
    for compiler in "gcc -std=c11" "$CLANG -std=c11" "g++ -xc++ -std=c++11"; do
        echo '#include <zti/zti.h>' | $compiler -Wall -Wextra -pedantic -Werror -fsyntax-only "${flags[0]}" "-x$([[ $compiler == g++* ]] && echo c++ || echo c)" -
    done
}

scenario_program_of_the_first_release() {
    install_and_move
    gcc -std=c11 -Wall -Werror "$FIXTURES/client-0.1.c" "${flags[@]}" -o client
    expect 0 ./client "$(library libstdc++.so g++)"
    same "what it lists" "$(words <out)" "$(rtti_symbols -D --defined-only "$(library libstdc++.so g++)")"
}

scenario_example_shared() {
    install_and_move
    gcc -std=c11 -Wall -Wextra -Werror "$SOURCE/docs/example.c" "${flags[@]}" -o example
    runs_the_example ./example
}

scenario_example_static() {
    install_and_move
    read -ra private < <(pkg-config --static --libs-only-l zti | sed s/-lzti//)
    gcc "$SOURCE/docs/example.c" "${flags[0]}" moved/lib/libzti.a "${private[@]}" -o example
    runs_the_example ./example
}

scenario_example_through_cmake() {
    install_and_move
    mkdir client; cat >client/CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(client C)
find_package(zti 0.1 REQUIRED)
foreach(library zti static)
  add_executable(\${library} "$SOURCE/docs/example.c")
  target_link_libraries(\${library} PRIVATE zti::\${library})
endforeach()
END
    expect 0 cmake -S client -B client/build -DCMAKE_PREFIX_PATH="$PWD/moved"; expect 0 cmake --build client/build
    runs_the_example client/build/zti; runs_the_example client/build/static
}

scenario_deb() {
    expect 0 cpack --config "$ZTI_BUILD/CPackConfig.cmake" -B .
    dpkg-deb -x zti_*.deb root; main_job root/usr
    dpkg-deb -f zti_*.deb Depends >out; says libelf1; says libc6
    # What libzti.a is linked with.
    dpkg-deb -f zti_*.deb Suggests >out
    read -ra libraries < <(sed -n 's/^Libs.private://p' "$ZTI_BUILD/zti.pc")
    for library in "${libraries[@]}"; do says "lib${library#-l}-dev"; done
    ls root/usr/share/{man/man1/zti.1*,bash-completion/completions/zti,zsh/*/_zti,doc/zti/copyright} >/dev/null
}

run_scenarios "$@"
