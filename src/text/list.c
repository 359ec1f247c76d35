#include "text/list.h"

#include "abi/layout.h"
#include "base/str.h"
#include "text/list_row.h"
#include "text/log.h"
#include "text/mention.h"

struct reading {
    struct arena *arena;
    record_vec *records, *vtables;
    struct list_facts *facts;
    zti_error *error;
    bool is_optional; /* of the current line */
    bool has_symbol;
    /* What earlier lines have opened. */
    string_vec libraries; /* the last is that of the current part */
    bool in_comment;
    bool in_local; /* the `local:` part of a version script */
};

static struct span without_comment(struct reading *reading, struct span line)
{
    if (reading->in_comment || span_starts(line, "/*")) {
        const struct span end = span_find(line, "*/");
        reading->in_comment = !end.size;
        line = trim(span_from(end, strlen("*/")));
    }
    if (span_starts(line, ";"))
        return span_of("");
    if (!memchr(line.data, '#', line.size) && !memchr(line.data, '/', line.size))
        return line;
    /* Before the symbol, a # inside a word is part of a path. */
    const size_t first_symbol = line.size - span_find(line, "_Z").size;
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] != '#' && line.data[i] != '/')
            continue;
        const struct span rest = span_from(line, i);
        const bool numbers_lambda = i && line.data[i - 1] == ')' && line.data[i] == '#';
        if (!numbers_lambda && (i == 0 || is_space(line.data[i - 1]) || i > first_symbol) &&
            (line.data[i] == '#' || span_starts(rest, "//") || span_starts(rest, "/*"))) {
            reading->in_comment = span_starts(rest, "/*") && !span_contains(rest, "*/");
            return span_upto(line, i);
        }
    }
    return line;
}

static void follow_scope(struct reading *reading, struct span text)
{
    const struct span local =
        memchr(text.data, ':', text.size) ? span_find(text, "local:") : span_of("");
    if (local.size && !span_contains(local, "global:"))
        reading->in_local = true;
    else if (reading->in_local && (span_contains(text, "global:") || span_contains(text, "}")))
        reading->in_local = false;
}

static bool refuse_line(struct reading *reading, struct span line, const char *why)
{
    return bad_input(reading->error, "'%.*s' %s", (int)span_upto(line, 80).size, line.data, why);
}

/* Debian's tags: (c++|optional)"typeinfo for A@Base" */
static bool has_tag(struct span line, const char *tag)
{
    enum { LONGEST_TAGS = 512 };
    line = span_upto(line, LONGEST_TAGS);
    return span_starts(line, "(") &&
           span_contains(span_upto(line, line.size - span_find(line, ")").size), tag);
}

/* A Debian entry holds all that stands between its quotes, however odd a type that is. */
static void take_name(struct mention *mention, struct span line, size_t limit)
{
    const struct span rest = mention->after;
    const bool is_entry = mention->spelled && !limit && has_tag(line, "c++");
    const struct span version = is_entry ? span_find(rest, "@") : span_of("");
    if (!version.size) {
        mention_take_name(mention);
        return;
    }
    mention->name = span_upto(rest, rest.size - version.size);
    mention->after = version;
    mention_take_version(mention);
}

/* NULL if there is none to be had. */
static const char *symbol_of(struct reading *reading, struct span line,
                             const struct mention *mention, bool is_nms)
{
    const char *symbol = mention_symbol(reading->arena, mention);
    if (symbol)
        return mention->name.size && !is_slot_symbol(mention->name) ? symbol : nullptr;
    if (!has_tag(line, "c++") && (is_typeinfo_mention(mention) || !is_nms)) {
        reading->facts->incomplete |= is_typeinfo_mention(mention);
        return nullptr;
    }
    return arena_join(reading->arena, mention->lead->spelled, mention->name.data,
                      mention->name.size);
}

static bool add_record(struct reading *reading, const char *symbol, const struct mention *mention,
                       char letter, bool is_nms)
{
    struct list_facts *facts = reading->facts;
    const bool is_typeinfo = is_typeinfo_mention(mention);
    /* Debian writes every version with one @, and "Base" for none. */
    const struct span version = mention->version;
    const bool versioned = version.size && !span_is(version, "Base");
    facts->has_versions |= version.size != 0;
    facts->marks_defaults |= versioned && (is_nms || !mention->single_at);
    zti_typeinfo record = {
        .symbol = symbol,
        .version = versioned ? arena_copy_n(reading->arena, version.data, version.size) : nullptr,
        .library = reading->libraries.count ? reading->libraries.items[reading->libraries.count - 1]
                                            : nullptr,
        .letter = letter,
        .traits = traits_of_letter(letter),
        .kind = is_typeinfo && symbol[0] == '_' ? kind_of_name(name_in(symbol)) : ZTI_KIND_UNKNOWN,
    };
    if (versioned && mention->single_at && (record.traits & ZTI_DEFINED))
        record.traits |= ZTI_OLD_VERSION;
    record.traits |= reading->is_optional ? ZTI_OPTIONAL : 0U;
    record_vec *records = is_typeinfo ? reading->records : reading->vtables;
    return VEC_PUSH(records, record) || no_memory(reading->error);
}

