/* A type_info or a vtable as text names it: "_ZTIi@V1", "__ZTV1A" or "typeinfo for int". */
#ifndef ZTI_TEXT_MENTION_H
#define ZTI_TEXT_MENTION_H

#include "text/text.h"

/* What is named, and the two ways in which its name starts. */
struct lead {
    const char *mangled, *spelled;
};

struct mention {
    const struct lead *lead;
    bool spelled;
    bool underscored; /* as Mach-O and 32-bit Windows have it */
    bool imported;    /* it has the __imp_ of Windows' import tables */
    size_t start;     /* in the text */
    struct span name; /* what follows the lead: "i" or "int" */
    struct span version, after;
    bool single_at; /* name@VERSION, not name@@VERSION */
};

/*
 * Finds the first lead from `from` on, though a line break may cut it. Leaves all the rest of the
 * text in `after`, for mention_take_name().
 */
bool find_lead(struct span text, size_t from, struct mention *mention);

/* Moves a name and its version out of `after`. */
void mention_take_name(struct mention *mention);
void mention_take_version(struct mention *mention);

/* The length of the mangled symbol, or the part of one, that `text` starts with. */
size_t symbol_length(struct span text);

/* The symbol, or NULL for a spelling that only a compiler could mangle. */
const char *mention_symbol(struct arena *arena, const struct mention *mention);

bool is_typeinfo_mention(const struct mention *mention);
bool is_name_string_mention(const struct mention *mention);

#endif
