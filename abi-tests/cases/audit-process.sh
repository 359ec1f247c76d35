#!/bin/bash
# Faults of identity: each fails when run, gets its finding, and is cured.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# side NAME COMPILER FLAGS...: libNAME.so, which throws and catches an Error *.
side() { $2 -shared -fPIC -DTYPE=Error -DTHROW="throw_$1" -DCATCH="catch_$1" "$FIXTURES/thrower.cc" "${@:3}" -o "lib$1.so"; }
link_sides() {
    $1 -xc++ - -L. -la -lb -Wl,-rpath,"\$ORIGIN" -o app <<'END'
extern "C" void throw_a(), throw_b();
extern "C" bool catch_a(void (*)()), catch_b(void (*)());
int main() { return !(catch_a(throw_b) && catch_b(throw_a)); }
END
}
split() {
    expect 1 zti audit --json "${@:2}"
    same "$1" "$(findings error)" "_ZTI5Error:split-identity _ZTIP5Error:split-identity"
    says "liba.so"; says "libb.so"; says "$1"
}
quiet() { expect 0 zti audit --json "$@"; same "$*" "$(jq -c .findings out)" '[]'; }

# pair COMPILER HEADER LIBRARY MAIN FLAGS...: libpair.so, built with the flags, and app, from that code.
pair() {
    echo "$2" >pair.h
    $1 -shared -fPIC -include pair.h "${@:5}" -xc++ - -o libpair.so <<<"$3"
    ${MAIN_COMPILER:-$1} -include pair.h -xc++ - -L. -lpair -Wl,-rpath,"$PWD" -o app <<<"$4"
}
EXPORT='__attribute__((visibility("default")))'

scenario_hidden_and_symbolic() {
    echo '{ global: throw_*; catch_*; local: *; };' >narrow.map
    side a "$LIBCXX"; side b "$LIBCXX"; link_sides "$LIBCXX"
    ./app; quiet app
    for how in -fvisibility=hidden:hides "-fvisibility=hidden -s:hides" -Wl,--version-script=narrow.map:hides \
        -Wl,-Bsymbolic:Bsymbolic -fvisibility=protected:protected; do
        read -ra flags <<<"${how%:*}"
        side b "$LIBCXX" "${flags[@]}"
        expect 1 ./app; split "${how#*:}" app
    done
    side b "$LIBCXX" -Wl,-Bsymbolic-functions; ./app; quiet app
    # The loader merges the others into a -Bsymbolic library that comes first.
    side a "$LIBCXX" -Wl,-Bsymbolic; ./app; quiet app
}

scenario_versions() {
    echo 'A { *; };' >a.map; echo 'B { *; };' >b.map
    side a "$LIBCXX" -Wl,--version-script=a.map; side b "$LIBCXX" -Wl,--version-script=b.map; link_sides "$LIBCXX"
    expect 1 ./app; split "different versions" app
}

scenario_only_the_name_counts() {
    echo '{ local: _ZTI*; };' >names.map
    side a "$LIBCXX" -Wl,--version-script=names.map; side b "$LIBCXX"; link_sides "$LIBCXX"
    ./app; quiet app
    echo '{ local: _ZTS*; };' >objects.map
    compare() {
        pair "$LIBCXX" '#include <typeinfo>
            struct Tag {}; bool is_tag(const std::type_info &);' \
            'bool is_tag(const std::type_info &type) { return type == typeid(Tag); }' \
            'int main() { return !is_tag(typeid(Tag)); }' -Wl,--version-script=objects.map "$@"
    }
    compare -O0; ./app; quiet app
    # The optimiser leaves the library nothing but a string.
    compare -O1 -s; expect 1 ./app
    expect 1 zti audit --json app; same folded "$(findings error)" _ZTI3Tag:split-identity
}

