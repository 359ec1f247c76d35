/* A vtable group, as the tables of its subobjects (Itanium C++ ABI 2.5.2). */
#ifndef ZTI_JOBS_DIFF_TABLES_H
#define ZTI_JOBS_DIFF_TABLES_H

#include <zti/vtable.h>

struct entries {
    const zti_entry *items;
    size_t count;
};

struct table {
    struct entries offsets; /* vcall and vbase */
    int64_t place;          /* of the subobject, in the object */
    const zti_entry *rtti;
    struct entries slots;
    int64_t width;         /* of an entry, in bytes */
    bool has_unsure_zeros; /* which may be null slots of its own, or offsets of the next table */
    bool is_open; /* its end is not known, so its last slots may be missing, or not be slots */
};

/* Takes the table that starts at entry `*at`. False if there is none. */
bool next_table(const zti_vtable *vtable, size_t *at, struct table *table);

bool has_pure(struct entries entries);
bool is_abstract(const zti_vtable *vtable);

/* For a slot that names no function. */
const char *describe_unnamed(const zti_entry *slot);

static inline bool has_open_end(const zti_vtable *vtable)
{
    return vtable->flags & ZTI_VTABLE_OPEN_END;
}

static inline bool is_null(const zti_entry *pointer)
{
    return !pointer->symbol && !(pointer->flags & ZTI_ENTRY_HAS_ADDRESS);
}

static inline bool is_pure(const zti_entry *slot)
{
    return slot->flags & ZTI_ENTRY_PURE;
}

static inline bool is_folded(const zti_entry *slot)
{
    return slot->symbol && (slot->flags & ZTI_ENTRY_FOLDED);
}

/* Folded, with one name that fits. It may still stand for a function whose name was stripped. */
static inline bool has_likely_name(const zti_entry *slot)
{
    return slot->symbol && (slot->flags & ZTI_ENTRY_SOLE);
}

/* Whether the slot says which function it is for. */
static inline bool names_function(const zti_entry *slot)
{
    return slot->symbol && !(slot->flags & (ZTI_ENTRY_PURE | ZTI_ENTRY_DELETED | ZTI_ENTRY_FOLDED));
}

static inline bool is_named(const zti_entry *slot)
{
    return names_function(slot) || has_likely_name(slot);
}

/* Whether it holds a function, of which nothing tells the name for sure. */
static inline bool is_nameless(const zti_entry *slot)
{
    return !names_function(slot) && !is_null(slot) &&
           !(slot->flags & (ZTI_ENTRY_PURE | ZTI_ENTRY_DELETED));
}

#endif
