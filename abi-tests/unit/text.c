/* Lines from the tools that are not at hand to run, and what the readers must make of them. */
#include "base/buffer.h"
#include "input/file.h"
#include "suites.h"
#include "text/log_layout.h"

#include <stdlib.h>

struct sample {
    const char *text;
    const char *records; /* "LETTER SYMBOL" and any version; or NULL if it is refused */
};

static const struct sample lists[] = {
    {"OBJECT:16:_ZTIi@@CXXABI_1.3\nOBJECT:16:_ZTIe@CXXABI_1.2\nFUNC:_Znwm@@X",
     "D _ZTIi@@CXXABI_1.3, D _ZTIe@CXXABI_1.2"},
    {"libx.so.1 libx1 #MINVER#\n _ZTIi@CXXABI_1.3 4.1\n (optional)_ZTIj@Base 5\n#MISSING: 6# "
     "_ZTIl@Base 5",
     "D _ZTIi@@CXXABI_1.3, D _ZTIj"},
    {" (c++)\"typeinfo for ns::Widget@V_1\" 1.0", "D _ZTIN2ns6WidgetE@@V_1"},
    {"{'is_defined': True, 'name': '_ZTIi', 'size': 16, 'type': 'OBJECT'}\n{'is_defined': False, "
     "'name': '__ZTIj', 'type': 'U'}",
     "D _ZTIi, U _ZTIj"},
    {"0000000000004010 S __ZTIDh\n                 U __ZTIi\n0000000000004020 s __ZTI1A",
     "S _ZTIDh, U _ZTIi, s _ZTI1A"},
    {"                 (undefined) external __ZTIi (from libc++)", "U _ZTIi"},
    {"a.a:b.o:0000 V _ZTIi\n_ZTIj W 10 10\n_ZTIl U", "V _ZTIi, W _ZTIj, U _ZTIl"},
    {"\xef\xbb\xbf_ZTIi\r\r\n  _ZTIj\xc2\xa0# _ZTIl\n// _ZTIm\n; _ZTIx\n_ZTIy,\t\"_ZTIf\"",
     "D _ZTIi, D _ZTIj, D _ZTIy, D _ZTIf"},
    {"/* _ZTIi\n _ZTIj */ _ZTIl /*\n_ZTIm\n*/\n_ZTIx a comment", "D _ZTIl, D _ZTIx"},
    {"V1 {\n local: _ZTIi;\n _ZTIj;\n global: _ZTIl; local:\n};\nV2 { _ZTIm; };",
     "d _ZTIi, d _ZTIj, D _ZTIl, D _ZTIm"},
    {"0000 V \x1b[01;31m\x1b[K_ZTI\x1b[m\x1b[Ki", "V _ZTIi"},
    {"0000000000001139 T main", ""},
    {"00000000 ? _ZTIDF16_\n00000000 I __imp__ZTIi\n00000000 I __nm__ZTIi\n00000000 I _imp___ZTIj\n"
     "00000000 r .rdata$_ZTIl\n         U __imp__ZTIm",
     "I _ZTIi, I _ZTIj, U _ZTIm"},
    {"_ZTIi |0000| V | OBJECT|0010| |.data\n_ZTIj |    | U | NOTYPE| | |*UND*", "V _ZTIi, U _ZTIj"},
    {"0000 V typeinfo for complex\n0000 V typeinfo for std::ios_base::failure[abi:cxx11]",
     "V _ZTI7complex, V _ZTINSt8ios_base7failureB5cxx11E"},
    {"#include <typeinfo>\nextern char _ZTIi[];", nullptr},
    {"DW.ref._ZTIi\n_ZTI1A.rtti_proxy\n_ZTIi$got\n_ZTSi", ""},
    {"_ZTI[a-z];", nullptr},
    {" (symver)CXXABI_1.3 4.1\n _ZTIi@Base 1", nullptr},
    {"0000 V typeinfo for Box<int>", nullptr},
    {"Dear reader,", nullptr},
    {"\xff\xfe_", nullptr},
    {"", nullptr},
    {"x.o: undefined reference to `typeinfo for int'", nullptr},
    {"INPUT(a.so", nullptr},
    {"INPUT() SECTIONS {}", nullptr},
    {"OUTPUT_FORMAT(elf64-x86-64)", nullptr},
};