scenario_plugins() {
    $LIBCXX "$FIXTURES/host.cc" -o host
    side a "$LIBCXX"; side b "$LIBCXX"
    expect 1 ./host ./liba.so ./libb.so
    split RTLD_LOCAL host --plugin liba.so --plugin libb.so
    split RTLD_LOCAL --plugin lib?.so host
    split "needs no relinking" --plugin lib?.so
    split RTLD_LOCAL host --plugin liba.so --global libb.so
    quiet host --global liba.so --plugin libb.so
    quiet host liba.so --plugin libb.so
    LD_PRELOAD=./liba.so ./host ./liba.so ./libb.so; quiet --preload liba.so host --plugin lib?.so
    side b "$LIBCXX" -fvisibility=hidden; split "one shared library" host --plugin liba.so --plugin libb.so
    expect 2 zti audit --preload host host; says 'only a shared library'
    expect 2 zti audit; says 'argument is missing'
}

# A catch goes on to the pointee, but typeid does not, so the pointer is still split.
scenario_key_function() {
    $LIBCXX "$FIXTURES/host.cc" -o host
    sed 's/virtual ~Error() = default;/virtual ~Error();/' "$FIXTURES/thrower.cc" >keyed.cc
    $LIBCXX -shared -fPIC -include keyed.cc -DTYPE=Error -DTHROW=t -DCATCH=c -xc++ - -o liberror.so <<<'Error::~Error() {}'
    for name in a b; do
        $LIBCXX -shared -fPIC -DTYPE=Error -DTHROW=throw_$name -DCATCH=catch_$name keyed.cc -L. -lerror -Wl,-rpath,"$PWD" -o lib$name.so
    done
    ./host ./liba.so ./libb.so
    expect 1 zti audit --json host --plugin liba.so libb.so; same pointer "$(findings error)" _ZTIP5Error:split-identity
    quiet host --global liberror.so --plugin liba.so libb.so
}

scenario_extensions_named_plainly() {
    side a "$LIBCXX"; side b "$LIBCXX"; quiet liba.so libb.so
    for name in a b; do side $name "$LIBCXX" -Wl,--defsym=JNI_OnLoad=throw_$name; done
    expect 0 zti audit liba.so libb.so; says 'warning: split-identity'; says 'say so with --plugin'; says ^WARN
}

scenario_program_must_export() {
    side a "$LIBCXX"; side b "$LIBCXX"
    owner() { $LIBCXX "$FIXTURES/host.cc" -DTYPE=Error -DTHROW=t -DCATCH=c "$FIXTURES/thrower.cc" "$@" -o owner; }
    owner; expect 1 ./owner ./liba.so ./libb.so
    expect 1 zti audit owner --plugin liba.so libb.so; says -rdynamic
    owner -rdynamic; ./owner ./liba.so ./libb.so; quiet owner --plugin liba.so libb.so
}

scenario_folders() {
    mkdir -p site/{one,two/deep,libs,arm} empty
    side a "$LIBCXX"; side b "$LIBCXX"
    mv liba.so site/one; mv libb.so site/two/deep
    echo text >site/README; ln -s .. site/one/loop; ln -s liba.so site/one/liba.so.1; ln -s absent site/broken.so
    gcc -xc - -o site/tool <<<'int main(void) { return 0; }'
    split RTLD_LOCAL --plugin site
    split RTLD_LOCAL site/
    quiet --global site
    # The libraries of another processor are a process of their own.
    $CLANG --target=aarch64-linux-gnu -fuse-ld="lld-$LLVM" -shared -nostdlib -xc - -o site/arm/libarm.so <<<'extern char _ZTI1A[]; void *p = _ZTI1A;'
    expect 1 zti audit --json --plugin site; same foreign "$(findings warning)" _ZTI1A:undefined
    same native "$(findings error)" "_ZTI5Error:split-identity _ZTIP5Error:split-identity"
    head -c 200 site/one/liba.so >site/libs/cut.so
    expect 2 zti audit --plugin site; says 'cut.so: truncated'
    expect 2 zti audit --plugin empty; says 'no shared library'
    printf 'PK\3\4\24\0\0\0' >app.whl; expect 2 zti audit --plugin app.whl; says 'unpack it and give the folder'
}

