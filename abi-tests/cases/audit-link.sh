#!/bin/bash
# Each cause of an undefined typeinfo or vtable: it fails, gets its finding, and works after the cure.
# shellcheck source=abi-tests/lib.sh
. "$(dirname "$0")/../lib.sh"

SHAPE=_ZTIN3geo5ShapeE SHAPE_VTABLE=_ZTVN3geo5ShapeE
CLASS_VTABLE=_ZTVN10__cxxabiv117__class_type_infoE

# judged SEVERITY FINDINGS ARGUMENT...: audit gives exactly those. It leaves their words in err.
judged() {
    expect "$([ "$1" = error ] && echo 1 || echo 0)" zti audit --json "${@:3}"
    same "${*:3}" "$(findings "$1")" "$(sorted "$2")"
    jq -r '.findings[] | .message, .cure' out >err
}
diagnosed() { judged error "$@"; }
doubted() { judged warning "$@"; }
broken() { fails c++ "$@"; says 'undefined.*(typeinfo|vtable|VTT|_ZT[IVT])'; cp err link.log; }
links() { c++ "$@" -Wl,-rpath,"$PWD" -o app; ./app; }
cured() { links "$@"; expect 0 zti audit --strict "$@"; expect 0 zti audit --strict app; }

# explained CODES COMMAND...: zti link fails, with one finding for each of the codes.
explained() {
    expect 1 zti link "${@:2}"
    sed -i -n '/^[^ ]*: \(error\|warning\): [a-z-]*$/,$p' err
    same "${*:2}" "$(sed -n 's/^[^ ]*: error: \([a-z-]*\)$/\1/p' err | paste -sd' ')" "$1"
}

# advised PATTERN: what the first group of the pattern matches in the last output.
advised() { says "$1"; sed -En "s/.*$1.*/\\1/p" out err | sed 1q; }

# unit NAME TEXT [FLAG...]: compiles NAME.o, with the header that the scenario has written.
unit() { printf '#include "h.h"\n%s\n' "$2" >"$1.cc"; build -c "$1.cc" "${@:3}"; }
build() { c++ -DAPI= -fPIC "$@"; }

shapes() {
    echo 'namespace std { struct type_info { virtual ~type_info(); const char *text; }; }
namespace geo { struct API Shape {
    virtual void key(); __attribute__((visibility("default"))) void other() const; }; }' >h.h
    unit main 'int main() { return !typeid(geo::Shape).text; }'
    unit maker 'geo::Shape *make() { return new geo::Shape; }'
    unit shape 'void geo::Shape::other() const {}
#ifndef NO_KEY
void geo::Shape::key() {}
#endif' "$@"
}

# A base, a class that derives from it, and a program that knows only the second.
layers() {
    echo 'struct Base { virtual ~Base(); }; Base *make();' >h.h
    unit base 'Base::~Base() {}'
    unit derived 'struct Derived : Base {}; Base *make() { return new Derived; }'
    unit main 'int main() { delete make(); }'
    ar rc libbase.a base.o; ar rc libderived.a derived.o
}

scenario_runtime_gap() {
    shapes
    $CLANGXX -DTYPE=__fp16 -c "$FIXTURES/thrower.cc" -o half.o
    broken main.o shape.o half.o
    diagnosed "_ZTIPDh:runtime-gap" main.o shape.o half.o; says 'libstdc\+\+'
    read -ra cure < <(jq -r '.findings[0].command' out)
    "${cure[@]}"; same "only the gap" "$(rtti_symbols rtti.o)" "$(family Dh)"
    cured main.o shape.o half.o rtti.o
    expect 0 zti audit --allow half main.o shape.o half.o
    expect 1 zti audit --junit main.o shape.o half.o; xmllint --noout out
}

# A library that depends on no runtime is judged against the compiler's.
scenario_library_without_runtime() {
    echo 'extern const char _ZTIDh[]; const void *half = _ZTIDh;' | gcc -shared -fPIC -xc - -o optional.so
    echo 'int main() {}' | gcc -xc -c - -o empty.o
    fails c++ empty.o -Wl,--no-as-needed optional.so; diagnosed _ZTIDh:runtime-gap optional.so
    $LIBCXX empty.o -Wl,--no-as-needed optional.so; CXX=$LIBCXX expect 0 zti audit --strict optional.so
}

