#!/bin/bash
# zti nm --vtables, against the compilers' own layouts of seeded hierarchies, and in its corners.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=abi-tests/layouts.sh
. "$TESTS/layouts.sh"

HIDDEN=(-fPIC -fvisibility=hidden)

# slots FILE SYMBOL: its functions by name, with 0 for null and ? for those without one.
slots() {
    zti nm --vtables --json "$1" | jq -r --arg symbol "$2" '.vtables[] | select(.symbol == $symbol)
        | [.entries[] | select(.role == "function") | .symbol // if .address then "?" else 0 end] | join(" ")'
}

# field FILE SYMBOL FILTER
field() { zti nm --vtables --json "$1" | jq -c --arg symbol "$2" ".vtables[] | select(.symbol == \$symbol) | $3"; }

scenario_gcc_layouts() {
    hierarchies 10
    with_gcc x86_64-linux-gnu "${HIDDEN[@]}"; check_layouts h.o
    g++ -shared h.o -o hidden.so; check_layouts hidden.so; check_stripped hidden.so
    echo 'int main() {}' >main.cc; g++ -no-pie main.cc h.o -o program
    check_layouts program; check_stripped program
}

scenario_clang_layouts() {
    hierarchies 10
    with_clang aarch64-linux-gnu "${HIDDEN[@]}" -O1; check_layouts h.o
    $LLD -shared h.o --pack-dyn-relocs=relr -o hidden.so; check_layouts hidden.so; check_stripped hidden.so
}

scenario_32_bit_big_endian_layouts() {
    hierarchies 6
    with_clang powerpc-linux-gnu -fPIC; check_layouts h.o
    $LLD -shared h.o -o library.so; check_layouts library.so; check_stripped library.so
}

scenario_relative_layouts() {
    hierarchies 6
    with_clang x86_64-linux-gnu -fPIC -fexperimental-relative-c++-abi-vtables; check_layouts h.o
    $LLD -shared h.o -o library.so; check_layouts library.so
    echo '{ local: *; };' >hide; $LLD -shared h.o --version-script hide -o hidden.so
    check_layouts hidden.so; check_stripped hidden.so 3
}

scenario_relative_runtime_inside() {
    hierarchies 2
    sed 's/__fundamental_type_info/__vmi_class_type_info/g' "$FIXTURES/runtime.cc" >>h.cc
    "$CLANGXX" -w -fPIE -fexperimental-relative-c++-abi-vtables -c h.cc
    $LLD -pie -e0 h.o -o program
    [ "$(nameless_layouts program | wc -l)" -ge 10 ] || fail "too few vtables"
    TRIPLE=x86-64 check_stripped program 5
}

# Without RTTI, the tables are where they would be with it.
scenario_no_rtti() {
    hierarchies 8
    for rtti in rtti no-rtti; do
        "$CLANGXX" -w -f$rtti -c h.cc -o $rtti.o
        zti nm --vtables --json $rtti.o | jq -r '.vtables[] | select(.defined) | .symbol as $symbol | .entries[]
            | select(.role != "rtti" and (.value != 0 or .role == "offset-to-top") and (.value or .symbol))
            | "\($symbol) \(.offset) \(.role) \(.value // .symbol)"' >$rtti
    done
    same "entries" "$(cat no-rtti)" "$(cat rtti)"
    same "type_info" "$(zti nm --vtables --json no-rtti.o | jq -c '[.vtables[].entries[] | select(.role == "rtti") | keys] | unique')" \
        '[["offset","role"]]'
}

# Every class's type_info that follows a zero, outside any type_info, marks one vtable of libLLVM.
scenario_large_library() {
    file=$(ldd "$(command -v "$CLANG")" | awk '/libLLVM/ { print $3 }')
    zti nm --vtables -l --defined-only "$file" >out
    named=$(nm -D --defined-only "$file" | grep -c ' _ZTV')
    same "with symbols" "$(grep -c '^    vtable, [0-9]* bytes$' out)" "$named"
    readelf -rW "$file" | awk '
        function before(place, bytes) { return sprintf("%x", number(place) - bytes) }
        function number(hex,    i, sum) {
            for (i = length(hex) - 7; i <= length(hex); i++)
                sum = sum * 16 + index("0123456789abcdef", substr(hex, i, 1)) - 1
            return sum
        }
        /R_X86_64_(64|RELATIVE)/ { relocated[substr($1, 9)] }
        /R_X86_64_64/ && $5 ~ /^_ZTI/ { slots[$1] }
        /R_X86_64_RELATIVE/ { targets[$1] = $4 }
        $5 ~ /^_ZTVN10__cxxabiv1.*class_type_info/ { classes[before($1, 0)] }
        END {
            for (place in targets) if (targets[place] in classes) slots[place]
            for (place in slots)
                if (!(sprintf("%08x", number(place) - 8) in relocated) && sprintf("%08x", number(place) + 8) in relocated)
                    print place
        }' >marks
    tables=$(grep -cE '^ +[0-9]+  rtti +_ZTI' out)
    # The marks also hold the few bases that happen to have such neighbours.
    [ "$tables" -gt $((named * 3 / 2)) ] || fail "only $tables tables, where symbols name $named"
    [ $((tables * 100)) -ge $(($(wc -l <marks) * 97)) ] || fail "$tables tables for $(wc -l <marks) marks"
    [ "$tables" -le "$(wc -l <marks)" ] || fail "$tables tables for only $(wc -l <marks) marks"
}

scenario_function_table_after_a_vtable() {
    cat >first.cc <<'END'
struct A { virtual int f(); virtual int g(); };
int A::f() { return 1; }
int A::g() { return 2; }
[[gnu::visibility("default")]] void *make() { return new A; }
END
    cat >second.cc <<'END'
static int x() { return 3; }
static int y() { return 4; }
static int (*const table[])() = {x, y, x};
[[gnu::visibility("default")]] int call(int i) { return table[i](); }
END
    for target in x86_64 aarch64 s390x; do
        "$CLANGXX" --target=$target-linux-gnu "${HIDDEN[@]}" -fdata-sections -c first.cc second.cc
        printf '%s\n' _ZTI1A _ZTV1A _ZL5table >order
        $LLD -shared first.o second.o --symbol-ordering-file order -o $target.so
        read -r address size _ < <(nm -S $target.so | grep _ZTV1A)
        same "the next object" "$(nm $target.so | awk '/_ZL5table/ { print $1 }')" "$(printf %016x $((0x$address + 0x$size)))"
        "llvm-strip-$LLVM" $target.so
    done
    same x86-64 "$(slots x86_64.so _ZTV1A) $(field x86_64.so _ZTV1A .open_end)" "? ? null"
    same AArch64 "$(slots aarch64.so _ZTV1A) $(field aarch64.so _ZTV1A .open_end)" "? ? null"
    expect 0 zti nm --vtables -l s390x.so; says "end unknown"
}

# A handler's type_info, or one in a table of a program's own, is no vtable.
scenario_other_pointers_to_type_info() {
    cat >other.cc <<'END'
#include <typeinfo>
struct Plain { int n; };
const struct Row { long zero; const std::type_info *type; const char *name; } rows[] = {{0, &typeid(Plain), "plain"}, {}};
int main(int n, char **) { try { if (n) throw Plain(); } catch (Plain &) { return rows[n].zero; } catch (...) {} }
END
    for linkage in -pie -no-pie -static; do
        g++ -s $linkage other.cc -o other
        same "$linkage" "$(zti nm --vtables --match Plain other)" ""
    done
}

scenario_imported_bases() {
    cat >stream.cc <<'END'
#include <istream>
#include <stdexcept>
struct Stream : std::iostream { Stream(); virtual void more(); };
struct Error : std::runtime_error { Error(); };
Stream::Stream() : std::iostream(nullptr) {}
void Stream::more() {}
Error::Error() : std::runtime_error("") {}
END
    for compiler in g++ "$CLANGXX"; do
        $compiler "${HIDDEN[@]}" -shared stream.cc -o whole.so; strip whole.so -o stripped.so
        for file in whole stripped; do
            zti nm --vtables --json --defined-only $file.so | jq -c '.vtables[] | [.symbol, .address, [.entries[] | .role, .value, .address]]' >$file
        done
        same "$compiler" "$(cat stripped)" "$(cat whole)"
        same "$compiler: count" "$(wc -l <whole)" 6
    done
}

scenario_names_of_construction_vtables() {
    echo 'namespace n { struct V { virtual void f(); long v; }; template <class, class> struct B : virtual V {};
          struct D : B<V, V> { D(); }; void V::f() {} D::D() {} }' | g++ -xc++ "${HIDDEN[@]}" -shared - -o whole.so
    strip whole.so -o stripped.so
    same "names" "$(zti nm --vtables -Cj -U stripped.so)" "$(nm -Cj --defined-only whole.so | grep -E 'vtable for|VTT for')"
}

