#!/bin/bash
# Each field, corrupted in the compiler's assembly, gives its finding and no other.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

sound_assembly() { [ -e sound.s ] || g++ -O1 -fPIC -S "$FIXTURES/runtime.cc" -o sound.s; }
body='/^_ZTIPKi:/,/\s_ZTIi$/'

# corrupt SED-SCRIPT: makes faulty.o and faulty.so.
corrupt() {
    sound_assembly
    sed -E "$1" sound.s >faulty.s
    ! cmp -s sound.s faulty.s || fail "'$1' changed nothing"
    as faulty.s -o faulty.o
    ld -shared faulty.o -o faulty.so
}

lose_const() { corrupt "$body s/long\s1/long 0/"; }

# fault FINDINGS SED-SCRIPT: as an object, a library and a library without symbolic relocations.
fault() {
    corrupt "$2"
    ld -shared -Bsymbolic faulty.o -o symbolic.so
    for file in faulty.o faulty.so symbolic.so; do
        expect 1 zti verify --set core --json $file
        same "$file: $2" "$(findings error)$(findings warning)" "$(sorted "$1")"
    done
}

scenario_missing() {
    fault _ZTIi:missing 's/_ZTIi\b/other/g'
    fault "$(SUFFIX=:missing family e)" 's/_ZTI(P?K?)e\b/other\1/g'
}

scenario_hidden() {
    fault _ZTIPKi:hidden '/^_ZTIPKi:/i .hidden _ZTIPKi'
    fault _ZTIPn:hidden '/\.weak\s_ZTIPn$/d'
}

scenario_size() {
    fault _ZTIPKi:size 's/(\.size\s_ZTIPKi,) 32/\1 64/'
    fault _ZTIi:size '/\.size\s_ZTIi,/d'
}

scenario_vptr() {
    fault _ZTIPKi:vptr "$body s/E\+16/E+8/"
    fault _ZTIPKi:vptr "$body s/19__pointer/17__pbase/"
    fault _ZTIPKi:vptr "$body s/_ZTVN.*/0/"
    fault _ZTIi:vptr '/^_ZTIi:/,+1 s/23__fundamental/19__pointer/'
}

scenario_name() {
    fault _ZTIi:name 's/"i"/"j"/'
    fault _ZTIPKi:name 's/"PKi"/"PKii"/'
    fault _ZTIPKi:name "$body s/_ZTSPKi/0/"
    fault _ZTIPKi:name 's/(weak|type|size)\s_ZTSPKi/\1 other/; s/^_ZTSPKi:/other:/'
}

scenario_pointee() {
    fault _ZTIPKi:pointee "$body s/_ZTIi$/_ZTIi+8/"
    fault _ZTIPKi:pointee "$body s/_ZTIi$/0/"
    fault _ZTIPKi:pointee "$body s/_ZTIi$/twin; twin: .quad _ZTVN10__cxxabiv123__fundamental_type_infoE+16, _ZTSi/"
}

scenario_flags() {
    fault "_ZTIPKi:flags _ZTIPKi:pointee" "$body { s/long\s1/long 3/; s/_ZTIi$/_ZTIc/ }"
    fault _ZTIPKi:flags "$body s/long\s1/long 0/"
}

scenario_printed_cure_mends() {
    lose_const
    expect 1 zti verify --set core faulty.so
    says '^  int$'; says 'error: flags +int const\* +_ZTIPKi +expected 1 \(const\), found 0'
    read -ra cure < <(tail -n 1 out)
    "${cure[@]}"
    same "the cure names one type" "$(rtti_symbols rtti.o)" "$(family i)"
    expect 0 zti verify --set core --with rtti.o faulty.so
}

scenario_allow() {
    lose_const
    for allowed in flags int i 'const int *' _ZTIPKi long,int; do
        expect 0 zti verify --set core --allow "$allowed" faulty.so; says allowed
    done
    for unrelated in size long 'int *' _ZTIi; do
        expect 1 zti verify --set core --allow "$unrelated" faulty.so
    done
    expect 2 zti verify --allow flgas faulty.so; says "'flgas' is none"
}

