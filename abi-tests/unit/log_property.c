/*
 * A log of known needs, in the words of one linker or loader, is rewritten as logs are on their way
 * to people. It must then give those very needs, or be refused as cut if it was wrapped.
 */
#include "base/buffer.h"
#include "base/str.h"
#include "input/file.h"
#include "suites.h"

#include <stdlib.h>

enum { SEEDS = 16, ROUNDS = 200, MOST_NEEDS = 3 };

struct name {
    const char *spelled, *mangled;
    bool is_template;
};

static const struct name names[] = {
    {"typeinfo for _Float16", "_ZTIDF16_"},
    {"typeinfo for _Float32x const*", "_ZTIPKDF32x"},
    {"typeinfo for half*", "_ZTIPDh"},
    {"typeinfo for unsigned __int128", "_ZTIo"},
    {"typeinfo for long double", "_ZTIe"},
    {"typeinfo for char8_t", "_ZTIDu"},
    {"typeinfo for Shape", "_ZTI5Shape"},
    {"typeinfo for interface::error", "_ZTIN9interface5errorE"},
    {"typeinfo for std::ios_base::failure[abi:cxx11]", "_ZTINSt8ios_base7failureB5cxx11E"},
    {"typeinfo for Map<unsigned int, ns::Box<char> >", "_ZTI3MapIjN2ns3BoxIcEEE", true},
    {"vtable for ui::Widget", "_ZTVN2ui6WidgetE"},
    {"VTT for Diamond", "_ZTT7Diamond"},
};

/* In `need`, $ is the name as spelled and % as mangled. Every other name in these is a decoy. */
static const struct dialect {
    const char *head, *need, *tail;
} dialects[] = {
    {"/usr/bin/ld: m.o: warning: relocation against `_ZTI5Decoy' in read-only section `.text'\n"
     "/usr/bin/ld: m.o: in function `main':\n",
     "/usr/bin/ld: m.o:(.data.rel.ro._ZTI5Decoy[_ZTI5Decoy]+0x10): undefined reference to `$'\n",
     "collect2: error: ld returned 1 exit status\n"},
    {"", "/src/m.cc:12: undefined reference to `%'\n",
     "collect2: error: ld returned 1 exit status\n"},
    {"", "/usr/bin/ld: m.cc:(.text+0x11): referencia a `$' sin definir\n",
     "/usr/bin/ld: aviso: creando DT_TEXTREL en un PIE\n"},
    {"",
     "/usr/bin/ld\xc2\xa0: m.cc:(.text+0x11)\xc2\xa0: référence indéfinie vers "
     "«\xc2\xa0$\xc2\xa0»\n",
     "collect2: erreur: ld a retourné le statut de sortie 1\n"},
    {"", "m.cc:(.text+0x11)：对‘$’未定义的引用\n", "collect2: 错误：ld 返回 1\n"},
    {"", "m.o:m.cc:typeinfo for Decoy: error: undefined reference to '$'\n",
     "collect2: error: ld returned 1 exit status\n"},
    {"",
     "ld.lld: error: undefined symbol: $\n>>> referenced by m.cc\n"
     ">>>               m.o:(typeinfo for Decoy)\n>>> did you mean: typeinfo for Decoy\n\n",
     "clang++: error: linker command failed with exit code 1 (use -v to see invocation)\n"},
    {"", "ld.lld: error: ./libu.so: undefined reference to $ [--no-allow-shlib-undefined]\n",
     "collect2: error: ld returned 1 exit status\n"},
    {"", "wasm-ld: error: m.o: undefined symbol: $\n",
     "em++: error: 'wasm-ld -o a.wasm m.o' failed (returned 1)\n"},
    {"Undefined symbols for architecture arm64:\n",
     "  \"$\", referenced from:\n      typeinfo for Decoy in m.o\n      vtable for Decoy in m.o\n",
     "ld: symbol(s) not found for architecture arm64\n"},
    {"ld: Undefined symbols:\n", "  $, referenced from:\n      typeinfo for Decoy in m.o\n",
     "clang: error: linker command failed with exit code 1 (use -v to see invocation)\n"},
    {"", "./app: symbol lookup error: ./app: undefined symbol: %, version CXXABI_1.3.14\n", ""},
    {"", "ImportError: /opt/x/_m.so: undefined symbol: %\n", ""},
    {"", "Error relocating ./app: %: symbol not found\n", ""},
    {"", "dlopen failed: cannot locate symbol \"%\" referenced by \"/data/libx.so\"...\n", ""},
    {"", "ld-elf.so.1: /x/libp.so: Undefined symbol \"%\"\n", ""},
    {"", "dyld[123]: Symbol not found: _%\n  Referenced from: /opt/app\n", ""},
};