scenario_no_runtime() {
    shapes
    fails gcc main.o shape.o; says "vtable for __cxxabiv1"
    diagnosed $CLASS_VTABLE:no-runtime --cxx gcc main.o shape.o
    explained no-runtime gcc main.o shape.o
    runtime=$(advised 'add (-lstdc\+\+)')
    gcc main.o shape.o "$runtime"; expect 0 zti audit --cxx "gcc $runtime" main.o shape.o
    explained link-order gcc -Wl,--as-needed -lstdc++ shape.o main.o; says 'move .*libstdc.* after'
    gcc -shared shape.o -o bare.so; diagnosed $CLASS_VTABLE:no-runtime bare.so

    # A linker does not take the runtime from a library that happens to need it.
    c++ -shared shape.o -o needs-runtime.so
    unit int 'int main() { return !typeid(int).text; }'
    fails gcc int.o needs-runtime.so; diagnosed _ZTIi:no-runtime --cxx gcc int.o needs-runtime.so
    cured int.o needs-runtime.so
}

scenario_freestanding() {
    echo 'struct Pen { virtual void put() = 0; };' >h.h
    unit kernel 'struct Red : Pen { void put() override {} };
extern "C" void __cxa_pure_virtual() {}
extern "C" void start() { Red red; Pen *volatile pen = &red; pen->put(); }' -fno-stack-protector
    local link=(c++ -nostdlib -static -e start kernel.o)
    fails "${link[@]}"; cp err link.log
    expect 1 zti audit link.log; says 'freestanding.*-fno-rtti'
    expect 0 zti audit kernel.o; says 'warning: no-runtime'; says -fno-rtti
    explained no-runtime "${link[@]}"; never_says -lstdc
    read -ra flags < <(advised 'compile it with (.*),')
    build -fno-stack-protector "${flags[@]}" -c kernel.cc; "${link[@]}"; expect 0 zti audit --strict kernel.o
}

scenario_no_rtti() {
    shapes -fno-rtti
    ar rc libshape.a shape.o; c++ -shared -s shape.o -o libshape.so
    for input in shape.o libshape.a libshape.so; do
        broken main.o $input; diagnosed $SHAPE:no-rtti main.o $input; says "$input.* with -frtti"
    done
    explained no-rtti c++ main.o -L. -lshape
    unit heir 'struct Heir : geo::Shape {}; int main() { Heir heir; }'
    broken heir.o libshape.so; diagnosed $SHAPE:no-rtti heir.o libshape.so
    build "$(advised 'uses it with (-fno-rtti)')" -c heir.cc; cured heir.o libshape.so
    build -frtti -shared shape.cc -o libshape.so; cured main.o libshape.so
}

scenario_no_key_function() {
    shapes -DNO_KEY
    broken main.o shape.o; diagnosed $SHAPE:no-key-function main.o shape.o; says "first virtual function"
    never_says moc

    # The class lacks both, which is one finding for a person and two for a program.
    unit caller 'void call() { geo::Shape shape; shape.key(); }'
    broken main.o caller.o shape.o
    diagnosed "$SHAPE:no-key-function $SHAPE_VTABLE:no-key-function" main.o caller.o shape.o
    same files "$(jq -r '.findings[] | .file, .type' out | words)" "caller.o geo::Shape main.o"
    for inputs in link.log "main.o caller.o shape.o" "link.log main.o caller.o shape.o"; do
        # shellcheck disable=SC2086
        expect 1 zti audit $inputs; says 'typeinfo and vtable for geo::Shape'
        same "findings for $inputs" "$(grep -c ': no-key-function$' out)" 1; says '^FAIL: 1 error,'
        says 'likely geo::Shape::key\(\)'
    done
    expect 0 zti audit --allow geo::Shape main.o caller.o shape.o
    expect 1 zti fix -o rtti.o link.log; says no-key-function; [ ! -e rtti.o ]
    explained no-key-function c++ main.o caller.o shape.o
    unit key "void $(advised 'likely (geo::Shape::key\(\))') {}"; cured main.o caller.o shape.o key.o
}

scenario_virtual_bases() {
    echo 'struct Top { virtual void top() {} };
struct Outer { struct Middle : virtual Top { Middle(); ~Middle() {} virtual operator int() const; struct Inner { void f(); }; }; };' >h.h
    unit main 'Outer::Middle::Middle() {}
int main() { Outer::Middle middle; Outer::Middle::Inner().f(); return middle; }'
    $CLANGXX -c main.cc; broken main.o
    diagnosed "_ZTTN5Outer6MiddleE:no-key-function _ZTVN5Outer6MiddleE:no-key-function" main.o
    for input in main.o link.log; do
        expect 1 zti audit $input; says 'vtable and VTT for Outer::Middle'
        says 'likely Outer::Middle::operator int\(\) const,'
    done
    unit key 'Outer::Middle::operator int() const { return 0; } void Outer::Middle::Inner::f() {}'
    cured main.o key.o
}