static bool read_mention(struct reading *reading, struct span line, size_t limit,
                         const struct mention *mention, char *by_words)
{
    const struct span before = span_from(span_upto(line, mention->start), limit);
    const char own_letter = letter_beside(before, mention->after);
    const bool is_bare = !mention->start && !mention->after.size;
    if (!is_bare && !(own_letter && is_nm_row(line)) && is_log_line(line, limit, mention))
        return bad_input(reading->error, "a linker's log; give it to zti fix or zti audit");
    follow_scope(reading, before);
    /* llvm-nm's ? is for a symbol whose section the linker has dropped. */
    if (is_name_string_mention(mention) || own_letter == '?')
        return true;
    if (mention->after.size && strchr("*?[", mention->after.data[0]))
        return !is_typeinfo_mention(mention) ||
               refuse_line(reading, line,
                           "has a pattern, or a shortened name, where a name should be; readelf "
                           "needs -W");
    const char *symbol = symbol_of(reading, line, mention, own_letter);
    if (!own_letter && !*by_words)
        *by_words = (char)(is_bare ? 'D' : letter_by_words(line));
    const char letter = (char)(reading->in_local ? 'd' : own_letter ? own_letter : *by_words);
    return !symbol || add_record(reading, symbol, mention, letter, own_letter);
}

static bool read_line(struct reading *reading, struct span line)
{
    if (span_starts(line, "(symver)") || span_starts(line, "*@"))
        return refuse_line(reading, line,
                           "stands for symbols that it does not name; use the library");
    if (is_vtable_entry_row(line))
        return true;
    reading->is_optional = has_tag(line, "optional") || has_tag(line, "arch");
    struct mention mention;
    char by_words = '\0';
    size_t done = 0;
    for (; find_lead(line, done, &mention); done = line.size - mention.after.size) {
        if (has_tag(line, "regex"))
            return refuse_line(reading, line, "is a pattern, where a name should be");
        reading->has_symbol = true;
        take_name(&mention, line, done);
        if (!read_mention(reading, line, done, &mention, &by_words))
            return false;
    }
    if (!done && !reading->facts->has_other_symbols)
        reading->facts->has_other_symbols = span_contains(line, "_ZN") || is_nm_row(line);
    follow_scope(reading, span_from(line, done));
    return true;
}

/* Debian's heading: libfoo.so.1 libfoo1 #MINVER# */
static bool follow_library(struct reading *reading, struct span line)
{
    if (!memchr(line.data, '#', line.size) || !span_contains(line, " #MINVER#") ||
        span_starts(line, "|") || span_starts(line, "#"))
        return true;
    const char *soname =
        arena_copy_n(reading->arena, line.data, line.size - span_find(line, " ").size);
    return VEC_PUSH(&reading->libraries, soname) || no_memory(reading->error);
}

static void forget_old_versions(record_vec *records)
{
    for (size_t i = 0; i < records->count; i++)
        records->items[i].traits &= (uint32_t)~ZTI_OLD_VERSION;
}

bool list_read(struct arena *arena, struct span text, record_vec *records, record_vec *vtables,
               struct list_facts *facts, zti_error *error)
{
    struct lines lines = {text};
    struct reading reading = {arena, records, vtables, facts, error};
    bool ok = true;
    for (struct span line; ok && lines_next(&lines, &line);) {
        ok = follow_library(&reading, line);
        line = without_comment(&reading, line);
        reading.has_symbol = reading.has_symbol || span_contains(line, "_Z") || is_nm_row(line);
        facts->marks_defaults = facts->marks_defaults || span_contains(line, "@@");
        ok = ok && read_line(&reading, line);
    }
    facts->libraries = arena_duplicate(arena, reading.libraries.items, reading.libraries.count,
                                       sizeof *facts->libraries);
    facts->library_count = facts->libraries ? reading.libraries.count : 0;
    free(reading.libraries.items);
    if (!facts->marks_defaults) {
        forget_old_versions(records);
        forget_old_versions(vtables);
    }
    return lines_close(&lines, error) && ok &&
           (reading.has_symbol ||
            bad_input(error,
                      "not an object file, an archive, a linker script or a list of symbols"));
}