static const struct sample logs[] = {
    {"Undefined symbols for architecture arm64:\n  \"typeinfo for _Float16 const*\", referenced "
     "from:\n      typeinfo for Box in a.o\n"
     "  \"__ZTIDh\", referenced from:\n      _main in a.o\nld: symbol(s) not found for "
     "architecture arm64",
     "U _ZTIPKDF16_, U _ZTIDh"},
    {"ld: Undefined symbols:\n  typeinfo for half, referenced from:\n      _main in a.o",
     "U _ZTIDh"},
    {"ld.lld: error: undefined symbol: typeinfo for half\n>>> referenced by a.o:(typeinfo for "
     "B)\n>>> did you mean: typeinfo for decimal64",
     "U _ZTIDh"},
    {"\x1b[1mld.lld: \x1b[0;31merror: \x1b[0mundefined symbol: \x1b[1m_ZTIDF32x\x1b[0m\r\n",
     "U _ZTIDF32x"},
    {"a.o:a.cc:typeinfo for D: error: undefined reference to 'typeinfo for B'", "U _ZTI1B"},
    {"a.cc:(.text+0x1): undefined reference to \xe2\x80\x98typeinfo for __bf16*\xe2\x80\x99",
     "U _ZTIPu6__bf16"},
    {"./app: symbol lookup error: ./app: undefined symbol: _ZTIDF16_, version CXXABI_1.3.14",
     "U _ZTIDF16_"},
    {"mold: error: undefined symbol: typeinfo for long long _Accum const*",
     "U _ZTIPKDF32x, U _ZTIPKDF64x"},
    {"ld: b.o:(.data+0x0): multiple definition of `typeinfo for half'", nullptr},
    {"./app: libstdc++.so.6: version `CXXABI_1.3.14' not found (required by ./app)", nullptr},
    {"undefined symbol: typeinfo for Shape (./libx.so)\nundefined symbol: typeinfo for int (*)()",
     "U _ZTI5Shape, U "},
    {"main.cc:12:1: undefined reference to `typeinfo name for half'", "U _ZTIDh"},
    {"UserWarning: failed to load: /x/_m.so: undefined symbol: _ZTI1A\n"
     "WARNING: /x/b.so: undefined symbol: _ZTI1B",
     "U _ZTI1A, U _ZTI1B"},
    {"warning: pkg@0.1: m.cc:(.text+0x1): undefined reference to `typeinfo for half'", "U _ZTIDh"},
    {"ld.gold: \xef\xee: a.o: \xef\xee \xabtypeinfo for half\xbb", nullptr},
    {"ld: error: a.o: definici\xf3n m\xfaltiple de 'typeinfo for half'", nullptr},
    {"ld: a.o:(.data+0x0): \xd0\xcf\xd7 \"typeinfo for half\"; b.o:(.data+0x0): \xda\xc4", nullptr},
    {"a.o:a.cc:p: \xb4\xed: \xb6\xd4\xa1\xaetypeinfo for half\xa1\xaf\xce\xb4", "U _ZTIDh"},
    {"a.o:a.cc:p: eroare: nedefinit\xe3 la ,,typeinfo for half\"", "U _ZTIDh"},
    {"ld: a.o: Verweis auf \x91typeinfo for half\x92", "U _ZTIDh"},
    {"warning: pkg@0.1: ld: m.o: in function `f':\nwarning: pkg@0.1: /s/m.cc:12: undefined "
     "reference to `typeinfo for half'",
     "U _ZTIDh"},
    {"ld: warning: m.cc:12: undefined reference to `typeinfo for half'", ""},
    {"ld.lld: error: undefined symbol: typeinfo for \\_Float16\\*", "U _ZTIPDF16_"},
    {"error: \"typeinfo for A\", referenced from:\nerror: typeinfo for B in m.o", "U _ZTI1A"},
    {"C:\\new\\test.o:t.cc:(.text+0x1): undefined reference to `__imp__ZTI1A'", "U _ZTI1A"},
    {"m.cc:(.text+0x11): 未定義參考到 typeinfo for Größe", "U _ZTI7Größe"},
    {"Undefined symbols for architecture arm64\n> Symbol: typeinfo for A\n> Referenced from: "
     "typeinfo for B in m.o",
     "U _ZTI1A"},
    {"ld: a.o: in function `typeinfo for B':\nld: warning: undefined reference to `_ZTI1A'", ""},
    {"ld: a.o: reference to _ZTIDh\nld: skipping incompatible libc.so when searching\nld: warning: "
     "a",
     ""},
    {">>> referenced by a.o:(typeinfo for B)", nullptr},
    {"Nicht definierter Verweis auf typeinfo for Shape", nullptr},
    {"0000 (__DATA,__const) weak external __ZTIi\n  (undefined) external __ZTIj (from libc++)",
     "D _ZTIi, U _ZTIj"},
    {"0000000000001139 T error\n0000000000001140 V _ZTI5error", "V _ZTI5error"},
    {"#!/bin/sh\necho", nullptr},
    {"a.cc:1:1: warning: unused variable", ""},
    {"", ""},
    {"/usr/bin/ld: a.o:(.data+0x0): undefinierter Verweis auf \xc2\xbbtypeinfo for half\xc2\xab",
     "U _ZTIDh"},
};

