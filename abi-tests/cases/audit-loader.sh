#!/bin/bash
# Libraries are found, and symbols bound, as the loaders of glibc and musl really do it.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=abi-tests/picks.sh
. "$TESTS/picks.sh"

# agrees PROGRAM: zti finds an error exactly when the program does not start.
agrees() {
    local status=0
    "$1" 2>/dev/null || status=1
    expect $status zti audit "$1"
}

# lib/libouter.so, which needs lib/libinner.so.
nested_libraries() {
    mkdir -p bin lib
    echo 'int inner(void) { return 0; }' >inner.c
    $1 -shared -fPIC inner.c -o lib/libinner.so
    $1 -shared -fPIC -xc - -Llib -linner -o lib/libouter.so <<<'int inner(void); int outer(void) { return inner(); }'
}
program() { $1 -xc - -Llib -louter -Wl,-rpath-link,lib "${@:2}" -o bin/app <<<'int outer(void); int main(void) { return outer(); }'; }

scenario_glibc_search() {
    nested_libraries gcc
    mkdir "lib/$(gcc -print-multiarch)" foreign
    program gcc; agrees bin/app; says 'needs libouter.so, which was not found'
    LD_LIBRARY_PATH=/nowhere:lib agrees bin/app; says PASS
    $CLANG --target=aarch64-linux-gnu -fuse-ld="lld-$LLVM" -shared -nostdlib inner.c -o foreign/libinner.so
    LD_LIBRARY_PATH=foreign:lib agrees bin/app; says PASS
    program gcc -Wl,--disable-new-dtags,-rpath,"\${ORIGIN}/../lib"; agrees bin/app; says PASS
    ln -s bin/app link; agrees ./link; says PASS
    program gcc -Wl,--enable-new-dtags,-rpath,"\$ORIGIN/../lib"; agrees bin/app; says 'needs libinner'
    cp lib/*.so "lib/$(gcc -print-multiarch)"
    program gcc -Wl,--disable-new-dtags,-rpath,"\$ORIGIN/../\$LIB"; agrees bin/app; says PASS
    cp -r lib "$(ld.so --list-diagnostics | sed -n 's/^dl_platform="\(.*\)"/\1/p')"
    program gcc -Wl,--disable-new-dtags,-rpath,"\$ORIGIN/../\$PLATFORM"; agrees bin/app; says PASS
}

scenario_glibc_without_default_folders() {
    gcc -xc - -Wl,-z,nodefaultlib -o app <<<'int main(void) { return 0; }'
    agrees ./app; says 'needs libc.so.6'
    mkdir -p root/etc root/opt/lib; echo /opt/lib >root/etc/ld.so.conf
    cp "$(library libc.so.6 gcc)" root/opt/lib
    expect 0 zti audit --sysroot root app
}

# The loader goes by what ldconfig last found, not by ld.so.conf. qemu shows it the sysroot's.
scenario_glibc_cache() {
    local PATH=$PATH:/sbin format
    agrees_in_root() {
        local status=0
        "qemu-$(uname -m)" -L root bin/app 2>/dev/null || status=1
        same "the loader" $status "$1"; expect $status zti audit --sysroot root bin/app
    }
    nested_libraries gcc; program gcc
    mkdir -p root/etc root/lib root/opt; cp "$(library libc.so.6 gcc)" root/lib
    cp "$(readelf -l bin/app | sed -n 's/.*interpreter: \(.*\)]/\1/p')" root/lib
    : >root/etc/ld.so.conf; ldconfig -r root
    cp -r lib root/opt/lib; echo /opt/lib >root/etc/ld.so.conf
    agrees_in_root 1; says 'needs libouter.so'
    : >root/etc/ld.so.conf
    for format in new compat; do ldconfig -r root -c $format /opt/lib; agrees_in_root 0; done
    truncate -s 100 root/etc/ld.so.cache; agrees_in_root 1
}

scenario_glibc_hwcaps() {
    local newer=lib/glibc-hwcaps/x86-64-v2
    on_old_processor() { ld.so --glibc-hwcaps-mask none "$@"; }
    mkdir -p $newer
    good() { gcc -shared -fPIC -xc - -o "$1/liba.so" <<<'const void *_ZTI1A[2];'; }
    bad() { gcc -shared -fPIC -xc - -o "$1/liba.so" <<<'int other;'; }
    good $newer
    gcc -fPIC -xc - -L$newer -la -Wl,-rpath,"$PWD/lib" -o app <<<'extern char _ZTI1A[]; int main(void) { return !*(char *volatile[]){_ZTI1A}; }'
    agrees ./app; says PASS
    good lib; agrees ./app; says PASS
    bad $newer; agrees ./app; says FAIL; on_old_processor ./app
    bad lib; agrees ./app; says 'FAIL: 1 error'
    good $newer; ./app; fails on_old_processor ./app; expect 1 zti audit app
}

scenario_glibc_versions() {
    echo 'const void *_ZTI1A[2]; int other;' >a.c
    liba() { echo "$1" >a.map; gcc -shared -fPIC "${2:-a.c}" -Wl,--version-script=a.map,-soname,liba.so -o liba.so; }
    user() { gcc -fPIC -xc - -L. -la -Wl,-rpath,"$PWD" -o app <<<'extern char _ZTI1A[]; int main(void) { return !*(char *volatile[]){_ZTI1A}; }'; }
    liba '{ global: *; };'; user
    gcc -c -fPIC a.c; objcopy --redefine-sym _ZTI1A=_ZTI1A@OLD a.o
    liba 'OLD { other; };' a.o; agrees ./app; says PASS
    liba 'FIRST { other; }; OLD { };' a.o; agrees ./app; says 'error: version'
    # The version must be in the library that it was linked from, whoever defines the symbol.
    liba 'V1 { other; }; V2 { _ZTI1A; };'; user
    gcc -shared -fPIC a.c -o libshim.so
    LD_PRELOAD=./libshim.so ./app; expect 0 zti audit --preload libshim.so app
    liba 'V1 { global: other; local: *; };'
    LD_PRELOAD=./libshim.so fails ./app; expect 1 zti audit --preload libshim.so app; says 'error: version'
}

# A sysroot has its own ld.so.conf, and its absolute links stay inside it.
scenario_sysroot() {
    target=aarch64-linux-gnu
    mkdir -p root/etc/ld.so.conf.d root/opt/real root/opt/lib
    cp -a "/usr/$target/lib" root/lib
    mv root/lib/libstdc++.so.6* root/opt/real
    ln -s /opt/real/libstdc++.so.6 root/opt/lib/libstdc++.so.6
    $(cross_gxx $target) -DTYPE=int "$FIXTURES/catch.cc" -o app
    expect 1 zti audit --sysroot root app; says 'needs libstdc\+\+.so.6'
    echo 'include ld.so.conf.d/*.conf' >root/etc/ld.so.conf
    printf '\xef\xbb\xbf# ours\r\ninclude /etc/ld.so.conf\r\n  /opt/lib # here\r\n' >root/etc/ld.so.conf.d/opt.conf
    expect 0 zti audit --strict --sysroot root app
    expect 2 zti audit --sysroot absent app
}

scenario_musl_search() {
    nested_libraries musl-gcc
    program musl-gcc; agrees bin/app; says 'needs libouter.so'
    program musl-gcc -Wl,--enable-new-dtags,-rpath,"\$ORIGIN/../lib"; agrees bin/app; says PASS
    program musl-gcc -Wl,-rpath,"\$ORIGIN/../lib:/\$LIB"; agrees bin/app; says 'needs libouter.so'
    program musl-gcc -Wl,-rpath,/nowhere::/neither; (cd lib; agrees ../bin/app; says 'needs libouter.so')
    LD_LIBRARY_PATH="\$ORIGIN/../lib" agrees bin/app; says 'needs libouter.so'
    LD_LIBRARY_PATH=:lib agrees bin/app; says PASS
    # A loader in PREFIX/lib reads PREFIX/etc.
    loader=$(echo /lib/ld-musl-*.so.1)
    mkdir -p prefix/lib prefix/etc; cp -L "$loader" prefix/lib
    program musl-gcc -Wl,-dynamic-linker,"$PWD/prefix$loader"; agrees bin/app; says 'needs libouter.so'
    printf '/nowhere\n/lib:%s\n' "$PWD/lib" >"prefix/etc/$(basename "$loader" .so.1).path"
    agrees bin/app; says PASS
    mkdir -p root/usr/local; cp -r lib root/usr/local
    program musl-gcc; expect 0 zti audit --sysroot root bin/app
}

# A type_info and a runtime in C, so that the same libraries load under glibc and musl.
binding_parts() {
    gcc -shared -nostdlib -fPIC -xc - -Wl,-soname,libc++abi.so.1 -o libc++abi.so.1 <<<'void *_ZTVN10__cxxabiv117__class_type_infoE[4] = {""};'
    cat >type.c <<'END'
extern void *_ZTVN10__cxxabiv117__class_type_infoE[];
__attribute__((weak)) const char _ZTS1T[] = "1T";
__attribute__((weak)) const void *_ZTI1T[] = {_ZTVN10__cxxabiv117__class_type_infoE + 2, _ZTS1T};
__attribute__((visibility("default"))) const void *name(void) { return _ZTI1T[1]; }
END
    gcc -fPIC -c type.c -o plain.o
    gcc -fPIC -c type.c -fvisibility=hidden -o hidden.o
    gcc -fPIC -S type.c -o - | sed 's/[@%]object/%gnu_unique_object/' | gcc -c -xassembler - -o unique.o
    gcc -c -fPIC -xc - -o host.o <<'END'
#include <dlfcn.h>
int main(int count, char **words) {
    const void *first = 0;
    for (int i = 1; i < count; i += 2) {
        void *library = dlopen(words[i + 1], RTLD_NOW | (words[i][2] == 'g' ? RTLD_GLOBAL : RTLD_LOCAL));
        const void *name = ((const void *(*)(void))dlsym(library, "name"))();
        if (first && name != first)
            return 1;
        first = name;
    }
    return 0;
}
END
}

scenario_binding() {
    local seeds=${ZTI_SEEDS:-1-25} seed number object flag how words linked status outcomes=()
    binding_parts
    for ((seed = ${seeds%-*}; seed <= ${seeds#*-}; seed++)); do
        seed_picks "$seed"
        words=() linked=()
        for number in 1 2 3; do
            pick object plain plain plain plain unique unique unique hidden
            pick flag -O1 -O1 -O1 -O1 -O1 -Bsymbolic --default-symver --default-symver
            pick how --plugin --plugin --global --global linked needed
            [ "$how" != needed ] || [ $number = 1 ] || flag+=",-l$((number - 1))"
            gcc -shared -nostdlib -Wl,--no-as-needed "$object.o" -L. "-Wl,$flag,-soname,lib$number.so,-rpath,$PWD" libc++abi.so.1 -o lib$number.so
            [ "$how" != linked ] || linked+=("-l$number")
            [ "$how" = --global ] || how=--plugin
            words+=("$how" "./lib$number.so")
        done
        for compiler in gcc musl-gcc; do
            $compiler host.o -L. -Wl,--no-as-needed,-rpath,"$PWD" "${linked[@]}" -o app
            status=0; ./app "${words[@]}" || status=$?
            echo "seed $seed, $compiler"; expect $status zti audit app "${words[@]}"
            outcomes+=("$compiler:$status")
        done
    done
    same outcomes "$(sorted "${outcomes[@]}")" "gcc:0 gcc:1 musl-gcc:0 musl-gcc:1"
}

# No Android loader can be run here, so these are the rules as its source has them.
scenario_android() {
    android() { $CLANG --target=aarch64-linux-android24 -nostdlib -fuse-ld="lld-$LLVM" -fPIC "$@"; }
    mkdir -p device/system/lib64 ndk/usr/lib/aarch64-linux-android/24 app stubs
    android -shared -xc - -Wl,-soname,libc++_shared.so -o app/libc++_shared.so <<<'void *_ZTVN10__cxxabiv117__class_type_infoE[4] = {""};'
    android -shared -xc /dev/null -Wl,-soname,liblog.so -o stubs/liblog.so
    android -pie -xc - -Lapp -lc++_shared -o tool <<<'void _start(void) {}'
    expect 1 zti audit tool; says 'needs libc\+\+_shared.so'
    cp app/libc++_shared.so device/system/lib64; cp app/libc++_shared.so ndk/usr/lib/aarch64-linux-android/24
    expect 0 zti audit --sysroot device tool; expect 0 zti audit --sysroot ndk tool
    jni() { android -shared -xc++ - -Lapp -Lstubs -lc++_shared -llog "${@:2}" -o "app/lib$1.so" <<<'struct Error {}; void f() { throw Error(); }'; }
    jni a; jni b
    expect 1 zti audit --json --plugin app; same app "$(findings error)" _ZTI5Error:split-identity; says -z,global
    expect 1 zti audit --global app/liba.so --plugin app/libb.so
    jni a -Wl,-z,global; expect 0 zti audit --strict --plugin app
}

scenario_installed_programs() {
    mapfile -t programs < <(for program in /usr/bin/* "/usr/lib/llvm-$LLVM"/bin/*; do
        [ ! -f "$program" ] || [ -L "$program" ] || echo "$program"
    done | xargs grep -la 'libstdc++\.so\.6' | while read -r program; do
        [ "$(head -c 4 "$program")" != $'\177ELF' ] || echo "$program"
    done 2>/dev/null)
    [ ${#programs[@]} -ge 23 ] || fail "only ${#programs[@]} C++ programs to audit"
    # LLVM, built by Clang, has a few private classes of one name.
    expect 0 zti audit --strict --allow name-clash "${programs[@]}"
}

run_scenarios "$@"
