#!/bin/bash
# zti nm --baseline, and saved JSON as a side of zti diff.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

release() { g++ -shared -fPIC "$FIXTURES/release.cc" "${@:2}" -o "$1"; }

# Records that no compiler makes, a stand-in, namesakes, and a name that is not UTF-8.
odd_object() {
    printf '%s\n' '.section .data.rel.ro,"aw"' '.globl _ZTI1A, _ZTIP1A' \
        '_ZTI1A: .quad _ZTVN10__cxxabiv117__class_type_infoE+8, 0' \
        '_ZTIP1A: .quad _ZTVN10__cxxabiv119__pointer_type_infoE+16, name, 1, _ZTI1A+4' \
        'name: .asciz "P1\xe9\\x41"' | as -o odd.o
    g++ -fPIC -xc++ -c - -o one.o -include typeinfo <<<'struct Opaque; namespace { struct N { virtual ~N() {} }; }
        const void *one[] = {&typeid(Opaque *), new N};'
    g++ -fPIC -xc++ -c - -o two.o <<<'namespace { struct N { virtual void f() {} }; } void *two() { return new N; }'
    ld -r odd.o one.o two.o -o "$1"
}

scenario_a_file_equals_its_own() {
    local file form
    release library.so; release stripped.so -s -O2 -fvisibility=hidden; release plain.so -fno-rtti
    release padded.so -fsanitize=address; odd_object all.o; ar rc archive.a all.o one.o odd.o
    g++ "$FIXTURES/release.cc" -no-pie -xc++ - -o program <<<'int main() { throw 1; }'
    nm -D library.so >list
    for file in ./*.so all.o archive.a program list "$(library libstdc++.so g++)" "$(library libsupc++.a g++)"; do
        for form in --baseline "--baseline -D" --json "--json -g" "--json --vtables" "" -D --vtables \
            "--vtables -l" "--vtables -C"; do
            # shellcheck disable=SC2086
            zti nm $form "$file" >saved
            grep -q '_ZT[IV]\|vtable for' saved || continue
            expect 0 zti diff saved "$file"; expect 0 zti diff "$file" saved; expect 0 zti diff saved saved
        done
    done
}

scenario_both_tables_of_readelf() {
    echo 'V1 { *; };' >map; release library.so -Wl,--version-script=map
    readelf -Ws library.so >saved; expect 0 zti diff saved library.so
}

scenario_shows_what_the_file_would() {
    local sides
    echo 'V1 { *; };' >map
    release old.so -Wl,--version-script=map; release new.so -DNEW
    zti nm --baseline old.so >old.json; zti nm --baseline new.so | jq -S . >new.json
    expect 1 zti diff --json old.so new.so; mv out wanted
    for sides in "old.json new.so" "old.so new.json" "old.json new.json"; do
        # shellcheck disable=SC2086
        expect 1 zti diff --json $sides; same "$sides" "$(cat out)" "$(cat wanted)"
    done
    odd_object all.o; zti nm --baseline all.o | sed 's/"vptr_offset":8/"vptr_offset":24/; s/"pointee_offset":4/"x":4/' >odd.json
    expect 1 zti diff odd.json all.o; says '_ZTI1A.*vptr'; says '_ZTIP1A.*pointee'
}

scenario_is_fit_to_commit() {
    mkdir elsewhere; release library.so; release elsewhere/other.so -Wl,-z,max-page-size=65536
    zti nm --baseline library.so >out
    same "another build" "$(zti nm --baseline elsewhere/other.so)" "$(cat out)"
    never_says '"(address|file)"|library\.so'
    same "a record a line" "$(grep -c '^{"symbol"' out)" "$(jq '.typeinfos + .vtables | length' out)"
    jq -r '.typeinfos[].symbol' out | sort -c; jq -r '.vtables[].symbol' out | sort -c
    same "vtables" "$(jq -r '.vtables[].symbol' out | words)" "$(nm -j --defined-only library.so | grep '^_ZT[VTC]' | words)"
    expect 2 zti nm --baseline library.so library.so
    expect 2 zti nm --baseline --match Box library.so
}

# As release 0.1.0 wrote it.
scenario_older_json() {
    local record='{"symbol":"_ZTI1%s","type":"%s","kind":"%s","defined":true,"file":"l.so","letter":"V","address":15816,"size":%d,"visibility":"exported","bases":[%s]}'
    # shellcheck disable=SC2059
    printf "{\"schema\": 1,\n\"typeinfos\": [\n$record,\n$record\n]}\n" A A class 16 '' \
        B B si-class 24 '{"symbol":"_ZTI1A","type":"A","offset":0,"virtual":false,"public":true}' >old.json
    echo 'struct A { virtual ~A(); }; struct B BASE { virtual ~B(); }; A::~A() {} B::~B() {}' >l.cc
    g++ -shared -fPIC -DBASE=:A l.cc -o same.so; g++ -shared -fPIC -DBASE= l.cc -o other.so
    expect 0 zti diff old.json same.so; says "^0 differences; one side records no vtables"
    expect 1 zti diff --breaking old.json other.so; says "bases was A, is none"
}

scenario_damage_is_refused() {
    release library.so; zti nm --baseline library.so >whole
    refused() { expect 2 zti diff saved library.so; says "saved: .*$1"; }
    head -n 9 whole >saved; refused "cut short"
    head -c 500 whole >saved; refused "cut short"
    sed '5i <<<<<<< HEAD' whole >saved; refused "line 5: damaged JSON"
    sed '4s/"defined":true/"defined":"yes"/' whole >saved; refused "line 4: .*'defined'"
    sed '4s/"symbol":"_ZTI/"symbol":"/' whole >saved; refused "line 4: .*'symbol'"
    sed '1s/1/2/' whole >saved; refused "schema"
    cat whole whole >saved; refused "more text follows"
    zti nm --summary --json library.so >saved; refused "lists no symbols"
    { echo '{"schema": 1, "typeinfos": [["'; head -c 17000000 /dev/zero | tr '\0' x; echo '"]]}'; } >saved
    refused "16 MiB"
    { echo '{"schema": 1, "typeinfos": [['; seq 3000000 | sed 's/.*/{},/'; echo '{}]]}'; } >saved
    refused "262144 entries"
    zti nm --json library.so >types; zti nm --json --vtables library.so >vtables
    expect 2 zti diff types vtables; says "nothing to compare"
}

