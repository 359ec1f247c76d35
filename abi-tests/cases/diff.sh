#!/bin/bash
# zti diff, between binaries.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=abi-tests/edits.sh
. "$TESTS/edits.sh"

# changes [CONDITION]: those of the JSON in out, as sorted SYMBOL:CHANGE[:FIELD] words.
changes() { jq -r ".changes[] | select(${1:-true})"' | [.symbol, .change, .field // empty] | join(":")' out | words; }
of_typeinfo='.symbol | startswith("_ZTI")'

# both FILE [FLAG...]: old.so, and new.so with -DNEW.
both() { g++ -shared -fPIC "$@" -o old.so; g++ -shared -fPIC -DNEW "$@" -o new.so; }

classes() {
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
}

scenario_classes() {
    classes
    expect 1 zti diff --json old.so new.so
    same "changes" "$(changes "$of_typeinfo")" "$(sorted _ZTI5Added:added _ZTI7Removed:removed _ZTI5Moved:moved:version \
        _ZTI7Rebased:changed:bases _ZTI7Widened:changed:bases _ZTI9Withdrawn:changed:export)"
    same "harmless" "$(changes '.breaking | not')" "$(sorted _ZT{I,V}5Added:added _ZTT7Widened:added)"
    expect 1 zti diff old.so new.so; says 'Widened.*bases was A, is A, virtual B'
    says '^removed  Removed \(_ZTI7Removed\), with its vtable \[breaking\]$'
    expect 2 zti diff old.so absent
}

scenario_against_a_list() {
    classes
    nm -D old.so >old.list; expect 1 zti diff --json old.list new.so
    same "changes" "$(changes)" "$(sorted _ZT{I,V}{5Added:added,7Removed:removed,9Withdrawn:removed} \
        _ZTI5Moved:moved:version _ZTT7Widened:added)"
    sed -i 's/@.*//' old.list; expect 1 zti diff --json old.list new.so; never_says '"moved"'
    grep _ZTI old.list >types.list; expect 0 zti diff types.list old.so
}

scenario_same_source() {
    local flags
    g++ -shared -fPIC "$FIXTURES/release.cc" -o plain.so
    for flags in "g++ -s" "g++ -O2 -Wl,-Bsymbolic" "$CLANGXX" "$CLANGXX -O2 -s -fuse-ld=lld-$LLVM -Wl,-Bsymbolic,--icf=all"; do
        $flags -shared -fPIC "$FIXTURES/release.cc" -o other.so
        expect 0 zti diff plain.so other.so; expect 0 zti diff other.so plain.so
    done
}

scenario_contents() {
    g++ -fPIC -S "$FIXTURES/runtime.cc"; as runtime.s -o before.o
    sed -E '/^_ZTIPKi:/,/\s_ZTIi$/{ s/long\s1/long 0/; s/_ZTIi$/_ZTIj/ }; s/"c"/"C"/; s/(size\s_ZTIl,) 16/\1 8/
        /^_ZTIm:/,+1s/\+16/+8/' runtime.s | as -o after.o
    expect 1 zti diff --json before.o after.o
    same "contents" "$(changes)" "$(sorted _ZTIPKi:changed:{flags,pointee} _ZTIc:changed:name _ZTIl:changed:size _ZTIm:changed:vptr)"
}

scenario_slots() {
    both "$FIXTURES/release.cc"
    expect 1 zti diff old.so new.so
    says '^moved +vtable for Swapped \(_ZTV7Swapped\): Swapped::a\(\) was slot 0, is slot 1.* \[breaking\]$'
    says '^moved +vtable for Swapped \(_ZTV7Swapped\): Swapped::b\(\) was slot 1, is slot 0'
    says '^added +vtable for Grown .*: Grown::extra\(\) is slot 1'
    says '^removed +vtable for Shrunk .*: Shrunk::spare\(\) was slot 1'
    says '^changed +vtable for Overrides .*: slot 2 was Base::f\(\), is Overrides::f\(\)$'
    says '^moved +vtable for Hidden .*: Hidden::a\(\) was slot 0, is slot 1$'
    expect 1 zti diff --json old.so new.so
    same "functions" "$(jq -r '.changes[] | select(.type == "Swapped").function' out | words)" \
        "$(nm -Dj new.so | grep _ZN7Swapped | words)"
}

