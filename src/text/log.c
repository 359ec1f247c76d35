#include "text/log.h"

#include "abi/layout.h"
#include "base/buffer.h"
#include "base/str.h"

/* What precedes the symbol, in GNU ld and gold, lld and mold, Xcode, and the loaders. */
static const char *const lead_ins[] = {
    "undefined reference",        "ndefined symbol",   "undefined hidden symbol",
    "undefined protected symbol", "ymbol not found: ", "cannot locate symbol",
};

/* Lines that name a type_info for some other reason. */
static const char *const remarks[] = {
    ">>>",        "did you mean", "multiple definition", "duplicate symbol", "warning",
    "relocation", "note:",
};

/* mold built on libstdc++ 12 takes these codes for fixed-point types, and both DF32x and DF64x
 * alike. */
static const struct {
    const char *printed, *codes[2];
} misprints[] = {
    {"bool _Accum", {"DF16b"}},
    {"long long _Accum", {"DF32x", "DF64x"}},
};

/* Drops the escape sequences that colour a terminal. */
static struct span without_colour(struct buffer *scratch, struct span line)
{
    if (!line.size || !memchr(line.data, '\x1b', line.size))
        return line;
    scratch->count = 0;
    for (struct span text; next_field(&line, "\x1b", &text);) {
        buffer_add(scratch, text.data, text.size);
        size_t length = 1;
        while (span_starts(line, "[") && length < line.size && line.data[length] < '@')
            length++;
        line = span_from(line, span_starts(line, "[") ? length + 1 : 0);
    }
    return scratch->failed ? span_of("") : (struct span){scratch->items, scratch->count};
}

/* The part of the line that names what is undefined; empty if the line is about something else. */
static struct span complaint_in(struct span line)
{
    for (size_t i = 0; i < COUNT_OF(lead_ins); i++) {
        const struct span found = span_find(line, lead_ins[i]);
        if (found.size)
            return span_from(found, strlen(lead_ins[i]));
    }
    /* Apple's ld puts the symbol first. */
    const struct span tail = span_find(line, ", referenced from:");
    return span_upto(line, tail.size ? line.size - tail.size : 0);
}

static bool is_remark(struct span line)
{
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        if (span_contains(line, remarks[i]))
            return true;
    return false;
}

/* Whether this start of a line is a linker's "file:(section+0x10): words", not a list's columns. */
static bool is_message(struct span start)
{
    return span_contains(start, "): ") || span_contains(start, "ld: ");
}

static bool add_need(record_vec *records, const char *symbol, const char *spelling,
                     zti_error *error)
{
    const zti_typeinfo record = {
        .symbol = symbol,
        .name = spelling,
        .letter = 'U',
        .traits = ZTI_GLOBAL,
        .kind = symbol[0] ? kind_of_name(name_in(symbol)) : ZTI_KIND_UNKNOWN,
    };
    return VEC_PUSH(records, record) || no_memory(error);
}

static bool add_mention(struct arena *arena, const struct mention *mention, record_vec *records,
                        zti_error *error)
{
    for (size_t i = 0; mention->spelled && i < COUNT_OF(misprints); i++) {
        if (!span_starts(mention->name, misprints[i].printed))
            continue;
        const struct span rest = span_from(mention->name, strlen(misprints[i].printed));
        const char *prefix = !rest.size ? "_ZTI" : span_is(rest, "*") ? "_ZTIP" : "_ZTIPK";
        for (size_t j = 0; j < 2 && misprints[i].codes[j]; j++)
            if (!add_need(records, arena_format(arena, "%s%s", prefix, misprints[i].codes[j]), NULL,
                          error))
                return false;
        return true;
    }
    const char *symbol = mention_symbol(arena, mention);
    if (symbol)
        return strlen(symbol) <= PREFIX_LENGTH || add_need(records, symbol, NULL, error);
    return add_need(records, "", arena_copy_n(arena, mention->name.data, mention->name.size),
                    error);
}

static bool names_runtime_symbol(struct span complaint)
{
    return span_contains(complaint, "vtable for __cxxabiv1::") ||
           span_contains(complaint, VTABLE_PREFIX ABI_NAMESPACE) ||
           span_contains(complaint, "__gxx_personality_v0") ||
           span_contains(complaint, "__cxa_throw");
}

bool log_read(struct arena *arena, struct span text, record_vec *records, struct log_facts *facts,
              zti_error *error)
{
    struct buffer scratch = {0};
    bool ok = true;
    for (struct span line; ok && next_line(&text, &line);) {
        line = trim(without_colour(&scratch, line));
        if (span_starts(line, "# "))
            continue;
        const struct span complaint = span_starts(line, ">>>") ? span_of("") : complaint_in(line);
        struct mention mention;
        facts->complains |= complaint.size != 0;
        facts->truncated |= span_contains(line, "too many errors emitted");
        if (complaint.size && find_mention(complaint, &mention))
            ok = add_mention(arena, &mention, records, error);
        else if (complaint.size)
            facts->lacks_runtime |= names_runtime_symbol(complaint);
        else if (is_remark(line))
            facts->complains |= span_contains(line, ": ");
        else if (find_mention(line, &mention))
            facts->unclear |= is_message(mention.before);
    }
    for (size_t i = 0; i < records->count; i++)
        facts->lacks_runtime |= in_every_runtime(records->items[i].symbol);
    const bool failed = scratch.failed;
    free(scratch.items);
    return ok && (!failed || no_memory(error));
}
