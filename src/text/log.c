/*
 * A log is read twice. The names in it give the needs, wherever they stand and in whatever
 * language. Its lines then show whether anything failed, so that a link which names no type_info is
 * not taken for one that worked.
 */
#include "text/log.h"

#include "abi/apple.h"
#include "abi/layout.h"
#include "base/names.h"
#include "base/str.h"
#include "text/list_row.h"
#include "text/log_name.h"
#include "text/log_subject.h"
#include "text/log_text.h"
#include "text/wrapped.h"

enum { LONGEST_QUOTATION = 300 };

struct reading {
    struct arena *arena;
    struct span text;
    record_vec *records, *vtables;
    struct log_facts *facts;
    struct names seen; /* as the log spells them, after their mangled lead */
    struct names symbols;
    struct names members;
    struct buffer scratch, key;
    zti_error *error;
};

/* mold on libstdc++ 12 prints these as fixed-point types, and DF32x and DF64x alike. */
static const struct {
    const char *printed, *codes[2];
} misprints[] = {
    {"bool _Accum", {"DF16b"}},
    {"long long _Accum", {"DF32x", "DF64x"}},
};

static bool add_need(struct reading *reading, bool is_vtable, const char *symbol,
                     const char *spelling)
{
    if (!spelling && names_has(&reading->symbols, symbol))
        return true;
    const zti_typeinfo record = {
        .symbol = symbol,
        .name = spelling,
        .letter = 'U',
        .traits = ZTI_GLOBAL,
        .kind = spelling || is_vtable ? ZTI_KIND_UNKNOWN : kind_of_name(name_in(symbol)),
    };
    reading->facts->lacks_runtime |= !is_vtable && in_every_runtime(symbol);
    record_vec *records = is_vtable ? reading->vtables : reading->records;
    return (names_add(&reading->symbols, symbol) != NOT_FOUND && VEC_PUSH(records, record)) ||
           no_memory(reading->error);
}

static bool add_misprint(struct reading *reading, const char *const codes[2], struct span rest)
{
    const char *prefix = !rest.size ? "_ZTI" : span_is(rest, "*") ? "_ZTIP" : "_ZTIPK";
    for (size_t i = 0; i < 2 && codes[i]; i++) {
        const char *symbol = arena_format(reading->arena, "%s%s", prefix, codes[i]);
        if (!arena_ok(reading->arena, reading->error) || !add_need(reading, false, symbol, NULL))
            return false;
    }
    return true;
}

static bool add_mention(struct reading *reading, const struct mention *mention)
{
    const bool is_vtable = !is_typeinfo_mention(mention) && !is_name_string_mention(mention);
    for (size_t i = 0; mention->spelled && i < COUNT_OF(misprints); i++)
        if (span_starts(mention->name, misprints[i].printed))
            return add_misprint(reading, misprints[i].codes,
                                span_from(mention->name, strlen(misprints[i].printed)));
    const char *symbol = mention_symbol(reading->arena, mention);
    if (!arena_ok(reading->arena, reading->error))
        return false;
    if (symbol && starts_with(symbol, VTABLE_PREFIX ABI_NAMESPACE))
        return reading->facts->lacks_runtime = true;
    if (symbol)
        return add_need(reading, is_vtable, symbol, NULL);
    return add_need(reading, is_vtable, is_vtable ? mention->lead->mangled : "",
                    arena_copy_n(reading->arena, mention->name.data, mention->name.size));
}

/* Adds `prefix` and `name` to the set. False if they were there, or if memory ran out. */
static bool is_new(struct reading *reading, struct names *names, const char *prefix,
                   struct span name)
{
    struct buffer *key = &reading->key;
    key->count = 0;
    buffer_add_text(key, prefix);
    buffer_add(key, name.data, name.size);
    if (key->failed || names_has(names, key->items))
        return false;
    key->failed = names_add(names, arena_copy(reading->arena, key->items)) == NOT_FOUND;
    return !key->failed;
}

static bool refuse_cut_name(struct reading *reading, const struct mention *mention)
{
    const char *lead = mention->spelled ? mention->lead->spelled : mention->lead->mangled;
    return bad_input(reading->error,
                     "the name '%s%.*s' seems cut short, by wrapping or by the end of the log; "
                     "give the linker's output as it was written, or the objects",
                     lead, (int)span_upto(mention->name, LONGEST_QUOTATION).size,
                     mention->name.data);
}