scenario_qt() {
    echo '#define Q_OBJECT public: static const int staticMetaObject; virtual const int *metaObject() const;
struct QObject { Q_OBJECT }; struct Window : QObject { Q_OBJECT Window(); };' >h.h
    unit core 'const int *QObject::metaObject() const { return 0; }'
    unit window 'Window::Window() {} int main() { Window window; }'
    unit tr 'int tr() { return Window::staticMetaObject; }'
    c++ -shared core.o -o libcore.so
    broken window.o libcore.so; diagnosed _ZTV6Window:no-key-function link.log; says moc
    diagnosed _ZTV6Window:no-key-function window.o libcore.so; says 'for a Qt class.*moc'
    explained no-key-function c++ window.o tr.o libcore.so; says 'it is a Qt class'

    c++ -shared -s window.o -L. -lcore -Wl,-rpath,"$PWD" -o plugin.so
    echo 'int main() {}' | gcc -xc - -o host
    LD_PRELOAD=./plugin.so fails ./host; cp err load.log
    diagnosed _ZTV6Window:no-key-function load.log
    diagnosed _ZTV6Window:no-key-function host --plugin ./plugin.so; says moc
    unit moc 'const int Window::staticMetaObject = 0; const int *Window::metaObject() const { return 0; }'
    cured window.o tr.o moc.o libcore.so
}

scenario_not_qt() {
    echo 'struct QMetaObject; struct MetaObjectStore { virtual void add(QMetaObject *); void clear(); };' >h.h
    unit main 'void MetaObjectStore::clear() {} int main() { MetaObjectStore store; store.add(0); }'
    broken main.o; diagnosed _ZTV15MetaObjectStore:no-key-function main.o; never_says moc
    says 'likely MetaObjectStore::add'
}

scenario_extern_template() {
    echo 'template <class T> struct Box { virtual T get(); }; extern template struct Box<int>;' >h.h
    unit main 'struct Mine : Box<int> {}; int main() { Mine mine; Box<int> box; }'
    broken main.o
    expect 1 zti audit --json link.log
    same kinds "$(jq -r '.findings[] | "\(.symbol)/\(.kind)/\(.type)"' out | words)" '/null/Box<int> /vtable/Box<int>'
    diagnosed "_ZTI3BoxIiE:undefined _ZTV3BoxIiE:undefined" link.log main.o; says 'declared extern'
    unit box 'template <class T> T Box<T>::get() { return 0; } template struct Box<int>;'
    cured main.o box.o
}

scenario_not_exported() {
    shapes
    echo '{ local: _ZTI*; _ZTV*; };' >hide.map
    for how in -fvisibility=hidden "-fvisibility=hidden -s" -Wl,--version-script=hide.map; do
        # shellcheck disable=SC2086
        build -shared $how shape.cc -o libshape.so
        broken main.o maker.o libshape.so
        diagnosed "$SHAPE:not-exported $SHAPE_VTABLE:not-exported" main.o maker.o libshape.so
    done
    explained not-exported c++ main.o maker.o libshape.so
    attribute=$(advised 'mark it (__attribute__[^ ]*),')
    echo "{ global: $(grep -o '_ZT[A-Z]*\*' err | sed 's/$/;/') local: *; };" >show.map
    c++ -DAPI="$attribute" -fPIC -shared -fvisibility=hidden -Wl,--version-script=show.map shape.cc -o libshape.so
    cured main.o maker.o libshape.so

    $CLANGXX -DAPI='__attribute__((visibility("hidden")))' -c main.cc -o hidden-use.o
    fails c++ hidden-use.o libshape.so; diagnosed $SHAPE:not-exported hidden-use.o libshape.so; says "declared hidden"
}

scenario_hidden_from_a_library() {
    shapes -fvisibility=hidden
    unit user 'const void *shape_type() { return &typeid(geo::Shape); }'
    unit main 'const void *shape_type(); int main() { return !shape_type(); }'
    c++ -shared user.o -o libuser.so
    fails c++ main.o shape.o libuser.so; says 'referenced by DSO'; cp err link.log
    diagnosed $SHAPE:not-exported link.log
    expect 1 zti fix -o rtti.o link.log; says not-exported
    explained not-exported c++ main.o shape.o libuser.so; says 'shape.o defines it'
    c++ -DAPI="$(advised 'mark it (__attribute__[^ ]*),')" -fvisibility=hidden -c shape.cc
    cured main.o shape.o libuser.so
    echo '{ local: *; };' >hide.map
    explained not-exported c++ main.o shape.o libuser.so -Wl,--version-script=hide.map

    # Another copy of a fundamental type would be hidden just the same.
    echo 'extern const char _ZTIDh[]; const void *half() { return _ZTIDh; }' | gcc -shared -fPIC -xc - -o libhalf.so
    zti emit --hidden --types Dh -o hidden.o
    fails c++ main.o shape.o libuser.so hidden.o -Wl,--no-as-needed libhalf.so; cp err link.log
    diagnosed _ZTIDh:not-exported link.log; says --hidden
    explained not-exported c++ main.o shape.o libuser.so hidden.o -Wl,--no-as-needed libhalf.so
}