scenario_junit() {
    lose_const
    expect 1 zti verify --set core --json --junit=report.xml faulty.so faulty.o
    same "JUnit" "$(xmllint --xpath 'concat(count(//testsuite), " ", count(//failure), " ", //testcase/@name)' report.xml)" "2 2 flags _ZTIPKi"
    expect 2 zti verify --set core --allow flags --junit faulty.so absent
    same "JUnit, unjudged" "$(xmllint --xpath 'concat(count(//failure), count(//error))' out)" 01
    expect 2 zti verify --json --junit faulty.so
}

# GCC sets it on pointers to decimals.
scenario_decimal_bit_is_a_warning() {
    sound_assembly
    sed -E '/^_ZTIPDd:/,/\s_ZTIDd$/s/long\s0/long 8/' sound.s | as -o decimal.o
    expect 0 zti verify --set core --json decimal.o; same "decimal" "$(findings warning)" _ZTIPDd:flags
    expect 1 zti verify --set core --strict decimal.o
}

scenario_exact() {
    sound_assembly
    as sound.s -o sound.o
    expect 1 zti verify --set core --exact --json sound.o
    same "extra" "$(findings error | sed 's/:extra//g')" \
        "$(without "$(rtti_symbols sound.o | tr ' ' '\n' | grep -v '_ZTI[NS]')" "$(family v Dn b w c a h s t i j l m x y f d e Du Ds Di)")"
}

scenario_all_hidden() {
    $CLANGXX -fPIC -fvisibility=hidden -c "$FIXTURES/runtime.cc" -o hidden.o; ld -shared hidden.o -o hidden.so
    expect 1 zti verify --set core --json hidden.so
    same "all hidden" "$(findings error)" "$(read -ra codes <<<"$(type_codes hidden.o)"; SUFFIX=:hidden family "${codes[@]}")"
}

# versioned VERSION:FLAGS...: a library with one _ZTIPKi for each.
versioned() {
    local each
    sed 's/_ZTIPKi\b/other/g' sound.s >versioned.s
    for each; do
        local name=copy${each//[@:]/_}
        printf '%s\n' '.section .data.rel.ro,"aw"' ".globl $name" ".type $name,@object" ".size $name,32" \
            ".symver $name,_ZTIPKi${each%:*}" \
            "$name: .quad _ZTVN10__cxxabiv119__pointer_type_infoE+16, _ZTSPKi, ${each#*:}, _ZTIi"
    done >>versioned.s
    as versioned.s -o versioned.o
    ld -shared --version-script versions.map versioned.o -o versioned.so
    zti verify --set core --json versioned.o versioned.so >out || true
    same "$*: both files agree" "$(jq '[.files[].passed] | length == 2 and .[0] == .[1]' out)" true
    findings error
}

scenario_versions() {
    sound_assembly
    echo 'V1 { global: _Z*; local: *; }; V2 {} V1;' >versions.map
    same "two versions" "$(versioned @V1:1 @@V2:1)" ""
    same "no default" "$(versioned @V1:1)" _ZTIPKi:version
    same "a bad default" "$(versioned @V1:1 @@V2:0)" _ZTIPKi:flags
    same "a bad old version" "$(versioned @V1:0 @@V2:1)" _ZTIPKi:flags
    same "both bad" "$(versioned @V1:0 @@V2:0)" _ZTIPKi:flags
}

scenario_name_in_another_member() {
    sound_assembly
    sed -E 's/(weak|type|size)\s_ZTSPKi/\1 other/; s/^_ZTSPKi:/other:/' sound.s | as -o first.o
    printf '.data\n.globl _ZTSPKi\n_ZTSPKi: .asciz "PKi"\n' | as -o second.o
    ar rc split.a first.o second.o
    expect 0 zti verify --set core split.a
}

run_scenarios "$@"