static void check_sample(const struct sample *sample, unsigned flags)
{
    zti_error error;
    zti_file *file = file_read_bytes("sample", span_of(sample->text),
                                     (struct read_options){.flags = flags}, &error);
    const zti_module *module = file ? zti_file_module(file, 0) : nullptr;
    struct buffer found = {};
    for (size_t i = 0; module && i < module->typeinfo_count; i++) {
        const zti_typeinfo *record = &module->typeinfos[i];
        buffer_format(&found, "%s%c %s", i ? ", " : "", record->letter, record->symbol);
        if (record->version)
            buffer_format(&found, "%s%s", record->traits & ZTI_OLD_VERSION ? "@" : "@@",
                          record->version);
    }
    char *text = buffer_finish(&found, nullptr);
    ck_assert_pstr_eq(file ? text : nullptr, sample->records);
    ck_assert(file || error.status == ZTI_BAD_INPUT);
    free(text);
    zti_file_free(file);
}

START_TEST(reads_a_list)
{
    check_sample(&lists[_i], 0);
}
END_TEST

START_TEST(reads_a_log)
{
    check_sample(&logs[_i], READ_LOGS);
}
END_TEST

START_TEST(a_log_gives_members_and_vtables)
{
    static const char log[] =
        "a.o:(.text+0x1): undefined reference to `ui::Widget::paint(int) const'\n"
        "a.o:(.text+0x2): undefined reference to `ui::Widget::paint(int) const'\n"
        "ld.lld: error: undefined symbol: _ZN1A3keyEv\n>>> referenced by a.o:(B::f())\n"
        "  \"C::~C()\", referenced from:\n      D::g() in a.o\n"
        "a.o:(.text+0x3): undefined reference to `helper()'\n"
        "a.o:(.text+0x4): undefined reference to `VTT for Box<int>'\n";
    zti_file *file =
        file_read_bytes("log", span_of(log), (struct read_options){.flags = READ_LOGS}, nullptr);
    const struct module *module = &file->modules.items[0];
    ck_assert_uint_eq(module->log.members.count, 3);
    ck_assert_str_eq(module->log.members.items[0], "ui::Widget::paint(int) const");
    ck_assert_str_eq(module->log.members.items[1], "_ZN1A3keyEv");
    ck_assert_str_eq(module->log.members.items[2], "C::~C()");
    ck_assert_uint_eq(module->vtable_symbols.count, 1);
    ck_assert_str_eq(module->vtable_symbols.items[0].symbol, "_ZTT");
    ck_assert_str_eq(module->vtable_symbols.items[0].name, "Box<int>");
    zti_file_free(file);
}
END_TEST

START_TEST(a_linker_is_told_from_a_loader)
{
    static const char *const texts[] = {"./u.so: error: undefined reference to '_ZTIDh'",
                                        "Error: ./u.so: undefined symbol: _ZTIDh"};
    zti_file *file = file_read_bytes("log", span_of(texts[_i]),
                                     (struct read_options){.flags = READ_LOGS}, nullptr);
    ck_assert_int_eq(file->modules.items[0].log.from_loader, _i);
    zti_file_free(file);
}
END_TEST

START_TEST(a_log_without_its_layout_is_still_a_string)
{
    static const char *const texts[][2] = {{"> a\n> bc\n", "a\nbc\n"},
                                           {"abc\ndef\ng\n", "\nabcdefg\n"}};
    struct buffer text = {};
    buffer_add_text(&text, texts[_i][0]);
    undo_layout(&text);
    ck_assert_str_eq(text.items, texts[_i][1]);
    free(text.items);
}
END_TEST

void add_text_tests(TCase *cases)
{
    ADD_ROWS(cases, reads_a_list, lists);
    ADD_ROWS(cases, reads_a_log, logs);
    tcase_add_loop_test(cases, a_linker_is_told_from_a_loader, 0, 2);
    tcase_add_loop_test(cases, a_log_without_its_layout_is_still_a_string, 0, 2);
    tcase_add_test(cases, a_log_gives_members_and_vtables);
}