scenario_not_exported_by_program() {
    shapes
    echo 'int main() {}' | gcc -xc -c - -o empty.o
    c++ -shared maker.o -o plugin.so; c++ empty.o shape.o -o host
    LD_PRELOAD=./plugin.so fails ./host
    diagnosed $SHAPE_VTABLE:not-exported host --plugin plugin.so
    c++ "$(advised 'with (-rdynamic)')" empty.o shape.o -o host
    LD_PRELOAD=./plugin.so ./host; expect 0 zti audit --strict host --plugin plugin.so
}

scenario_version() {
    shapes
    versioned() {
        echo "$1 { *; };" >version.map
        c++ -shared "${2:-shape.o}" -Wl,--version-script=version.map,-soname,libshape.so -o libshape.so
    }
    objcopy --redefine-sym "$SHAPE=$SHAPE@OLD" shape.o retired.o
    versioned OLD retired.o
    broken main.o libshape.so; diagnosed $SHAPE:version main.o libshape.so; says 'name@@VERSION'
    versioned OLD; cured main.o libshape.so
    versioned NEW
    fails ./app; says "OLD' not found"; diagnosed $SHAPE:version app; says "link again"
    cured main.o libshape.so

    echo 'OTHER { _ZN*; };' >version.map
    c++ -shared shape.o -Wl,--version-script=version.map,-soname,libshape.so -o libshape.so
    fails ./app; says "NEW' not found"; diagnosed $SHAPE:version app
    cured main.o libshape.so
}

scenario_archive_order() {
    layers
    local base="_ZTI4Base:link-order _ZTV4Base:link-order"
    broken main.o libbase.a libderived.a
    doubted "$base" main.o libbase.a libderived.a
    diagnosed "$base" link.log main.o libbase.a libderived.a
    for linker in bfd gold; do
        explained link-order c++ -fuse-ld=$linker main.o -L. -lbase -lderived
    done
    cured main.o "$(advised 'move .* after ([^ ]*) on')" "$(advised 'move ([^ ]*) after')"
    cured main.o libbase.a libderived.a libbase.a

    # To these, order is nothing.
    for flag in -fuse-ld=mold -Wl,--start-group; do
        links $flag main.o libbase.a libderived.a 2>/dev/null
        expect 0 zti audit --strict --cxx "c++ $flag" main.o libbase.a libderived.a
    done
    printf '#!/bin/sh\nexec c++ -fuse-ld=mold "$@"\n' >wrapper; chmod +x wrapper
    expect 0 zti audit --strict --cxx ./wrapper main.o libbase.a libderived.a
    expect 0 zti audit --strict --cxx 'c++ -Wl,-(' main.o libbase.a libderived.a
    # An earlier file has had the member taken.
    unit early 'void early() { Base base; }'; cured main.o early.o libbase.a libderived.a
    # The log stands, though these files in this order would link.
    diagnosed "_ZTI4Base:undefined _ZTV4Base:undefined" link.log main.o libderived.a libbase.a
    says 'libbase.a defines it'
}

scenario_archive_cycle() {
    layers
    unit main 'Base *front(); int main() { delete front(); }'
    unit front 'Base *front() { return make(); }'
    unit base 'void back(); Base::~Base() { back(); }'
    unit back 'void back() {}'
    ar rc libbase.a base.o front.o; ar rc libderived.a back.o
    explained link-order c++ main.o libbase.a libderived.a
    links main.o "$(advised 'between ([^ ]*) and')" libbase.a libderived.a "$(advised 'between .* and ([^ ]*)')"
}

scenario_as_needed() {
    layers
    c++ -shared base.o -o libbase.so
    explained link-order c++ -Wl,--as-needed main.o -L. -lbase derived.o; says 'as-needed'
    links -Wl,--as-needed main.o "$(advised 'move .* after ([^ ]*) on')" "$(advised 'move ([^ ]*) after')"
    doubted "_ZTI4Base:link-order _ZTV4Base:link-order" --cxx 'c++ -Wl,--as-needed' libbase.so main.o derived.o
    links -Wl,--no-as-needed libbase.so main.o derived.o
    expect 0 zti audit --strict --cxx 'c++ -Wl,--no-as-needed' libbase.so main.o derived.o
}