scenario_progress_and_floods() {
    for i in {10..49}; do echo "struct T$i {}; void f$i() { throw T$i(); }"; done | $LIBCXX -shared -fPIC -xc++ - -o many.so
    mkdir many; for i in {10..69}; do cp many.so "many/$i.so"; done
    expect 1 zti audit --plugin many
    same blocks "$(grep -c why: out)" 1; says 'and 32 more'; says 'and 58 more'; never_says '\[1/60\]'
    expect 1 zti audit --json --plugin many; same findings "$(jq '.findings | length' out)" 40
    expect 1 env TERM=xterm script -qec 'zti audit --plugin many' /dev/null; says 'reading \[1/60\] 10.so'
    # A pipe that is slow to fill makes the next stage fall due.
    mkfifo slow.so; { sleep 0.2; cat many.so; } >slow.so &
    expect 1 env TERM=xterm script -qec 'zti audit --plugin many slow.so' /dev/null; says 'judging \[1/6[0-9]\]'
    for i in {10..19}; do gcc -c -xc /dev/null -o "$i.o"; done
    expect 0 env TERM=xterm script -qec 'zti fix -o rtti.o ??.o' /dev/null
    says 'reading \[10/10\] 19.o.*'$'\r\e''\[K[A-Z]'
}

scenario_libstdcxx_compares_strings() {
    side a g++; side b g++ -fvisibility=hidden; link_sides g++; ./app; quiet app
    # A library with a private libc++ changes nothing between the other two.
    $LIBCXX -shared -fPIC -static-libstdc++ -Wl,--exclude-libs,ALL -xc++ - -o libown.so <<<'void f() { throw 1; }'
    expect 1 zti audit --json app libown.so; same findings "$(jq -r '.findings[].code' out)" two-runtimes
}

scenario_libcxx_headers_over_libstdcxx() {
    pair "$LIBCXX -nostdlib++ -Wl,--no-as-needed -lstdc++ -w" "#include <typeinfo>
        struct Tag {}; $EXPORT const std::type_info &tag();" \
        'const std::type_info &tag() { return typeid(Tag); }' 'int main() { return tag() != typeid(Tag); }' -fvisibility=hidden
    expect 1 ./app; expect 1 zti audit app; says 'headers compare addresses'
    g++ -shared -fPIC -xc++ - -o libgnu.so <<<$'#include <string>\nstd::string text(const char *c) { return c; }'
    expect 1 zti audit app libgnu.so; says 'built for libc\+\+, and libgnu.so for libstdc\+\+'
}

CASTS="struct Base { virtual ~Base() {} }; struct Leaf final : Base {}; $EXPORT Base *make();"
cast_pair() { pair "$1" "$CASTS" 'Base *make() { return new Leaf; }' 'int main() { return !dynamic_cast<Leaf *>(make()); }' "${@:2}"; }

# Debian has no libcxxrt, so a library of that name stands in for it, and nothing is run.
scenario_libcxxrt_casts_by_object() {
    gcc -shared -fPIC -xc - -o libcxxrt.so <<<'void *_ZTVN10__cxxabiv117__class_type_infoE[4] = {""};'
    echo '{ local: _ZTI*; };' >names.map
    typed() { gcc -shared -fPIC -xc++ - -xnone ./libcxxrt.so "${@:2}" -o "$1" <<<'struct Base { virtual void f() {} } base;'; }
    typed liba.so; typed libb.so; quiet liba.so libb.so
    typed libb.so -Wl,--version-script=names.map
    expect 1 zti audit liba.so libb.so; says 'libcxxrt compares the addresses of the objects'
}

scenario_final_class() {
    cast_pair "$CLANGXX -O2"; ./app; quiet app
    cast_pair "g++ -O2" -fvisibility=hidden; ./app; quiet app
    cast_pair "$CLANGXX -O2" -fvisibility=hidden -s
    if [ "$LLVM" -lt 17 ]; then ./app; quiet app; return; fi
    expect 1 ./app
    expect 0 zti audit --json app; same final "$(findings warning)" _ZTV4Leaf:split-identity
    expect 0 zti audit app; says '^WARN'; expect 1 zti audit --strict app; says '^FAIL'
    objcopy -R .comment app; objcopy -R .comment libpair.so; quiet app
}