static const char *const other_failures[] = {
    "/usr/bin/ld: cannot find -lfoo: No such file or directory\n",
    "/usr/bin/ld: no se puede encontrar -lfoo\ncollect2: error: ld returned 1 exit status\n",
    "m.cc:(.text+0x5): undefined reference to `helper()'\n",
    "ld.lld: error: duplicate symbol: typeinfo for half\n>>> defined at a.o\n",
    "/usr/bin/ld: b.o:(.data+0x0): multiple definition of `typeinfo for half'; a.o:(.data+0x0): "
    "first defined here\n",
    "/usr/bin/ld: a.o: relocation R_X86_64_PC32 against undefined symbol `_ZTIDh' can not be used "
    "when making a shared object; recompile with -fPIC\n",
};

struct trial {
    uint64_t random;
    struct buffer log;
    bool is_wrapped;
    size_t narrowest;
};

static uint32_t pick(struct trial *trial, size_t limit)
{
    return random_below(&trial->random, (uint32_t)limit);
}

static void become(struct trial *trial, struct buffer rewritten)
{
    free(trial->log.items);
    trial->log = rewritten;
}

static void replace(struct trial *trial, const char *old, const char *with)
{
    struct buffer out = {};
    for (const char *at = buffer_span(&trial->log).data; *at;) {
        const bool matches = starts_with(at, old);
        buffer_add(&out, matches ? with : at, matches ? strlen(with) : 1);
        at += matches ? strlen(old) : 1;
    }
    become(trial, out);
}

static void add_margin(struct trial *trial)
{
    static const char *const margins[] = {"2026-01-02T03:04:05.6789012Z ", "#12 34.56 ", "[build] ",
                                          "> ", "    "};
    const char *margin = margins[pick(trial, COUNT_OF(margins))];
    struct buffer out = {};
    struct span rest = buffer_span(&trial->log);
    for (struct span line; next_line(&rest, &line);)
        buffer_format(&out, "%s%.*s\n", margin, (int)line.size, line.data);
    become(trial, out);
}

/* As fold, fold -s, or a mailer that drops the space. */
static void wrap(struct trial *trial)
{
    const size_t width = trial->narrowest + pick(trial, 2 * trial->narrowest + 10);
    const uint32_t way = pick(trial, 3);
    struct buffer out = {};
    struct span rest = buffer_span(&trial->log);
    for (struct span line; next_line(&rest, &line);) {
        while (line.size > width) {
            size_t cut = width;
            while (way && cut && line.data[cut - 1] != ' ')
                cut--;
            for (cut = cut ? cut : width; (line.data[cut] & 0xc0) == 0x80;)
                cut--;
            buffer_format(&out, "%.*s\n", (int)(cut - (way == 2 && line.data[cut - 1] == ' ')),
                          line.data);
            line = span_from(line, cut);
        }
        buffer_format(&out, "%.*s\n", (int)line.size, line.data);
    }
    become(trial, out);
    trial->is_wrapped = true;
}

/* As a chat or a web page shows it. */
static void join_lines(struct trial *trial)
{
    replace(trial, "\n", " ");
    buffer_add_text(&trial->log, "\n");
}

static void embed(struct trial *trial)
{
    struct buffer out = {};
    buffer_format(&out,
                  "#!/bin/bash -eo pipefail\n[1/3] c++ -Werror -Wl,-u,_ZTI5Decoy -c error.cc\n"
                  "a.cc:3:9: warning: '_ZTI5Decoy' macro redefined\n#define _ZTI5Decoy 2\n"
                  "        ^\n[2/3] Linking CXX executable app\n%s[3/3] Building CXX object b.o\n",
                  trial->log.items);
    become(trial, out);
}

static void decorate(struct trial *trial)
{
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", "  \n"},
        {"\n", "\x1b(B\x1b[m\n"},
        {" ", "\xc2\xa0"},
        {"error", "\x1b[0;1;31merror\x1b[0m"},
        {"undefined", "\x1b[01;31m\x1b[Kundefined\x1b[m\x1b[K"},
        {"type", "\x1b]8;;http://a/b\x1b\\type\x1b]8;;\a"},
        {"_ZT", "^[[1m_ZT"},
        {"`", "'"},
        {"`", "‘"},
        {"'", "’"},
        {"'", "&#39;"},
        {"<", "&lt;"},
    };
    const char *const *change = changes[pick(trial, COUNT_OF(changes))];
    replace(trial, change[0], change[1]);
}