scenario_stale_index() {
    layers
    echo 'int unused;' | gcc -xc -c - -o member.o; ar rcT libthin.a member.o; cp base.o member.o
    explained undefined c++ main.o derived.o libthin.a
    "$(advised 'with (ranlib)')" libthin.a; links main.o derived.o libthin.a
}

scenario_library_not_on_line() {
    layers
    mkdir lib; mv libbase.a lib
    explained undefined c++ main.o derived.o -Llib; says 'lib/libbase.a defines it'
    links main.o derived.o -Llib "$(advised 'add ([^ ]*) to')"
    expect 1 zti audit --cxx 'c++ -Llib' main.o derived.o; says 'add -lbase'

    # -lbase would now find a library that lacks it.
    c++ -shared -xc /dev/null -o lib/libbase.so
    explained undefined c++ main.o derived.o -Llib
    links main.o derived.o -Llib "$(advised 'add ([^ ]*) to')"

    c++ -shared base.o -o libbase.so
    c++ -shared -xc /dev/null -xnone -Wl,--no-as-needed libbase.so -Wl,-rpath,"$PWD" -o libouter.so
    broken main.o derived.o libouter.so
    diagnosed "_ZTI4Base:undefined _ZTV4Base:undefined" main.o derived.o libouter.so
    cured main.o derived.o libouter.so "$(advised 'link against ([^ "]*)')"
}

scenario_library_not_depended_on() {
    layers
    local base="_ZTI4Base:undefined _ZTV4Base:undefined"
    c++ -shared base.o -o libbase.so
    echo 'int main() {}' | gcc -xc - -o host
    expect 0 zti link c++ -shared derived.o -L. -o plugin.so; says 'libbase.so defines it'
    LD_PRELOAD=./plugin.so fails ./host; cp err load.log
    expect 1 zti audit load.log libbase.so; says 'link the library that needs it with libbase.so'
    doubted "$base" plugin.so libbase.so; says 'plugin.so does not depend on it'
    diagnosed "$base" host --plugin libbase.so plugin.so; says RTLD_LOCAL
    diagnosed "$base" host --plugin plugin.so; never_says 'key function'
    c++ -shared derived.o "$(advised 'link plugin.so with ([^ "]*)')" -o plugin.so
    LD_PRELOAD=./plugin.so ./host; expect 0 zti audit --strict plugin.so libbase.so
}

# lto_causes COMPILER...: an LTO object holds no data, but the symbols that it shows tell as much.
lto_causes() {
    local cxx=("$@" -flto -DAPI=)
    shapes
    "${cxx[@]}" -c main.cc maker.cc
    "${cxx[@]}" -fno-rtti -c shape.cc; explained no-rtti "${cxx[@]}" main.o shape.o; says 'build shape.o with'
    "${cxx[@]}" -DNO_KEY -c shape.cc; explained no-key-function "${cxx[@]}" main.o shape.o
    explained undefined "${cxx[@]}" main.cc; says 'nothing here defines'
    "${cxx[@]}" -c shape.cc; "$AR" rc libshape.a shape.o
    explained undefined "${cxx[@]}" main.o -L.
    "${cxx[@]}" main.o -L. "$(advised 'add ([^ ]*) to')"; ./a.out
}

scenario_gcc_lto() {
    AR=gcc-ar lto_causes g++
    explained link-order g++ -flto libshape.a main.o; says 'move libshape.a after main.o'
}

scenario_clang_lto() {
    AR=llvm-ar-$LLVM lto_causes "$CLANGXX" -fuse-ld="lld-$LLVM" -Qunused-arguments
}

scenario_other_standard_library() {
    echo 'namespace std { struct type_info { virtual ~type_info(); const char *text; };
inline namespace __1 { struct ios_base { virtual ~ios_base(); }; }
struct thread { struct _State { virtual ~_State(); }; }; }' >h.h
    unit llvm 'int main() { return !typeid(std::ios_base).text; }'
    unit gnu 'int main() { return !typeid(std::thread::_State).text; }'
    broken llvm.o
    for input in llvm.o link.log; do
        diagnosed _ZTINSt3__18ios_baseE:abi-mismatch $input; says 'compiled for libc\+\+.*libstdc\+\+'
    done
    explained abi-mismatch c++ llvm.o
    $CLANGXX llvm.o "$(advised '(-stdlib=[a-z+]*)')"; expect 0 zti audit --cxx "$LIBCXX" llvm.o
    # shellcheck disable=SC2086
    explained abi-mismatch $LIBCXX gnu.o
    $CLANGXX gnu.o "$(advised '(-stdlib=[a-z+]*)')"
}