static bool take_need(struct reading *reading, const struct preamble *preamble,
                      const struct mention *mention)
{
    struct log_facts *facts = reading->facts;
    facts->failed = true;
    if (!facts->failure)
        facts->failure = arena_copy_n(reading->arena, mention->name.data, mention->name.size);
    if (!facts->format)
        facts->format = mention->imported                        ? "COFF"
                        : preamble->voice.format                 ? preamble->voice.format
                        : mention->underscored && !facts->triple ? "Mach-O"
                                                                 : NULL;
    const char *lead = mention->spelled ? mention->lead->spelled : mention->lead->mangled;
    return is_slot_symbol(mention->name) || !is_new(reading, &reading->seen, lead, mention->name) ||
           add_mention(reading, mention);
}

static void note_mention(struct reading *reading, const struct preamble *preamble,
                         const struct mention *mention, size_t limit)
{
    struct log_facts *facts = reading->facts;
    const struct span before = span_upto(reading->text, mention->start);
    facts->mentions = true;
    facts->unclear = facts->unclear ||
                     (!facts->failed && preamble->voice.topic != TOPIC_PROGRESS &&
                      preamble->voice.tone != TONE_REMARK &&
                      ends_in_sentence(span_from(before, line_start(before, before.size, limit))));
}

static bool read_names(struct reading *reading)
{
    const struct span text = reading->text;
    struct mention mention;
    for (size_t done = 0; find_lead(text, done, &mention); done = text.size - mention.after.size) {
        const struct preamble preamble = preamble_of(text, done, &mention);
        const bool whole = take_wrapped_name(text, &mention, preamble.quote, &reading->scratch);
        if (reading->scratch.failed)
            return no_memory(reading->error);
        note_mention(reading, &preamble, &mention, done);
        if (is_undefined(text, &preamble, &mention) &&
            !(whole || is_slot_symbol(mention.name) ? take_need(reading, &preamble, &mention)
                                                    : refuse_cut_name(reading, &mention)))
            return false;
    }
    return true;
}

/* "/usr/bin/aarch64-linux-gnu-ld" or ".../aarch64-linux-gnu/bin/ld.gold" */
static struct span triple_in(struct span program)
{
    const struct span tail = span_contains(program, "/bin/ld") ? span_find(program, "/bin/ld")
                                                               : span_find(program, "-ld");
    program = span_upto(program, tail.size ? program.size - tail.size : 0);
    size_t start = program.size;
    while (start && program.data[start - 1] != '/' && program.data[start - 1] != '\\')
        start--;
    return span_from(program, start);
}

static void note_linker(struct reading *reading, struct span program)
{
    struct log_facts *facts = reading->facts;
    char triple[TRIPLE_SIZE];
    zti_target target;
    if (!facts->triple && copy_text(triple, sizeof triple, triple_in(program)) &&
        strchr(triple, '-') && target_from_triple(&target, triple, NULL))
        facts->triple = arena_copy(reading->arena, triple);
    if (!facts->triple && span_ends(program, ".exe") && span_contains(program, "mingw"))
        facts->format = "COFF";
}

static const char *arch_in(struct span text)
{
    static const char words[] = "for architecture ";
    struct span rest = span_from(span_find(text, words), strlen(words));
    struct span name;
    const struct apple_arch *arch =
        next_field(&rest, ": \r\n", &name) ? apple_arch_by_name(name) : NULL;
    return arch ? arch->name : NULL;
}

static void note_subject(struct reading *reading, struct span subject)
{
    struct mention mention;
    if (!subject.size || find_lead(subject, 0, &mention))
        return;
    reading->facts->other_errors = true;
    reading->facts->lacks_runtime |=
        span_contains(subject, "__gxx_personality_") || span_contains(subject, "__cxa_throw");
    subject = span_from(subject, span_starts(subject, "__Z"));
    if (span_starts(subject, "_ZN"))
        (void)is_new(reading, &reading->members, "", span_upto(subject, symbol_length(subject)));
    else if (span_contains(subject, "::") && span_contains(subject, "("))
        (void)is_new(reading, &reading->members, "", subject);
}

/* "in function `f':", in any language. */
static bool is_heading(struct span line)
{
    return span_ends(line, ":") &&
           (span_contains(line, "`") || span_contains(line, "'") || span_contains(line, "\""));
}

