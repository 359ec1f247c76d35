/*
 * A log is read twice. Its lines show whether anything failed, so that a link which names no
 * type_info is not taken for one that worked. The names in it then give the needs, wherever they
 * stand and in whatever language.
 */
#include "text/log.h"

#include "abi/layout.h"
#include "base/names.h"
#include "base/str.h"
#include "text/log_ending.h"
#include "text/log_failure.h"
#include "text/log_name.h"
#include "text/log_subject.h"
#include "text/log_text.h"
#include "text/wrapped.h"

struct reading {
    struct arena *arena;
    struct span text;
    record_vec *records, *vtables;
    struct log_facts *facts;
    struct names seen; /* as the log spells them, after their mangled lead */
    struct names symbols;
    struct buffer scratch, key;
    bool is_hidden; /* of the name in hand: see is_hidden_from_library */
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
        .traits = ZTI_GLOBAL | (reading->is_hidden ? ZTI_RESTRICTED : 0U),
        .kind = spelling || is_vtable ? ZTI_KIND_UNKNOWN : kind_of_name(name_in(symbol)),
    };
    reading->facts->lacks_runtime |= !is_vtable && !reading->is_hidden && in_every_runtime(symbol);
    record_vec *records = is_vtable ? reading->vtables : reading->records;
    return (names_add(&reading->symbols, symbol) != NOT_FOUND && VEC_PUSH(records, record)) ||
           no_memory(reading->error);
}

static bool add_misprint(struct reading *reading, const char *const codes[2], struct span rest)
{
    const char *prefix = !rest.size ? "_ZTI" : span_is(rest, "*") ? "_ZTIP" : "_ZTIPK";
    for (size_t i = 0; i < 2 && codes[i]; i++) {
        const char *symbol = arena_format(reading->arena, "%s%s", prefix, codes[i]);
        if (!arena_ok(reading->arena, reading->error) || !add_need(reading, false, symbol, nullptr))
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
    if (symbol && !reading->is_hidden && starts_with(symbol, VTABLE_PREFIX ABI_NAMESPACE))
        return reading->facts->lacks_runtime = true;
    if (symbol)
        return add_need(reading, is_vtable, symbol, nullptr);
    return add_need(reading, is_vtable, is_vtable ? mention->lead->mangled : "",
                    arena_copy_n(reading->arena, mention->name.data, mention->name.size));
}

/* False if the name was seen before, or if memory ran out. */
static bool is_new(struct reading *reading, const char *prefix, struct span name)
{
    struct names *names = &reading->seen;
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
    note_log_failure(reading->arena, mention->name, facts);
    if (!facts->format)
        facts->format = mention->imported                        ? "COFF"
                        : preamble->voice.format                 ? preamble->voice.format
                        : mention->underscored && !facts->triple ? "Mach-O"
                                                                 : nullptr;
    const char *lead = mention->spelled ? mention->lead->spelled : mention->lead->mangled;
    return is_slot_symbol(mention->name) || !is_new(reading, lead, mention->name) ||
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

/* "hidden symbol `_ZTI1A' in a.o is referenced by DSO". Translations keep the last word. */
static bool is_hidden_from_library(const struct preamble *preamble, const struct mention *mention)
{
    enum { LONGEST_PATH = 4096 };
    const struct span sequel = rest_of_line(span_upto(mention->after, LONGEST_PATH), 0);
    return preamble->quote && preamble->voice.tone != TONE_REMARK &&
           preamble->voice.topic == TOPIC_UNKNOWN && voice_opens(&preamble->voice) &&
           (span_ends(trim(sequel), " DSO") || span_contains(sequel, " DSO "));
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
        reading->is_hidden = is_hidden_from_library(&preamble, &mention);
        if ((reading->is_hidden || is_undefined(text, &preamble, &mention)) &&
            !(whole || is_slot_symbol(mention.name) ? take_need(reading, &preamble, &mention)
                                                    : refuse_cut_name(reading, &mention)))
            return false;
    }
    return true;
}

/* A text that has names and no message is a list, whatever its comments say. */
static void read_ending(const struct reading *reading)
{
    struct log_facts *facts = reading->facts;
    if (facts->failed || (facts->mentions && !facts->warned))
        return;
    const struct log_ending ending = read_log_ending(reading->text);
    if (ending.complaint.size)
        note_log_failure(reading->arena, ending.complaint, facts);
    else if (ending.unknown.size)
        facts->unknown = arena_copy_n(reading->arena, ending.unknown.data,
                                      span_upto(ending.unknown, LONGEST_QUOTATION).size);
}

bool log_read(struct arena *arena, struct span text, record_vec *records, record_vec *vtables,
              struct log_facts *facts, zti_error *error)
{
    struct buffer plain = {};
    add_log_text(&plain, text);
    struct reading reading = {arena, buffer_span(&plain), records, vtables, facts, .error = error};
    find_failure(arena, reading.text, facts);
    const bool ok = read_names(&reading);
    read_ending(&reading);
    names_free(&reading.seen);
    names_free(&reading.symbols);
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