scenario_null_type_info_slot() {
    cast_pair g++ -fno-rtti; fails ./app
    expect 1 zti audit --json app; same process "$(findings error)" "_ZTV4Base:no-rtti _ZTV4Leaf:no-rtti"
    g++ -c -include pair.h -xc++ - -o main.o <<<'int main() { return !dynamic_cast<Leaf *>(make()); }'
    expect 1 zti audit main.o libpair.so; says 'libpair.so has .* -fno-rtti'
    # One source file with RTTI does not mend the vtable that came from another.
    g++ -c -fPIC -fno-rtti -include pair.h -xc++ - -o first.o <<<'Base *make() { return new Leaf; }'
    g++ -c -fPIC -include pair.h -xc++ - -o second.o <<<'Base *other() { return new Leaf; }'
    g++ -shared first.o second.o -o libpair.so; fails ./app; expect 1 zti audit app; says no-rtti
    g++ -shared second.o first.o -o libpair.so; ./app; quiet app
    g++ -shared first.o -o libpair.so
    # The program's vtables take the place of the library's.
    g++ -include pair.h main.o -xc++ - -L. -lpair -Wl,-rpath,"$PWD" -o app <<<'Base *own = new Leaf;'
    ./app; quiet app
}

scenario_standard_types() {
    $LIBCXX -std=c++17 -c -fPIC "$FIXTURES/identity/helpers.cc"
    $LIBCXX -std=c++17 -c -fPIC -include string -xc++ - -o string.o <<<'#include <typeinfo>
        const void *id = &typeid(std::string);'
    $LIBCXX -shared helpers.o -o liba.so; cp liba.so libb.so; strip libb.so
    quiet --plugin liba.so libb.so
    $LIBCXX -shared helpers.o string.o -o liba.so; cp liba.so libb.so
    expect 1 zti audit --json --plugin liba.so libb.so
    same string "$(findings error)" _ZTINSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE:split-identity
}

# identified TYPE DECLARATIONS FLAGS...: app asks whether its plug-in means the same by the type.
identified() {
    printf '#include <typeinfo>\n%s\nusing Type = %s;\n' "$2" "$1" >type.h
    $LIBCXX -include type.h -shared -fPIC "${@:3}" -xc++ - -o plugin.so <<<"extern \"C\" $EXPORT const void *id() { return &typeid(Type); }"
    $LIBCXX -include type.h "${@:3}" -xc++ - -o app <<<'#include <dlfcn.h>
        int main() { return *((std::type_info *(*)())dlsym(dlopen("./plugin.so", RTLD_NOW), "id"))() != typeid(Type); }'
}
is_split() { expect 1 ./app; expect 1 zti audit app --plugin plugin.so; says split-identity; }
is_whole() { ./app; quiet app --plugin plugin.so; }

scenario_names_that_are_only_strings() {
    identified 'char **' '' -O2 -s; is_split
    identified Größe 'struct Größe {};' -O2 -s; is_split
    identified E 'struct E {};' -O2 -s; is_split; says -rdynamic; never_says RTLD_LOCAL
    gcc -xc - -o app <<<'const char chance[] = "\0" "1E"; int main(void) { return 0; }'; is_whole
}

scenario_pointer_to_incomplete_class() {
    identified 'Opaque *' 'struct Opaque;' -rdynamic; is_split; says 'only declared'; says ' 1 error,'
    identified 'Opaque *' 'struct Opaque {};' -rdynamic; is_whole
}

scenario_value_with_reserved_name() {
    identified std::thread::id '#include <thread>'; is_split
}

scenario_cure_is_complete() {
    identified 'Box<Item>' "struct Item {}; template <class> struct $EXPORT Box {};" -fvisibility=hidden
    is_split; says 'each class, enum, template and function in its name; and link the program with -rdynamic'
    identified 'Box<Item>' "struct $EXPORT Item {}; template <class> struct $EXPORT Box {};" -fvisibility=hidden -rdynamic
    is_whole
    side a "$LIBCXX"; side b "$LIBCXX" -Wl,-Bsymbolic
    split 'without -Bsymbolic.*RTLD_LOCAL would still' --plugin liba.so libb.so
}