scenario_folded_functions() {
    echo 'struct A { virtual void f(); virtual void g(); }; void A::f() {} void A::g() {}
          struct B { virtual void h(); }; void B::h() {} void plain() {}' >same.cc
    "$CLANGXX" "${HIDDEN[@]}" -O1 -ffunction-sections -c same.cc; $LLD -shared --icf=all same.o -o same.so
    same "one address" "$(nm same.so | awk '/_ZN1[AB]|plain/ { print $1 }' | sort -u | wc -l)" 1
    same "A" "$(slots same.so _ZTV1A)" "_ZN1A1fEv _ZN1A1gEv"
    same "B" "$(slots same.so _ZTV1B) $(field same.so _ZTV1B '.entries[2].folded')" "_ZN1B1hEv true"
}

scenario_destructors_and_special_slots() {
    echo 'struct A { virtual ~A(); virtual void p() = 0; virtual void d() = delete; }; A::~A() {}
          struct B : A { ~B(); void p(); }; B::~B() {} void B::p() {}' >special.cc
    g++ "${HIDDEN[@]}" -shared special.cc -o special.so
    same "A" "$(slots special.so _ZTV1A)" "0 0 __cxa_pure_virtual __cxa_deleted_virtual"
    same "B" "$(slots special.so _ZTV1B) $(field special.so _ZTV1B '.entries[2].folded')" \
        "_ZN1BD1Ev _ZN1BD0Ev _ZN1B1pEv __cxa_deleted_virtual null"
    expect 0 zti nm --vtables -lC special.so
    says '16  function +null$'; says '32  pure virtual'; says '40  deleted'; says '16  function +B::~B\(\)$'
}