scenario_breaking() {
    local flags
    for flags in -O0 "-O2 -s"; do
        # shellcheck disable=SC2086
        both "$FIXTURES/release.cc" $flags
        expect 1 zti diff --breaking --json old.so new.so
        same "$flags" "$(jq -r '.changes[].type' out | words)" "$(sorted Swapped Grown Shrunk Inherits detail::Gone Left Diamond)"
    done
}

scenario_allow() {
    local types=Swapped,_ZTI5Grown,_ZTV6Shrunk,Inherits::f
    both "$FIXTURES/release.cc"
    expect 1 zti diff --breaking --allow "$types" --allow 'Left, Diamond' old.so new.so
    says '^allowed +moved vtable for Swapped'; says '^removed +detail::Gone'
    expect 1 zti diff --breaking --allow "$types,Left,Diamond,detail::*" old.so new.so; says '^1 breaking difference,'
    expect 0 zti diff --breaking --allow "$types,Left,Diamond,detail::*,Inherits" --json old.so new.so
    same "not marked" "$(changes '.allowed | not')" ""
    expect 0 zti diff --allow added,removed,moved,changed old.so new.so
    zti emit --types int -o old.o; zti emit --types int,half -o new.o
    expect 0 zti diff --allow __fp16 old.o new.o; expect 1 zti diff --allow 'half*' old.o new.o
}

scenario_junit() {
    both "$FIXTURES/release.cc"
    expect 1 zti diff --breaking --allow Grown --json --junit=cases.xml old.so new.so
    same "failures" "$(xmllint --xpath 'count(//failure)' cases.xml)" "$(jq '[.changes[] | select(.allowed | not)] | length' out)"
    same "skipped" "$(xmllint --xpath 'count(//testcase[@name != "undecided"]/skipped)' cases.xml)" \
        "$(jq '[.changes[] | select(.allowed)] | length' out)"
    expect 0 zti diff --junit old.so old.so; same "a pass" "$(xmllint --xpath 'count(//testcase[not(*)])' out)" 1
    expect 2 zti diff --junit old.so absent; same "an error" "$(xmllint --xpath 'count(//error)' out)" 1
    expect 2 zti diff --junit --json old.so new.so
}

scenario_one_line_for_one_cause() {
    local i
    { printf '%s\n' 'struct Root {' '#ifdef NEW' 'virtual void first() {}' '#endif'
      for i in {1..9}; do echo "virtual void f$i() {}"; done; echo '} root;'
      for i in {1..20}; do echo "struct Heir$i : Root { virtual void own$i() {} } heir$i;"; done; } >many.cc
    both many.cc
    expect 1 zti diff old.so new.so
    same "a new slot" "$(grep -c 'vtable for Root' out) $(wc -l <out)" "2 3"; says '^230 differences'
    echo 'V1 { *; };' >map; g++ -shared -fPIC many.cc -Wl,--version-script=map -o one.so
    echo 'V2 { *; };' >map; g++ -shared -fPIC many.cc -Wl,--version-script=map -o two.so
    expect 1 zti diff --breaking one.so two.so; says 'was V1, is V2; 41 more like it$'; same "a version" "$(wc -l <out)" 2
    expect 0 zti diff --breaking old.so one.so
}

# What a body uses leaves type_info and vtables behind, of which a program has its own copies.
scenario_other_bodies() {
    cat >body.cc <<'END'
#include <exception>
#include <typeinfo>
struct Failure {};
struct Api { virtual int run(); };
inline const void *local() { struct L { virtual ~L() {} }; return new L; }
#ifdef NEW
int Api::run() { return 0; }
#else
int Api::run() {
    if (!local()) std::throw_with_nested(Failure());
    throw &typeid(Api *);
}
#endif
END
    both body.cc
    expect 1 zti diff old.so new.so; says 'removed +std::_Nested_exception'
    expect 0 zti diff --breaking old.so new.so
}