scenario_parts_of_callables() {
    $LIBCXX -shared -fPIC -xc++ - -o liba.so <<'END'
#include <any>
#include <functional>
struct Root {}; struct Middle : Root {}; struct Functor : Middle { void operator()() {} };
struct Widget { void draw() {} };
std::function<void()> functor = Functor();
std::function<void(Widget &)> method = &Widget::draw;
// These have another use.
struct Problem {}; struct Failure : Problem {}; struct Reporter : Problem { void operator()() {} };
std::function<void()> reporter = Reporter();
void fail() { throw Failure(); }
std::function<void()> pointer = fail;
std::any boxed = &fail;
END
    cp liba.so libb.so; expect 1 zti audit --json --plugin liba.so libb.so
    same used "$(findings error)" "_ZTI7Failure:split-identity _ZTI7Problem:split-identity _ZTIFvvE:split-identity _ZTIPFvvE:split-identity"
}

scenario_thrown_without_rtti() {
    pair g++ 'struct Error { virtual ~Error() {} }; void raise_it();' 'void raise_it() { throw Error(); }' \
        'int main() { try { raise_it(); } catch (Error &) {} }' -fno-rtti
    ./app; expect 0 zti audit app; says 'warning: no-rtti'
}

scenario_private_types() {
    $LIBCXX -w -shared -fPIC -s -xc++ - -o liba.so <<'END'
#include <typeinfo>
namespace { struct Helper { virtual ~Helper() {} }; }
static const void *local() { struct Local {}; auto f = [] {}; return &typeid(f) + 1 == &typeid(Local) ? nullptr : &typeid(Local); }
const void *all[] = {&typeid(Helper), local()};
extern "C" const void *entry() { struct Own {}; return &typeid(Own); }
const void *plain(int) { struct Own {}; return &typeid(Own); }
END
    cp liba.so libb.so; quiet --plugin liba.so libb.so
    # A class within an inline function is one type in every module.
    echo 'inline auto make() { struct Local {}; return Local(); } using Made = decltype(make());' >local.h
    for name in a b; do side $name "$LIBCXX" -fvisibility=hidden -include local.h -w -DTYPE=Made; done
    link_sides "$LIBCXX"; expect 1 ./app; expect 1 zti audit app; says 'make\(\)::Local'
}

scenario_name_clash() {
    clash() {
        pair "$1" 'void raise_it(); namespace { struct Own {}; }' 'void raise_it() { throw Own(); }' \
            'int main() { try { raise_it(); } catch (Own &) { return 1; } catch (...) {} }'
    }
    clash "$CLANGXX"; expect 1 ./app
    expect 0 zti audit --json app; same clash "$(findings warning)" _ZTIN12_GLOBAL__N_13OwnE:name-clash
    for i in {0..100}; do echo "namespace { struct T$i {}; } void f$i() { throw T$i(); }"; done |
        $CLANGXX -shared -fPIC -xc++ - -o one.so
    cp one.so two.so; expect 0 zti audit --plugin one.so two.so; says 'the same code'; says ' 1 warning;'
    clash g++; ./app; quiet app
    clash "$LIBCXX"; ./app; quiet app
    unlike() {
        pair "$1" "$EXPORT void raise_it();" 'struct Base {}; struct Error : Base {}; void raise_it() { throw Error(); }' \
            'struct Error {}; int main() { try { raise_it(); } catch (Error &) { return 1; } catch (...) {} }' -fvisibility=hidden
    }
    unlike g++; expect 1 ./app; expect 0 zti audit app; says 'name-clash'; says 'different bases'
    unlike "$LIBCXX"; ./app; quiet app
}

scenario_abi_mismatch() {
    named() {
        pair "$1" "#include <typeinfo>
            $2 const std::type_info &id();" 'const std::type_info &id() { return typeid(Type); }' \
            'int main() { return id() != typeid(Type); }' "${@:3}"
    }
    named g++ $'#include <string>\nusing Type = std::string;' -D_GLIBCXX_USE_CXX11_ABI=0
    expect 1 ./app; expect 1 zti audit app; says abi-mismatch; says _GLIBCXX_USE_CXX11_ABI
    named g++ $'#include <vector>\nusing Type = std::vector<int>;' -D_GLIBCXX_DEBUG
    expect 1 ./app; expect 1 zti audit app; says abi-mismatch; says _GLIBCXX_DEBUG
    MAIN_COMPILER=$CLANGXX named g++ 'template <decltype(nullptr)> struct Null {}; using Type = Null<nullptr>;'
    if ./app; then quiet app; else expect 1 zti audit app; says abi-mismatch; fi
}