# Its symbol ends as that of a destructor does, and must not pass for the one that GCC left null.
scenario_function_named_like_a_destructor() {
    for name in getX1 getD1; do
        echo "struct A { virtual void p() = 0; virtual void $name(); virtual ~A(); long a; };
              struct V { virtual void v(); virtual void w(); long b; };
              struct B : A, virtual V { void $name() override; }; void B::$name() {}" | g++ -xc++ -c - -o $name.o
        same "$name" "$(slots $name.o _ZTV1B)" "__cxa_pure_virtual _ZN1B5${name}Ev 0 0 _ZN1V1vEv _ZN1V1wEv"
    done
}

scenario_thumb_and_stubs() {
    echo '#include <exception>
          struct A : std::exception { virtual void f(); virtual void p() = 0; }; void A::f() {} int main() {}' >a.cc
    for compiler in g++ "$(cross_gxx arm-linux-gnueabihf)" "$(cross_gxx aarch64-linux-gnu)"; do
        $compiler -fno-pie -no-pie a.cc -o program
        same "$compiler" "$(slots program _ZTV1A)" "0 0 _ZNKSt9exception4whatEv _ZN1A1fEv __cxa_pure_virtual"
        same "$compiler: addresses" "$(field program _ZTV1A '[.entries[4, 5].address]')" \
            "[null,$((0x$("llvm-nm-$LLVM" program | awk '/_ZN1A1fEv/ { print $1 }')))]"
    done
}

scenario_copy_relocation() {
    echo '#include <exception>
          int main() { throw std::exception(); }' | g++ -xc++ -fno-pie -no-pie - -o copier
    readelf -rW copier | grep -q 'COPY.*_ZTVSt9exception'
    same "a copy" "$(field copier _ZTVSt9exception '[.defined, .import, .entries]')" '[false,"copy-relocation",[]]'
}

scenario_failed_allocations() {
    hierarchies 3
    "$CLANGXX" -w -O1 "${HIDDEN[@]}" -ffunction-sections -c h.cc
    $LLD -shared --icf=all h.o -o whole.so; strip whole.so -o stripped.so
    for file in whole.so stripped.so; do
        ZTI_FILE_WITH_VTABLES=$file CK_RUN_CASE=allocation expect 0 "$ZTI_BUILD/abi-tests/unit"
        says "Checks: 1, Failures: 0"
    done
}

# Past the limits on bases, a vtable is still read, and only the kinds of its offsets go untold.
scenario_many_bases() {
    {
        for i in {1..150}; do echo "struct B$i { virtual void f$i() {} long n; };"; done
        echo "struct Wide : $(printf 'virtual B%s, ' {1..149}) virtual B150 { virtual void g(); }; void Wide::g() {}"
        echo 'struct D0 : virtual B1 {};'
        for i in {1..250}; do echo "struct D$i : D$((i - 1)) {};"; done
        echo 'struct Deep : D250 { virtual void g(); }; void Deep::g() {}'
    } | "$CLANGXX" -xc++ -c - -o many.o
    roles='[.entries[].role] | group_by(.) | map(length)'
    same "Wide: functions, offsets, tops, type_info" "$(field many.o _ZTV4Wide "$roles")" "[151,300,151,151]"
    same "Deep" "$(field many.o _ZTV4Deep "$roles")" "[2,2,2,2]"
}