scenario_string_abi() {
    echo '#include <bits/stringfwd.h>
template <class T> struct Option { virtual ~Option(); }; extern template struct Option<std::string>;' >h.h
    unit option 'template <class T> Option<T>::~Option() {} template struct Option<std::string>;' -D_GLIBCXX_USE_CXX11_ABI=0
    unit main 'struct Mine : Option<std::string> {}; int main() { Mine mine; }'
    c++ -shared option.o -o libold.so
    broken main.o libold.so; expect 1 zti audit link.log; says _GLIBCXX_USE_CXX11_ABI=1
    for inputs in link.log "main.o libold.so" "link.log libold.so"; do
        # shellcheck disable=SC2086
        expect 1 zti audit $inputs; same "$inputs" "$(grep -c ': error: ' out)" 1; says abi-mismatch
    done
    explained abi-mismatch c++ main.o libold.so; says 'main.o was built with _GLIBCXX_USE_CXX11_ABI=1'
    build -D"$(advised 'libold.so with (_GLIBCXX[A-Z0-9_=]*)')" -c main.cc; cured main.o libold.so

    # A name without the mark is undefined too, so the library is simply absent.
    unit both 'struct Plain { virtual ~Plain(); }; int main() { Plain plain; Option<std::string> option; }'
    broken both.o; expect 1 zti audit link.log; never_says abi-mismatch
}

# other_name ARGUMENT WHY FLAGS...: a library built by g++, and a user built by the last flags.
other_name() {
    echo "namespace std { NS { template <class> class vector; } }
template <auto, class = void> struct Box { virtual int key(); }; extern template struct Box<$1>;" >h.h
    unit box "template <auto A, class T> int Box<A, T>::key() { return 0; } template struct Box<$1>;" -DNS='extern "C++"'
    unit main "int main() { Box<$1> box; return box.key(); }" -DNS='extern "C++"'
    cured main.o box.o
    "${@:3}" -c main.cc; explained abi-mismatch c++ main.o box.o; says "main.o was built $2"
}

scenario_other_names() {
    other_name '0, std::vector<int>' 'with -D_GLIBCXX_DEBUG, and box.o without' g++ -DNS='inline namespace __debug'
    other_name '0, std::vector<int>' 'for the NDK.*, and box.o for libstdc' g++ -DNS='inline namespace __ndk1'
    other_name nullptr 'by a compiler that mangles nullptr as Clang' "$CLANGXX" -std=c++17 -DNS='extern "C++"'
}

# A member of no format that zti knows makes the archive unreadable, but for its index.
scenario_unreadable_archive() {
    layers
    printf '\0asm\1\0\0\0' >module.o; ar r libbase.a module.o
    explained link-order c++ main.o libbase.a libderived.a
    links main.o libbase.a libderived.a "$(advised 'name ([^ ]*) again')"
    rm libbase.a; "llvm-ar-$LLVM" rc --format=bsd libbase.a base.o
    explained undefined c++ main.o derived.o -L.; says 'add -lbase'
}

scenario_sanitizer() {
    echo 'struct Hook { virtual int key(); int value; void touch(); };' >h.h
    unit low 'void Hook::touch() { value = 1; } int main() {}' -fsanitize=undefined
    broken -fsanitize=undefined low.o
    diagnosed _ZTI4Hook:undefined low.o; says -fsanitize=vptr
    explained undefined c++ -fsanitize=undefined low.o
    build -fsanitize=undefined "$(advised '(-fno-sanitize=vptr)')" -c low.cc; links -fsanitize=undefined low.o

    # A base class's type_info is needed with or without it.
    unit heir 'struct Heir : Hook { int key(); }; int Heir::key() { return value; } int main() {}' -fsanitize=undefined
    diagnosed _ZTI4Hook:undefined heir.o; never_says sanitize
}

scenario_log_of_another_machine() {
    echo 'namespace std { struct type_info { virtual ~type_info(); const char *text; };
struct thread { struct _State { virtual ~_State(); }; }; }' >h.h
    unit main 'int main() { return !typeid(std::thread::_State).text; }'
    local gap=_ZTINSt6thread6_StateE:runtime-gap old
    old=$(library libsupc++.a c++)
    fails gcc main.o "$old"; cp err link.log
    diagnosed $gap link.log; says older; never_says fno-rtti
    diagnosed $gap --cxx c++ link.log main.o; never_says fno-rtti
    diagnosed $gap --runtime "$old" main.o
    expect 1 zti fix -o rtti.o link.log
    cured main.o
}