# Two runtimes each count the exceptions in flight for themselves.
counter() {
    $1 -std=c++17 -shared -fPIC -xc++ - "${@:2}" -o libcounter.so <<'END'
#include <exception>
extern "C" int in_flight() { return std::uncaught_exceptions(); }
extern "C" void raise_it() { throw 1; }
void takes(int) {}
END
}
counted() {
    $1 -xc++ - "${@:2}" -L. -lcounter -Wl,-rpath,"$PWD" -o counted <<'END'
extern "C" int in_flight();
void takes(int);
int seen;
struct Watch { ~Watch() { seen = in_flight(); } };
int main() { try { Watch watch; throw 1; } catch (int) { MORE; } return seen != 1; }
END
}

scenario_private_libstdcxx() {
    counter g++ -static-libstdc++ -Wl,--exclude-libs,ALL,--gc-sections -s; counted g++ -DMORE=
    expect 1 ./counted
    expect 0 zti audit counted; says 'warning: two-runtimes'; says "without -static-libstdc"; says ^WARN
    counted g++ -DMORE='takes(1)'; expect 1 zti audit counted; says 'error: two-runtimes'; says _Z5takesi
    counter g++ -static-libstdc++; ./counted; quiet counted
    side a g++; side b g++ -static-libstdc++ -Wl,--exclude-libs,ALL
    expect 1 zti audit --plugin liba.so libb.so; says 'both use the type Error'
}

scenario_private_libcxx() {
    counter "$LIBCXX" -static-libstdc++ -Wl,--exclude-libs,ALL -s; counted "$LIBCXX" -DMORE=
    expect 1 ./counted
    expect 1 zti audit --json counted; same alone "$(jq -r '.findings[].code' out)" two-runtimes
    says "without -static-libstdc"
    counter "$LIBCXX"; ./counted; quiet counted
}

scenario_mixed_runtimes() {
    mixed() {
        MAIN_COMPILER=$LIBCXX pair "$1" 'extern "C" void keep();' '#include <exception>
            void keep() { try { throw 1; } catch (int) { std::rethrow_exception(std::current_exception()); } }' \
            'int main() { try { keep(); } catch (int) { return 0; } return 1; }'
    }
    mixed g++; fails ./app
    expect 1 zti audit --json app; same alone "$(jq -r '.findings[].code' out)" two-runtimes
    says 'libc\+\+abi in .*libstdc\+\+ in|libstdc\+\+ in .*libc\+\+abi in'; says "same -stdlib"
    mixed "$LIBCXX"; ./app; quiet app
    # With libstdc++ first, the loader binds libc++abi's own types to it.
    g++ -xc++ - -Wl,--no-as-needed -lstdc++ -L. -lpair -Wl,-rpath,"$PWD" -o gnu <<<'int main() {}'
    expect 1 zti audit --json gnu; same "gnu first" "$(jq -r '.findings[].code' out)" two-runtimes
    # Programs that are named together stay apart, each with its own libraries.
    counter g++; counted g++ -DMORE=; quiet app counted libpair.so libcounter.so
}

# The linker takes libc++abi from the first library, and only the rest of libstdc++ from its archive.
scenario_libstdcxx_over_libcxxabi() {
    $LIBCXX -xc++ - -shared -fPIC -static-libstdc++ -o libfirst.so <<<'#include <vector>
        int is_vector(void *type) { try { throw 1; } catch (int) {} return typeid(std::vector<int>) == *(std::type_info *)type; }'
    g++ -xc++ - -xnone -L. -lfirst -Wl,-rpath,"$PWD" -static-libstdc++ -o app <<<'#include <string>
        #include <typeinfo>
        #include <vector>
        int is_vector(void *);
        int main(int, char **words) { return std::string(*words).empty() || !is_vector((void *)&typeid(std::vector<int>)); }'
    expect 1 ./app
    expect 1 zti audit app; says two-runtimes; says 'same -stdlib'
}

run_scenarios "$@"
