#include "text/mention.h"

#include "abi/layout.h"
#include "base/str.h"
#include "text/spelling.h"
#include "text/wrapped.h"

#define IMPORT_PREFIX "_imp_"

enum { TYPEINFO, NAME_STRING };

static const struct lead leads[] = {
    [TYPEINFO] = {INFO_PREFIX, "typeinfo for "},
    [NAME_STRING] = {NAME_PREFIX, "typeinfo name for "},
    {VTABLE_PREFIX, "vtable for "},
    {"_ZTT", "VTT for "},
    {"_ZTC", "construction vtable for "},
};

bool is_typeinfo_mention(const struct mention *mention)
{
    return mention->lead == &leads[TYPEINFO];
}

bool is_name_string_mention(const struct mention *mention)
{
    return mention->lead == &leads[NAME_STRING];
}

static bool match_lead(struct span text, size_t at, struct mention *mention)
{
    for (size_t i = 0; i < COUNT_OF(leads); i++) {
        const char *words = mention->spelled ? leads[i].spelled : leads[i].mangled;
        const size_t end = words[0] == text.data[at] ? match_wrapped(text, at, words) : 0;
        if (end) {
            mention->lead = &leads[i];
            mention->after = span_from(text, end);
            return true;
        }
    }
    return false;
}

/* After a dot or a dollar, the symbol is only a part of a section's name, or of a slot's. */
static bool is_symbol_char(char c)
{
    return is_identifier_char(c) || c == '$' || c == '.';
}

static bool match_symbol(struct span text, size_t at, struct mention *mention)
{
    /* On 32-bit Windows, nm -C takes an underscore off this too. */
    const size_t bare = at + span_starts(span_from(text, at), "__");
    if (span_starts(span_from(text, bare), IMPORT_PREFIX "_"))
        at = bare + strlen(IMPORT_PREFIX);
    mention->imported = at > bare;
    mention->underscored = span_starts(span_from(text, at), "__");
    at += mention->underscored;
    return at + 1 < text.size && (text.data[at + 1] == 'Z' || is_space(text.data[at + 1])) &&
           match_lead(text, at, mention);
}

/* A quick look at the neighbours of a character that some lead starts with. */
static bool may_follow(struct span text, size_t at)
{
    if (text.data[at] == '_')
        return !at || !is_symbol_char(text.data[at - 1]);
    const char next = at + 1 < text.size ? text.data[at + 1] : '\0';
    const char c = text.data[at];
    return is_space(next) || next == (c == 't' ? 'y' : c == 'v' ? 't' : c == 'V' ? 'T' : 'o');
}

bool find_lead(struct span text, size_t from, struct mention *mention)
{
    static const bool may_lead[256] = {['_'] = 1, ['t'] = 1, ['v'] = 1, ['V'] = 1, ['c'] = 1};
    for (size_t at = from; at < text.size; at++) {
        if (!may_lead[(unsigned char)text.data[at]] || !may_follow(text, at))
            continue;
        *mention = (struct mention){.spelled = text.data[at] != '_', .start = at};
        if (mention->spelled ? match_lead(text, at, mention) : match_symbol(text, at, mention))
            return true;
    }
    return false;
}

static size_t length_with(struct span text, char also, char and_also)
{
    size_t length = 0;
    while (length < text.size) {
        const char c = text.data[length];
        const size_t step = is_symbol_char(c) || c == also || c == and_also
                                ? 1
                                : utf8_length(span_from(text, length));
        if (!step)
            break;
        length += step;
    }
    while (length && text.data[length - 1] == '.')
        length--;
    return length;
}

size_t symbol_length(struct span text)
{
    return length_with(text, '_', '_');
}

void mention_take_version(struct mention *mention)
{
    if (!span_starts(mention->after, "@"))
        return;
    mention->single_at = !span_starts(mention->after, "@@");
    const struct span rest = span_from(mention->after, mention->single_at ? 1 : 2);
    mention->version = span_upto(rest, length_with(rest, '+', '-'));
    mention->after = span_from(rest, mention->version.size);
}

void mention_take_name(struct mention *mention)
{
    const struct span rest = mention->after;
    mention->name = span_upto(rest, mention->spelled ? spelling_length(rest) : symbol_length(rest));
    mention->after = span_from(rest, mention->name.size);
    mention_take_version(mention);
}

const char *mention_symbol(struct arena *arena, const struct mention *mention)
{
    const char *prefix = is_name_string_mention(mention) ? INFO_PREFIX : mention->lead->mangled;
    return mention->spelled ? mangle_spelling(arena, prefix, mention->name)
                            : arena_join(arena, prefix, mention->name.data, mention->name.size);
}