static void put_in_json(struct trial *trial)
{
    static const char *const escapes[][2] = {
        {"\\", "\\\\"},      {"\"", "\\\""},    {"\n", "\\n"},    {"\r", "\\r"},
        {"\x1b", "\\u001b"}, {"\a", "\\u0007"}, {"’", "\\u2019"}, {">", "\\u003e"}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        replace(trial, escapes[i][0], escapes[i][1]);
    struct buffer out = {};
    buffer_format(&out, "{\"level\": 3, \"message\": \"Output:\\n%s\", \"code\": null}\n",
                  trial->log.items);
    become(trial, out);
}

static void rewrite(struct trial *trial)
{
    static void (*const steps[])(struct trial *) = {add_margin, embed,    wrap,       embed,
                                                    add_margin, decorate, put_in_json};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (!pick(trial, steps[i] == wrap ? 2 : 4))
            steps[i](trial);
}

static zti_file *read_log(const struct trial *trial, zti_error *error)
{
    return file_read_bytes("log", buffer_span(&trial->log),
                           (struct read_options){DEPTH_LINKAGE, READ_LOGS}, error);
}

/* Spaces in a template's name are only for show. */
static bool same_but_for_spaces(const char *a, const char *b)
{
    for (; *(a += strspn(a, " ")) == *(b += strspn(b, " ")); a++, b++)
        if (!*a)
            return true;
    return false;
}

static bool holds(const record_vec *records, const struct name *name)
{
    for (size_t i = 0; i < records->count; i++)
        if (equal(records->items[i].symbol, name->mangled) ||
            (name->is_template && records->items[i].name &&
             same_but_for_spaces(records->items[i].name, name->spelled + strlen("typeinfo for"))))
            return true;
    return false;
}

static void write_log(struct trial *trial, size_t first, size_t count)
{
    const struct dialect *dialect = &dialects[pick(trial, COUNT_OF(dialects))];
    buffer_add_text(&trial->log, dialect->head);
    for (size_t i = 0; i < count; i++) {
        const struct name *name = &names[(first + i) % COUNT_OF(names)];
        buffer_add_text(&trial->log, dialect->need);
        replace(trial, "$", name->spelled);
        replace(trial, "%", name->mangled);
    }
    buffer_add_text(&trial->log, dialect->tail);
}

/* Gives whether the log was refused. */
static bool try_needs(struct trial *trial)
{
    const size_t first = pick(trial, COUNT_OF(names));
    const size_t count = 1 + pick(trial, MOST_NEEDS);
    write_log(trial, first, count);
    if (!pick(trial, 8))
        join_lines(trial);
    rewrite(trial);
    zti_error error;
    zti_file *file = read_log(trial, &error);
    if (!file) {
        ck_assert_msg(trial->is_wrapped && strstr(error.message, "cut short"), "%s\n%.1500s",
                      error.message, trial->log.items);
        return true;
    }
    const struct module *module = &file->modules.items[0];
    bool is_right = module->info.kind == ZTI_MODULE_LOG &&
                    module->records.count + module->vtable_symbols.count == count;
    for (size_t i = 0; i < count; i++) {
        const struct name *name = &names[(first + i) % COUNT_OF(names)];
        is_right &= holds(&module->records, name) || holds(&module->vtable_symbols, name);
    }
    ck_assert_msg(is_right, "%zu needs in\n%.1500s",
                  module->records.count + module->vtable_symbols.count, trial->log.items);
    zti_file_free(file);
    return false;
}

START_TEST(a_rewritten_log_gives_its_needs)
{
    size_t refused = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        struct trial trial = {(uint64_t)_i * ROUNDS + round + 1, .narrowest = 30};
        refused += try_needs(&trial);
        free(trial.log.items);
    }
    ck_assert_uint_lt(refused, ROUNDS / 20);
}
END_TEST

/* Past repair, needs may be lost. Still the log is of a failure, and gives no other type to emit.
 */
START_TEST(a_shredded_log_never_passes)
{
    for (uint64_t round = 0; round < ROUNDS / 2; round++) {
        struct trial trial = {(uint64_t)_i * ROUNDS + round + 1, .narrowest = 8};
        const size_t first = pick(&trial, COUNT_OF(names));
        write_log(&trial, first, 1);
        rewrite(&trial);
        zti_file *file = read_log(&trial, nullptr);
        const struct module *module = file ? &file->modules.items[0] : nullptr;
        ck_assert_msg(!file || module->log.failed, "%.1500s", trial.log.items);
        for (size_t i = 0; file && i < module->records.count; i++)
            ck_assert_msg(module->records.items[i].kind == ZTI_KIND_UNKNOWN ||
                              equal(module->records.items[i].symbol, names[first].mangled),
                          "%.1500s", trial.log.items);
        zti_file_free(file);
        free(trial.log.items);
    }
}
END_TEST

START_TEST(a_rewritten_failure_of_another_kind_is_refused)
{
    for (uint64_t round = 0; round < ROUNDS / 4; round++) {
        struct trial trial = {(uint64_t)_i * ROUNDS + round + 1, .narrowest = 30};
        buffer_add_text(&trial.log, other_failures[pick(&trial, COUNT_OF(other_failures))]);
        rewrite(&trial);
        zti_error error;
        ck_assert_msg(!read_log(&trial, &error) && strstr(error.message, "another kind"), "%.1500s",
                      trial.log.items);
        free(trial.log.items);
    }
}
END_TEST

void add_log_property_tests(TCase *cases)
{
    tcase_add_loop_test(cases, a_rewritten_log_gives_its_needs, 0, SEEDS);
    tcase_add_loop_test(cases, a_shredded_log_never_passes, 0, SEEDS);
    tcase_add_loop_test(cases, a_rewritten_failure_of_another_kind_is_refused, 0, SEEDS);
}