# Where the evidence runs out, it says so, and blames no key function.
scenario_no_evidence() {
    shapes
    local both="$SHAPE:undefined $SHAPE_VTABLE:undefined"
    broken main.o; diagnosed $SHAPE:undefined main.o; says "cannot tell"
    diagnosed $SHAPE:undefined link.log; says 'zti link'
    diagnosed "$both" main.o maker.o; says "cannot tell"
    explained undefined c++ main.o maker.o
    build -shared -s -fno-rtti -fvisibility=hidden shape.cc -o opaque.so
    broken main.o opaque.so; diagnosed $SHAPE:undefined main.o opaque.so; says "cannot tell"
    build -shared -fno-rtti -fvisibility=hidden shape.cc -o opaque.so
    diagnosed $SHAPE:no-rtti main.o opaque.so

    unit thrower 'void fail(geo::Shape *shape) { throw shape; } int main() {}' -fno-rtti
    c++ -shared thrower.o -o libthrower.so; diagnosed $SHAPE_VTABLE:undefined maker.o libthrower.so

    c++ -shared maker.o main.o -o plugin.so; doubted "$both" plugin.so; says "may provide it"
    c++ -shared shape.o -o libshape.so; c++ main.o maker.o -L. -lshape -o app
    diagnosed "$both :undefined" app; says 'a library was not found'
    LD_LIBRARY_PATH=. ./app; LD_LIBRARY_PATH=. expect 0 zti audit app

    build -DNO_KEY -c shape.cc; ar rc libalone.a maker.o shape.o
    diagnosed $SHAPE_VTABLE:undefined libalone.a; says 'a link that takes the archive'
}

scenario_absent_class() {
    echo 'struct Far { Far(); virtual void key(); }; struct Near : Far { void key() {} };' >h.h
    unit main 'int main() { Near near; }'
    broken main.o
    for input in main.o link.log; do
        diagnosed _ZTI3Far:undefined $input; says 'constructor is undefined too'
    done
    unit far 'Far::Far() {} void Far::key() {}'; cured main.o far.o
}

# A member that the link does not take breaks nothing, and neither does a weak reference.
scenario_harmless() {
    shapes
    echo 'extern char _ZTI4Weak[] __attribute__((weak)); int main(void) { return _ZTI4Weak != 0; }' | gcc -xc -c - -o plain.o
    ar rc libmixed.a maker.o
    cured plain.o libmixed.a
    explained undefined c++ plain.o -Wl,--whole-archive libmixed.a -Wl,--no-whole-archive
    says 'libmixed.a\(maker.o\)'

    build -ffunction-sections -c maker.cc
    for linker in gold mold; do
        gcc -fuse-ld=$linker -Wl,--gc-sections plain.o maker.o -o app; ./app; expect 0 zti audit --strict app
    done

    # A list that stands for a library need not have its vtables.
    nm shape.o | grep _ZTI >shape.txt; expect 0 zti audit --strict main.o maker.o shape.txt
    expect 2 zti audit absent.o main.o; says absent.o; says 'geo::Shape'
    echo "some notes" >notes; expect 2 zti audit notes
}

