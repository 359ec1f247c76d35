/* Two files side by side: each symbol with its copies in both, and the changes found so far. */
#ifndef ZTI_JOBS_DIFF_COMPARISON_H
#define ZTI_JOBS_DIFF_COMPARISON_H

#include "input/file.h"
#include "input/recorded.h"
#include "jobs/diff/functions.h"

enum side { OLD, NEW };

/* A symbol may have several copies: versions, or namesakes in anonymous namespaces. */
struct copy {
    const char *symbol, *version;
    uint32_t traits;
    const zti_typeinfo *record; /* NULL for a vtable */
    const zti_vtable *vtable;   /* NULL for a type_info, or a name in a list */
    const struct module *module;
    const struct copy *next;
};

struct pair {
    const struct copy *sides[2];
    const char *type; /* spelled on demand */
    bool has_heirs;   /* in the old file; of a type_info */
};

/* Changes of one cause are shown as one: that of the lowest rank. */
struct found_change {
    zti_change change;
    size_t cause, rank;
};

struct comparison {
    const zti_file *files[2];
    unsigned recorded;  /* by both sides */
    bool has_baseline;  /* on either side */
    bool breaking_only; /* so that other changes need no words */
    const char *arch;   /* the slice being compared, or NULL */
    struct names symbols;
    VEC(struct pair) pairs; /* by number in symbols */
    bool old_is_runtime, old_exports_classes;

    struct arena *arena; /* the result's */
    struct arena scratch;
    VEC(struct found_change) found;
    struct names causes;
    struct functions functions;
    struct buffer texts[2]; /* of an aspect, on each side */
    size_t undecided;
};

static inline bool both_record(const struct comparison *comparison, enum recorded what)
{
    return comparison->recorded & what;
}

static inline const struct copy *any_copy(const struct pair *pair)
{
    return pair->sides[pair->sides[OLD] ? OLD : NEW];
}

/* The pair of `prefix` and the type that `symbol` is for. NULL if neither side has it. */
struct pair *related_pair(struct comparison *comparison, const char *prefix, const char *symbol);

const char *type_of_pair(struct comparison *comparison, struct pair *pair);

/* Fills in the symbol and the type, and copies the texts. A NULL `cause` is shared with no other.
 */
void add_change(struct comparison *comparison, struct pair *pair, zti_change change,
                const char *cause, size_t rank);

void comparison_free(struct comparison *comparison);

#endif
