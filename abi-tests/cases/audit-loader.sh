#!/bin/bash
# Dependencies are found where the loader finds them, and real programs are sound.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# agrees PROGRAM: zti finds every library exactly when the program starts.
agrees() {
    local status=0
    "$1" 2>/dev/null || status=1
    expect $status zti audit "$1"
    [ $status = 0 ] || says 'needs lib(inner|outer).so, which was not found'
}
mkdir -p bin lib "lib/$(gcc -print-multiarch)" foreign
echo 'int inner(void) { return 0; }' >inner.c
gcc -shared -fPIC inner.c -o lib/libinner.so
echo 'int inner(void); int outer(void) { return inner(); }' | gcc -shared -fPIC -xc - -Llib -linner -o lib/libouter.so
program() { echo 'int outer(void); int main(void) { return outer(); }' | gcc -xc - -Llib -louter -Wl,-rpath-link,lib "$@" -o bin/app; }

program; agrees bin/app; says libouter
LD_LIBRARY_PATH=/nowhere:lib agrees bin/app; says PASS
$CLANG --target=aarch64-linux-gnu -fuse-ld="lld-$LLVM" -shared -nostdlib inner.c -o foreign/libinner.so
LD_LIBRARY_PATH=foreign:lib agrees bin/app; says PASS
program -Wl,--disable-new-dtags,-rpath,"\${ORIGIN}/../lib"; agrees bin/app; says PASS
ln -s bin/app link; agrees ./link; says PASS
program -Wl,--enable-new-dtags,-rpath,"\$ORIGIN/../lib"; agrees bin/app; says libinner
cp lib/*.so "lib/$(gcc -print-multiarch)"
program -Wl,--disable-new-dtags,-rpath,"\$ORIGIN/../\$LIB"; agrees bin/app; says PASS

# A sysroot has its own ld.so.conf, and its absolute links stay inside it.
target=aarch64-linux-gnu
mkdir -p root/etc/ld.so.conf.d root/opt/real root/opt/lib
cp -a "/usr/$target/lib" root/lib
mv root/lib/libstdc++.so.6* root/opt/real
ln -s /opt/real/libstdc++.so.6 root/opt/lib/libstdc++.so.6
$(cross_gxx $target) -DTYPE=int "$FIXTURES/catch.cc" -o foreign/app
expect 1 zti audit --sysroot root foreign/app; says 'needs libstdc\+\+.so.6'
echo 'include ld.so.conf.d/*.conf' >root/etc/ld.so.conf
printf '\xef\xbb\xbf# ours\r\ninclude /etc/ld.so.conf\r\n  /opt/lib # here\r\n' >root/etc/ld.so.conf.d/opt.conf
expect 0 zti audit --strict --sysroot root foreign/app
expect 2 zti audit --sysroot absent foreign/app

mapfile -t programs < <(for program in /usr/bin/* "/usr/lib/llvm-$LLVM"/bin/*; do
    [ ! -f "$program" ] || [ -L "$program" ] || echo "$program"
done | xargs grep -la 'libstdc++\.so\.6' | while read -r program; do
    [ "$(head -c 4 "$program")" != $'\177ELF' ] || echo "$program"
done 2>/dev/null)
[ ${#programs[@]} -ge 23 ] || fail "only ${#programs[@]} C++ programs to audit"
expect 0 zti audit --strict "${programs[@]}"
echo "${#programs[@]} programs are sound"