/* Whatever a linker says is a failure, unless it shows itself to be less. */
static bool shows_failure(struct span line, const struct voice *voice)
{
    if (voice->failure || span_ends(line, ", referenced from:") ||
        span_starts(line, ">>> referenced by"))
        return true;
    if (voice->tone == TONE_REMARK || voice->topic == TOPIC_PROGRESS)
        return false;
    if (voice->topic == TOPIC_UNDEFINED || voice->topic == TOPIC_OTHER)
        return span_contains(line, ":");
    return (voice->linker || voice->place) && voice->topic != TOPIC_REFERRER && !is_heading(line);
}

/* A compiler quotes source above a caret, or beside a gutter: "  12 | error: return -1;". */
static bool is_excerpt(struct span line, struct span below)
{
    size_t at = 0;
    while (at < below.size && strchr(" \t~|", below.data[at]))
        at++;
    if (span_starts(span_from(below, at), "^"))
        return true;
    uint64_t number = 0;
    return take_number(&line, &number) && span_starts(line, " | ");
}

static void read_line(struct reading *reading, struct span line)
{
    struct log_facts *facts = reading->facts;
    const struct voice voice = voice_of(line);
    facts->warned |= voice.warning;
    if (voice.program.size)
        note_linker(reading, voice.program);
    if (voice.format && (voice.topic != TOPIC_UNKNOWN || voice_opens(&voice)))
        facts->format = voice.format;
    if (!shows_failure(line, &voice))
        return;
    /* Xcode's summary, which FreeBSD's loader has with a quote in place of the colon. */
    if (!voice.linker && !facts->format && span_contains(line, "Undefined symbol: "))
        facts->format = "Mach-O";
    if (!facts->failure)
        facts->failure =
            arena_copy_n(reading->arena, line.data, span_upto(line, LONGEST_QUOTATION).size);
    facts->failed = true;
    facts->from_loader |= voice.loader;
    facts->other_errors |= voice.topic == TOPIC_OTHER;
    facts->truncated |= voice.tone == TONE_ERROR && !voice.compiler &&
                        span_contains(line, "too many errors emitted") &&
                        (voice.linker || span_contains(line, "-error-limit"));
    facts->lacks_version |=
        voice.failure && span_contains(line, "CXXABI_") && span_contains(line, "not found");
    note_subject(reading, undefined_subject(line, &voice));
}

/* Most of a build's log is its commands, which are long and have no "who: what". */
static bool may_be_message(struct span line)
{
    enum { LONGEST_BARE_MESSAGE = 80 };
    return line.size && (line.size <= LONGEST_BARE_MESSAGE || memchr(line.data, ':', line.size));
}

static void read_lines(struct reading *reading)
{
    struct span line = rest_of_line(reading->text, 0);
    for (size_t at = 0; at < reading->text.size;) {
        at += line.size + 1;
        const struct span below = rest_of_line(reading->text, at);
        line = trim(line);
        if (may_be_message(line) && !is_nm_row(line) && !is_excerpt(line, below))
            read_line(reading, line);
        line = below;
    }
}

static void keep_members(struct reading *reading)
{
    const string_vec *found = &reading->members.list;
    const char **members = arena_array(reading->arena, found->count, sizeof *members);
    for (size_t i = 0; members && i < found->count; i++)
        members[i] = found->items[i];
    reading->facts->members = (zti_strings){members, members ? found->count : 0};
}

bool log_read(struct arena *arena, struct span text, record_vec *records, record_vec *vtables,
              struct log_facts *facts, zti_error *error)
{
    struct buffer plain = {0};
    add_log_text(&plain, text);
    struct reading reading = {arena, buffer_span(&plain), records, vtables, facts, .error = error};
    read_lines(&reading);
    const bool ok = read_names(&reading);
    keep_members(&reading);
    facts->arch = same(facts->format, "Mach-O") ? arch_in(reading.text) : NULL;
    facts->is_empty = !trim(reading.text).size;
    names_free(&reading.seen);
    names_free(&reading.symbols);
    names_free(&reading.members);
    free(reading.scratch.items);
    free(reading.key.items);
    free(plain.items);
    return plain.failed || reading.key.failed ? no_memory(error) : ok && arena_ok(arena, error);
}

bool is_log_line(struct span line, size_t limit, const struct mention *mention)
{
    const struct preamble preamble = preamble_of(line, limit, mention);
    return is_undefined(line, &preamble, mention);
}
