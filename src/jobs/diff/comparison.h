/* Two files side by side: each symbol with its copies in both, and the changes found so far. */
#ifndef ZTI_JOBS_DIFF_COMPARISON_H
#define ZTI_JOBS_DIFF_COMPARISON_H

#include "input/file.h"
#include "input/recorded.h"
#include "jobs/diff/functions.h"
#include "link/reexports.h"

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
    struct pair *class;        /* of the type_info that the symbol is or goes with, or NULL */
    const struct pair *vtable; /* of the class, kept by its type_info, or else by itself */
    const char *symbol, *type; /* in the result's arena, once they were needed */
    bool breaks_if_handed_out; /* of a hidden class's vtable: its own slots moved or went */
    bool is_undecided;         /* of a vtable: some slot may be for another function now */
    bool has_heirs;            /* in the old file; of a type_info */
};

/* Changes are of one cause if they have the same kind and numbers, whose meaning is the kind's. */
struct cause {
    enum {
        CAUSE_ITS_OWN,
        CAUSE_CAME,
        CAUSE_WENT,
        CAUSE_UNDECIDED,
        CAUSE_EXPORT,
        CAUSE_VERSION,
        CAUSE_LAYOUT,
        CAUSE_OVERRIDE,
        CAUSE_MOVE,
        CAUSE_SLOT_CAME,
        CAUSE_SLOT_WENT,
        CAUSE_NAMELESS,
    } kind;
    size_t numbers[4];
};

/* Changes of one cause are shown as one: that of the lowest rank. */
struct found_change {
    zti_change change;
    struct cause cause;
    size_t rank;
};

struct comparison {
    const zti_file *files[2];
    unsigned recorded;  /* by both sides */
    bool has_baseline;  /* on either side */
    bool breaking_only; /* so that other changes need no words */
    bool strict;        /* what cannot be decided is breaking */
    const char *sysroot;
    const char *arch;                      /* the slice being compared, or NULL */
    const struct reexports *reexports[2];  /* of that slice; NULL unless the side is one library */
    VEC(struct reexports *) all_reexports; /* kept to the end, since `numbered` refers to them */
    struct names symbols;
    VEC(struct pair) pairs; /* by number in symbols */
    bool old_is_runtime, old_exports_classes;

    struct arena *arena; /* the result's */
    struct arena scratch;
    VEC(struct found_change) found;
    struct names numbered;
    string_vec slot_places; /* "slot 0" and so on */
    struct functions functions;
    struct buffer texts[2]; /* of an aspect, on each side */
    size_t breaks, undecided, hidden_moves;
};

static inline bool both_record(const struct comparison *comparison, enum recorded what)
{
    return comparison->recorded & what;
}

static inline const struct copy *any_copy(const struct pair *pair)
{
    return pair->sides[pair->sides[OLD] ? OLD : NEW];
}

/* Whether the old library re-exported this one, and the new is known not to. */
static inline bool is_dropped(const struct comparison *comparison, const struct reexport *old)
{
    return comparison->reexports[NEW] && !names_has(&comparison->reexports[NEW]->names, old->name);
}

/* The pair of the type_info of the type that `symbol` is for. NULL if neither side has it. */
struct pair *class_named(struct comparison *comparison, const char *symbol);

const char *type_of_pair(struct comparison *comparison, struct pair *pair);

/* The same for the same text, which must last as long as the comparison. */
size_t number_for(struct comparison *comparison, const char *text);

/* Fills in the symbol and the type. Its other texts must be constants, or in the result's arena. */
void add_change(struct comparison *comparison, struct pair *pair, zti_change change,
                struct cause cause, size_t rank);

void comparison_free(struct comparison *comparison);

#endif