scenario_flags_of_the_command() {
    shapes
    unit plain 'int main() {}'; build -ffunction-sections -c maker.cc
    ar rc libmaker.a maker.o; c++ -shared maker.o -o libmaker.so
    for flags in '-Wl,--whole-archive libmaker.a -Wl,--no-whole-archive' '-L. -Wl,--push-state,--whole-archive -l:libmaker.a -Wl,--pop-state' \
        '-u _Z4makev libmaker.a' '-Wl,--no-as-needed libmaker.so'; do
        # shellcheck disable=SC2086
        broken plain.o $flags; diagnosed $SHAPE_VTABLE:undefined --cxx "c++ $flags" plain.o
    done
    broken plain.o -Wl,--whole-archive libmaker.a -Wl,--no-whole-archive
    diagnosed $SHAPE_VTABLE:undefined --cxx 'c++ -Wl,--whole-archive' plain.o libmaker.a
    links plain.o -Wl,--whole-archive,--no-whole-archive libmaker.a
    expect 0 zti audit --strict --cxx 'c++ -Wl,--whole-archive,--no-whole-archive libmaker.a' plain.o

    links -Wl,--as-needed plain.o libmaker.so; expect 0 zti audit --strict --cxx 'c++ -Wl,--as-needed' plain.o libmaker.so
    for flags in -Wl,--no-as-needed,--push-state,--as-needed,-lm,--pop-state -Wl,--as-needed,-no-as-needed; do
        broken $flags plain.o libmaker.so; diagnosed $SHAPE_VTABLE:undefined --cxx "c++ $flags" plain.o libmaker.so
    done
    broken -Wl,--no-as-needed libmaker.so -Wl,--as-needed plain.o
    diagnosed $SHAPE_VTABLE:undefined --cxx 'c++ -Wl,--no-as-needed libmaker.so -Wl,--as-needed' plain.o
    unit user 'geo::Shape *make(); int main() { return !make(); }'
    broken -Wl,--as-needed user.o libmaker.so; diagnosed $SHAPE_VTABLE:undefined --cxx 'c++ -Wl,--as-needed' user.o libmaker.so

    # The files differ only in what is reached, so neither is judged without the linker's word.
    links -Wl,--gc-sections plain.o maker.o; broken -Wl,--gc-sections user.o maker.o
    for main in plain.o user.o; do
        expect 2 zti audit --cxx 'c++ -Wl,--gc-sections' $main maker.o; says 'only the linker knows'; never_says 'error: |PASS'
    done
    expect 0 zti audit --allow undefined --cxx 'c++ -Wl,--gc-sections' plain.o maker.o
    diagnosed $SHAPE_VTABLE:undefined --cxx 'c++ -Wl,--gc-sections' user.o maker.o link.log
    expect 0 zti audit --strict --cxx 'c++ -Wl,--gc-sections' user.o maker.o shape.o
    build -ffunction-sections -fdata-sections -c shape.cc; cc -Wl,--gc-sections plain.o shape.o
    expect 2 zti audit --cxx 'cc -Wl,--gc-sections' plain.o shape.o; says 'warning: no-runtime'
}

# This machine's runtime says nothing of theirs, though the processor is the same.
scenario_other_systems() {
    local processor system; processor=$(uname -m)
    echo 'namespace std { class type_info; } struct A {}; const void *ids[] = {&typeid(_Float16), &typeid(A)};' >use.cc
    c++ -xc++ -c /dev/null -o neutral.o
    for system in freebsd openbsd solaris fuchsia; do
        $CLANGXX --target="$processor-$system" -fPIC -c use.cc
        expect 2 zti audit neutral.o use.o; says 'with --cxx|give --cxx'; never_says 'runtime-gap'
        expect 2 zti fix -o rtti.o use.o; [ ! -e rtti.o ]
    done
    $CLANGXX --target="$processor-freebsd" -fPIC -c use.cc
    "$LLD" -shared use.o "$(library libstdc++.so g++)" -o libuse.so
    expect 1 zti audit libuse.so; says 'needs libstdc\+\+.so.6, which was not found'
}

scenario_relative_vtables_on_a_classic_runtime() {
    echo 'struct A { virtual void f() {} }; struct B : A {} b; A *volatile a = &b; int main() { return !dynamic_cast<B *>(a); }' >app.cc
    echo 'struct C {}; void f() { throw C(); }' | c++ -xc++ -c - -o classic.o
    $CLANGXX -fexperimental-relative-c++-abi-vtables -c app.cc; c++ -s app.o -o app
    ulimit -c 0; fails ./app 2>/dev/null
    diagnosed _ZTI1A:abi-mismatch --cxx c++ classic.o app.o
    expect 1 zti audit app; says 'app has relative vtables'
    $CLANGXX -c app.cc; cured app.o classic.o
}

# Fuchsia's vtables are relative, but for those of its "compat" libraries.
scenario_a_classic_runtime_on_fuchsia() {
    local compile=("$CLANGXX" --target=x86_64-fuchsia -fPIC -c) layout
    "${compile[@]}" -xc /dev/null -o empty.o; "$LLD" -shared empty.o -soname libzircon.so -o libzircon.so
    "${compile[@]}" -fno-experimental-relative-c++-abi-vtables "$FIXTURES/runtime.cc"
    "$LLD" -shared runtime.o libzircon.so -o libc++abi.so.1
    echo 'struct A { virtual void f(); }; void A::f() {}' >use.cc
    for layout in no-:0 :1; do
        "${compile[@]}" "-f${layout%:*}experimental-relative-c++-abi-vtables" use.cc
        expect "${layout#*:}" zti audit --runtime libc++abi.so.1 use.o
    done
    says 'use.o has relative vtables'
}

# A class needs no runtime to be explained.
scenario_foreign_target() {
    shapes
    $CLANGXX --target=aarch64-linux-gnu -DAPI= -c main.cc
    $CLANGXX --target=aarch64-linux-gnu -DAPI= -fno-rtti -c shape.cc
    diagnosed $SHAPE:no-rtti main.o shape.o
}

run_scenarios "$@"
