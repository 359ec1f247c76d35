#include "text/log.h"

#include "abi/layout.h"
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

/* mold on libstdc++ 12 prints these as fixed-point types, and DF32x and DF64x alike. */
static const struct {
    const char *printed, *codes[2];
} misprints[] = {
    {"bool _Accum", {"DF16b"}},
    {"long long _Accum", {"DF32x", "DF64x"}},
};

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

/* "/usr/bin/aarch64-linux-gnu-ld: ..." or ".../aarch64-linux-gnu/bin/ld.gold: ..." */
static struct span linker_triple(struct span line)
{
    struct span program = span_upto(line, line.size - span_find(line, ": ").size);
    const struct span tail = span_contains(program, "/bin/ld") ? span_find(program, "/bin/ld")
                                                               : span_find(program, "-ld");
    program = span_upto(program, tail.size ? program.size - tail.size : 0);
    const char *slash = program.size ? memrchr(program.data, '/', program.size) : NULL;
    return span_from(program, slash ? (size_t)(slash + 1 - program.data) : 0);
}

static void note_circumstances(struct arena *arena, struct span line, struct log_facts *facts)
{
    char triple[TRIPLE_SIZE];
    zti_target target;
    facts->truncated |= span_contains(line, "too many errors emitted");
    facts->has_errors |= span_contains(line, "error") || span_contains(line, "cannot find");
    facts->lacks_version |= span_contains(line, "CXXABI_") && span_contains(line, "not found");
    facts->is_apples |= span_contains(line, ", referenced from:");
    if (!facts->triple && copy_text(triple, sizeof triple, linker_triple(line)) &&
        strchr(triple, '-') && target_from_triple(&target, triple, NULL))
        facts->triple = arena_copy(arena, triple);
}

bool log_read(struct arena *arena, struct span text, record_vec *records, struct log_facts *facts,
              zti_error *error)
{
    struct lines lines = {text};
    bool ok = true;
    for (struct span line; ok && lines_next(&lines, &line);) {
        if (span_starts(line, "# "))
            continue;
        const struct span complaint = span_starts(line, ">>>") ? span_of("") : complaint_in(line);
        struct mention mention;
        facts->complains |= complaint.size != 0;
        note_circumstances(arena, line, facts);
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
    return lines_close(&lines, error) && ok;
}