# Programs call a private class through the interface that it implements.
scenario_behind_an_interface() {
    local visibility
    cat >factory.cc <<'END'
#ifdef NEW
struct Api { virtual int b() = 0; virtual int a() = 0; };
#else
struct Api { virtual int a() = 0; virtual int b() = 0; };
#endif
namespace { struct Impl : Api { int a() { return 1; } int b() { return 2; } }; }
extern "C" __attribute__((visibility("default"))) Api *make() { return new Impl; }
END
    for visibility in default hidden; do
        both factory.cc -O2 -fvisibility=$visibility
        expect 1 zti diff --breaking old.so new.so; says 'Impl::a\(\) was slot 0, is slot 1'
        strip old.so new.so
        expect 0 zti diff --breaking old.so new.so; says 'in 1 vtable, slots without names could have moved unseen'
        expect 0 zti diff --junit old.so new.so; same "a doubt" "$(xmllint --xpath 'count(//skipped)' out)" 1
        expect 1 zti diff --breaking --strict old.so new.so; says '^undecided +vtable for .*Impl '
        expect 0 zti diff --strict --allow undecided old.so new.so
    done
    zti nm old.so >list; expect 2 zti diff --strict list new.so; says 'list: records no slots'
}

scenario_hidden_class_from_a_factory() {
    cat >factory.cc <<'END'
#define API __attribute__((visibility("default")))
#ifdef NEW
struct Widget { virtual int b(); virtual int a(); };
#else
struct Widget { virtual int a(); virtual int b(); };
#endif
int Widget::a() { return 1; } int Widget::b() { return 2; }
extern "C" API Widget *make() { return new Widget; }
#ifdef EXPORTS
struct API Other { virtual ~Other(); }; Other::~Other() {}
#endif
END
    both factory.cc -fvisibility=hidden
    expect 1 zti diff --breaking old.so new.so; says 'Widget::a\(\) was slot 0, is slot 1'
    both factory.cc -fvisibility=hidden -DEXPORTS
    expect 0 zti diff --breaking old.so new.so; says 'slots moved or went in 1 hidden class'
    expect 1 zti diff --breaking --strict old.so new.so; says 'Widget::a\(\) was slot 0, is slot 1'
    expect 0 zti diff --strict old.so old.so
}

# The optimiser drops the vtable of a class without a key function, since each user makes its own.
scenario_inline_classes() {
    local compiler
    cat >inline.cc <<'END'
struct Base { virtual int f(); }; int Base::f() { return 0; }
struct Inline : virtual Base { virtual ~Inline() {} virtual int g() { return 1; } };
int use() { return Inline().g(); }
#ifndef NEW
struct Keyed { virtual ~Keyed() {} virtual int g(); }; int Keyed::g() { return 2; }
#endif
END
    for compiler in g++ "g++ -s -Wl,-Bsymbolic" "$CLANGXX"; do
        $compiler -shared -fPIC inline.cc -o old.so; $compiler -shared -fPIC -O2 -DNEW inline.cc -o new.so
        zti nm --baseline old.so >old.json
        expect 1 zti diff --json old.json new.so; says _ZTV6Inline
        same "$compiler" "$(changes .breaking)" "$(sorted _ZT{I,V}5Keyed:removed)"
    done
}

# Both destructors of an abstract class are one trap, so a linker folds them.
scenario_folded_destructors() {
    echo 'struct A { virtual ~A(); virtual int f(); int n; }; struct B : virtual A { virtual int g() = 0; virtual int h(); };
        A::~A() {} int A::f() { return 1; } int B::h() { return 2; }' >folded.cc
    $CLANGXX -shared -fPIC folded.cc -o plain.so
    $CLANGXX -shared -fPIC -O2 -fuse-ld="lld-$LLVM" -Wl,--icf=all,-Bsymbolic folded.cc -o folded.so
    expect 0 zti nm -l --vtables --match B folded.so; says 'another function with the same code'
    expect 0 zti diff --breaking plain.so folded.so; expect 0 zti diff --breaking folded.so plain.so
}

