#!/bin/bash
# Symbol lists as input, and zti diff.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

runtime=$(library libstdc++.so g++)
nm -D "$runtime" >nm.txt
nm -Dj --defined-only --without-symbol-versions "$runtime" >plain.txt
nm -DP "$runtime" >posix.txt
nm -DA "$runtime" >named.txt
readelf -W --dyn-syms "$runtime" >readelf.txt
sed 's/@.*//; s/ _Z/ __Z/' nm.txt >macos.txt
nm -DS --defined-only "$runtime" | awk 'NF == 4 { print "OBJECT:16:" $4 }' >baseline_symbols.txt
sed "s/.*/{'is_defined': True, 'name': '&', 'type': 'OBJECT'}/" plain.txt >x.abilist
cp /var/lib/dpkg/info/libstdc++6:"$(dpkg --print-architecture)".symbols debian.symbols
for list in ./*.txt x.abilist debian.symbols; do
    { printf '\xef\xbb\xbf# _ZTIDh is not here\r\n\r\n'; sed 's/^/  /; s/$/ \t\r\n\r/' "$list"; } >untidy
    for file in "$list" untidy; do
        expect 1 zti verify --json "$file"; same "$list" "$(findings error)" "$(SUFFIX=:missing family Dh)"
        expect 0 zti diff "$file" "$runtime"
    done
done
expect 1 zti verify - <nm.txt; says "by name only"
nm -DC "$runtime" >demangled; expect 0 zti verify --set core demangled
expect 2 zti diff demangled "$runtime"; says "without -C"
iconv -t UTF-16 nm.txt >wide; expect 2 zti verify wide; says UTF-16
sed 's/ V _ZTIi@@/ V _ZTIi@/; s/ V _ZTIj@/ d _ZTIj@/' nm.txt >odd
expect 1 zti verify --set core --json odd; same "letters and versions" "$(findings error)" "_ZTIi:version _ZTIj:hidden"

changes() { jq -r '.changes[] | [.symbol, .change, .field // empty] | join(":")' out | words; }
cat >classes.cc <<'END'
struct A { virtual ~A(); }; A::~A() {}
struct B { virtual ~B(); }; B::~B() {}
struct Moved { virtual ~Moved(); }; Moved::~Moved() {}
#ifdef NEW
struct Added : A { ~Added(); }; Added::~Added() {}
struct Rebased : B { ~Rebased(); };
struct Widened : A, virtual B { ~Widened(); };
struct __attribute__((visibility("hidden"))) Withdrawn { virtual ~Withdrawn(); };
#else
struct Removed : A { ~Removed(); }; Removed::~Removed() {}
struct Rebased : A { ~Rebased(); };
struct Widened : A { ~Widened(); };
struct Withdrawn { virtual ~Withdrawn(); };
#endif
Rebased::~Rebased() {} Widened::~Widened() {} Withdrawn::~Withdrawn() {}
END
echo 'V1 { *; };' >old.map; echo 'V1 { *; }; V2 { _ZTI5Moved; };' >new.map
g++ -shared -fPIC classes.cc -Wl,--version-script=old.map -o old.so
g++ -shared -fPIC classes.cc -DNEW -Wl,--version-script=new.map -o new.so
expect 1 zti diff --json old.so new.so
same "binaries" "$(changes)" "$(sorted _ZTI5Added:added _ZTI7Removed:removed _ZTI5Moved:moved:version \
    _ZTI7Rebased:changed:bases _ZTI7Widened:changed:bases _ZTI9Withdrawn:changed:export)"
expect 1 zti diff old.so new.so; says 'Widened.*bases was A, is A, virtual B'
nm -D old.so >old.list; expect 1 zti diff --json old.list new.so
same "a list" "$(changes)" "$(sorted _ZTI5Added:added _ZTI7Removed:removed _ZTI5Moved:moved:version _ZTI9Withdrawn:removed)"
sed -i 's/@.*//' old.list; expect 1 zti diff --json old.list new.so; never_says '"moved"'
strip new.so -o stripped.so; expect 0 zti diff new.so stripped.so
$CLANGXX -shared -fPIC classes.cc -DNEW -fuse-ld="lld-$LLVM" -Wl,--version-script=new.map -o clang.so
expect 0 zti diff new.so clang.so
expect 2 zti diff old.so absent
g++ classes.cc -xc++ - -o program <<<'int main() { throw 1; }'
nm -D program >dynamic.list; expect 0 zti diff dynamic.list program
nm program >all.list; expect 0 zti diff all.list program

g++ -fPIC -S "$FIXTURES/runtime.cc"; as runtime.s -o before.o
sed -E '/^_ZTIPKi:/,/\s_ZTIi$/{ s/long\s1/long 0/; s/_ZTIi$/_ZTIj/ }; s/"c"/"C"/; s/(size\s_ZTIl,) 16/\1 8/
    /^_ZTIm:/,+1s/\+16/+8/' runtime.s | as -o after.o
expect 1 zti diff --json before.o after.o
same "contents" "$(changes)" "$(sorted _ZTIPKi:changed:{flags,pointee} _ZTIc:changed:name _ZTIl:changed:size _ZTIm:changed:vptr)"