scenario_damaged() {
    printf '.data\n.globl _ZTV1A\n_ZTV1A: .quad 0, 0\n.size _ZTV1A, %s\n' 64 | as - -o long.o
    expect 2 zti nm --vtables long.o; says "long.o: damaged ELF file: _ZTV1A runs past its section"
    printf '.data\n.globl _ZTV1A\n_ZTV1A: .quad 0, 0, f@GOTOFF\n.size _ZTV1A, 24\n' | as - -o odd.o
    expect 2 zti nm --vtables odd.o; says "_ZTV1A has an unknown relocation"
    # A thousand vtables that all cover the same megabyte.
    { echo .data; for i in {1000..1999}; do echo ".globl _ZTV5A$i; .size _ZTV5A$i, 1 << 20; _ZTV5A$i:"; done
      echo '.zero 1 << 20'; } | as - -o overlap.o
    expect 2 zti nm --vtables overlap.o; says overlap
}

data() { printf '%s\n' '.section .data.rel.ro,"aw"' "$@" | as -o data.o; }

# Each of many tables would walk the same thousands of bases, for each of many subobjects.
scenario_tables_times_bases() {
    vmi='.quad _ZTVN10__cxxabiv121__vmi_class_type_infoE+16, 0'
    data '_ZTI1V: .quad _ZTVN10__cxxabiv117__class_type_infoE+16, 0' \
        "_ZTI1X: $vmi; .long 0, 4000; .rept 4000; .quad _ZTI1V, -24 * 256 + 3; .endr" \
        _ZTI4R{100..299}': .quad _ZTVN10__cxxabiv120__si_class_type_infoE+16, 0, _ZTI1X' \
        "_ZTI1A: $vmi; .long 0, 200" '.quad _ZTI4R'{100..299}', -24 * 256 + 3' \
        '_ZTV1A: .quad 0; .rept 4000; .quad 0, _ZTI1A; .endr; .size _ZTV1A, . - _ZTV1A'
    expect 2 zti nm --vtables data.o; says overlap
}

# Each of many names for one vtable would try every pointer to it as the start of a VTT.
scenario_vtables_times_pointers() {
    data '_ZTI1A: .quad _ZTVN10__cxxabiv120__si_class_type_infoE+16, 0, _ZTI1B' \
        _ZTV5A{1000..1999}: "$(printf '.size _ZTV5A%s, 16\n' {1000..1999})" \
        'v: .quad 0, _ZTI1A, 0; .rept 2000; .quad v + 16; .endr'
    expect 2 zti nm --vtables data.o; says overlap
}

# A pointer stands where the offset of a virtual base should, before a vtable that has no symbol.
scenario_pointer_among_offsets() {
    printf '%s\n' '.globl _start; _start: ret' '.section .rodata; .balign 8' \
        '_ZTVN10__cxxabiv121__vmi_class_type_infoE: .quad 0, 0, _start' \
        '_ZTI1V: .quad _ZTVN10__cxxabiv121__vmi_class_type_infoE+16, 0, 0; .size _ZTI1V, 24' \
        '_ZTI1A: .quad _ZTVN10__cxxabiv121__vmi_class_type_infoE+16, 0; .long 0, 1' \
        '.quad _ZTI1V, -24 * 256 + 3; .size _ZTI1A, 40' \
        '.quad _ZTI1V, 0, _ZTI1A; point: .quad _start, point, 0' | as -o odd.o
    ld odd.o -o odd
    expect 0 zti nm --vtables -l odd; says _ZTV1A
}

# A short listing leaves most entries unmade, and must find the same places and sizes.
scenario_same_extents_without_entries() {
    hierarchies 10
    with_gcc x86_64-linux-gnu "${HIDDEN[@]}"; g++ -shared -s h.o -o stripped.so
    zti nm --vtables -S --defined-only stripped.so >short; grep -q _ZTV short || fail "no vtables"
    same extents "$(zti nm --vtables -S --defined-only -l stripped.so | grep -v '^    ')" "$(cat short)"
}

run_scenarios "$@"