scenario_cmake() {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(gated CXX)
add_executable(zti::cli IMPORTED)
set_target_properties(zti::cli PROPERTIES IMPORTED_LOCATION "$ZTI_BUILD/zti")
include("$SOURCE/tools/cmake/ztiHelpers.cmake")
enable_testing()
zti_add_diff_test(gate shapes BASELINE "abi files/shapes.json")
zti_add_diff_test(exact shapes BASELINE "abi files/shapes.json" EXACT)
zti_add_diff_test(lenient shapes BASELINE "abi files/shapes.json" ALLOW "ns::*" int)
add_library(shapes SHARED shapes.cc)
END
    shapes() { echo "namespace ns { struct S { $1 }; void S::a() {} void S::b() {} } ${2:-}" >shapes.cc; }
    failing() { expect 0 cmake --build b; { ctest --test-dir b || true; } 2>&1 | sed -n 's/.* - \(.*\) (Failed)/\1/p' | words; }
    shapes 'virtual void a(); virtual void b();'
    expect 0 cmake -S . -B b; expect 0 cmake --build b --target gate-baseline
    same "unchanged" "$(failing)" ""
    shapes 'virtual void a(); virtual void b();' 'struct T { virtual ~T(); }; T::~T() {}'
    same "a new class" "$(failing)" "exact"
    shapes 'virtual void b(); virtual void a();'
    same "reordered" "$(failing)" "exact gate"
}

run_scenarios "$@"