# Another build folds other functions, and stripping leaves some slots only a neighbour's name.
scenario_folded_otherwise() {
    local old new
    echo 'struct A { virtual int z(); virtual int y(); virtual int in() { return 3; } virtual int x(); int b();
        struct N { int x(); }; }; int A::N::x() { return 3; }
        int A::z() { return 1; } int A::y() { return Y; } int A::x() { return 3; } int A::b() { return 1; }
        struct B { virtual int f(); virtual int g(); }; int B::f() { return 2; } int B::g() { return 1; }' >folded.cc
    set -- -shared -fPIC -O2 -s folded.cc -ffunction-sections -fuse-ld="lld-$LLVM" -Wl,-Bsymbolic
    $CLANGXX "$@" -DY=1 -o plain.so
    $CLANGXX "$@" -DY=1 -Wl,--icf=all -fvisibility-inlines-hidden -o one.so
    $CLANGXX "$@" -DY=2 -Wl,--icf=all -o two.so
    for old in ./*.so; do
        zti nm --baseline "$old" >old.json
        for new in ./*.so; do expect 0 zti diff --breaking old.json "$new"; done
    done
}

scenario_destructor_and_pure_function() {
    printf '%s\n' '#ifdef NEW' 'struct A { virtual int f() = 0; virtual ~A(); };' '#else' \
        'struct A { virtual ~A(); virtual int f() = 0; };' '#endif' 'A::~A() {}' >abstract.cc
    both abstract.cc -s
    expect 1 zti diff --breaking old.so new.so; says 'a pure function was slot 2, is slot 0'
}

scenario_a_vtable_in_two_versions() {
    local linker
    cat >versions.s <<'END'
.section .data.rel.ro,"aw"
.globl old; .type old, @object; .size old, 24
old: .quad 0, 0, _ZN1A1fEv
.ifdef TWO
.globl new; .type new, @object; .size new, 32
new: .quad 0, 0, _ZN1A1gEv, _ZN1A1fEv
.symver new, _ZTV1A@@V2, remove; .symver old, _ZTV1A@V1, remove
.else
.symver old, _ZTV1A@@V1, remove
.endif
END
    echo 'V1 { _Z*; }; V2 {} V1;' >map; as versions.s -o one.o; as --defsym TWO=1 versions.s -o two.o
    for linker in ld.bfd ld.gold; do
        $linker -shared --version-script map one.o -o one.so; $linker -shared --version-script map two.o -o two.so
        zti nm --baseline two.so >two.json
        expect 0 zti diff --breaking one.so two.so; expect 0 zti diff two.json two.so
        expect 1 zti diff --breaking two.so one.so
    done
}

scenario_a_package_of_two_libraries() {
    printf '%s\n' 'liba.so.1 ab1 #MINVER#' ' _ZTI1A@Base 1' ' _ZTV1A@Base 1' \
        'libb.so.1 ab1 #MINVER#' '| other #MINVER#' ' _ZTI1B@Base 1' ' _ZTV1B@Base 1' >symbols
    g++ -shared -fPIC -xc++ - -c -o a.o <<<'struct A { virtual ~A(); }; A::~A() {}'
    g++ -shared a.o -Wl,-soname,liba.so.1 -o liba.so; g++ -shared a.o -Wl,-soname,libb.so.1 -o libb.so
    expect 0 zti diff symbols liba.so
    expect 1 zti diff --json symbols libb.so; same "changes" "$(changes)" "$(sorted _ZT{I,V}{1A:added,1B:removed})"
}

scenario_dead_copies() {
    zti emit --types int -o old.o; zti emit --types int,half --strong -o more.o
    as -o member.o <<<'.section .data.rel.ro,"aw"; .weak _ZTIi; .type _ZTIi, @object; .size _ZTIi, 16
        _ZTIi: .quad _ZTVN10__cxxabiv123__fundamental_type_infoE+16, name; name: .asciz "i"'
    ld -r member.o more.o -o new.o
    same "copies" "$(zti nm -j new.o | grep -cx _ZTIi)" 2
    expect 1 zti diff --json old.o new.o; same "changes" "$(changes)" "$(SUFFIX=:added family Dh)"
}

scenario_slices() {
    local arch side
    for side in OLD NEW; do
        for arch in arm64 x86_64; do
            $CLANGXX --target=$arch-apple-macos12 -D$side -c "$FIXTURES/release.cc" -o $side-$arch.o
        done
    done
    "llvm-lipo-$LLVM" -create OLD-arm64.o OLD-x86_64.o -output old.o
    "llvm-lipo-$LLVM" -create NEW-arm64.o OLD-x86_64.o -output new.o
    zti nm --baseline old.o >old.json; expect 0 zti diff old.json old.o
    for side in old.o old.json; do
        expect 1 zti diff --json $side new.o; same "$side" "$(jq -r '.changes[].arch' out | words)" arm64
        says '"Swapped::a\(\)"'
        expect 1 zti diff --breaking $side OLD-arm64.o; says '^removed +the slice for x86_64$'; says '^1 breaking'
        expect 0 zti diff --breaking OLD-x86_64.o $side
    done
}

scenario_seeded_edits() {
    judge_edits 1 30 g++
}

run_scenarios "$@"
