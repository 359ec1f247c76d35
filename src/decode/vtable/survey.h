/*
 * What the steps that read a module's vtables share.
 *
 * A vtable symbol covers a group: one table for each base that needs a vptr of its own (Itanium C++
 * ABI 2.5 and 2.6). A vptr leads to a table's address point, here marked with ^.
 *
 *     vcall and vbase offsets, offset-to-top, type_info, ^ functions; and then the next table
 */
#ifndef ZTI_DECODE_VTABLE_SURVEY_H
#define ZTI_DECODE_VTABLE_SURVEY_H

#include "base/sort.h"
#include "decode/vtable/aliases.h"

constexpr uint32_t UNKNOWN_COUNT = UINT32_MAX;

enum { DESTRUCTOR_SLOTS = 2, MOST_OFFSETS = 1024 };

enum word_kind {
    WORD_NUMBER,
    WORD_TYPE_INFO,
    WORD_FUNCTION,
    WORD_DATA,
    WORD_UNKNOWN, /* relocated by the type `number` */
    WORD_OUTSIDE,
};

/* One slot, as far as it can be understood alone. */
struct word {
    enum word_kind kind;
    uint32_t symbol; /* that it is bound by, or NOT_BOUND */
    uint64_t place;  /* that it leads to, or NO_PLACE */
    int64_t number;  /* its value, should it prove to be an offset */
    const zti_typeinfo *type;
};

/* A base of a group's class, or that class. */
struct subobject {
    const zti_typeinfo *type; /* NULL if nothing is known of it */
    int64_t offset;
    size_t root; /* the virtual base, or the class, that it is a non-virtual part of */
    bool is_virtual, has_offset;
    bool is_claimed; /* by a construction vtable */
};

/* Its parts are numbered as the words are. */
struct table {
    size_t first, point, end;
    int64_t offset;                /* of the subobject that it serves */
    const struct subobject *owner; /* that subobject, or NULL */
};

/* The words of one vtable symbol, or of what would have had one. */
struct group {
    uint64_t place; /* of the first word */
    unsigned width;
    bool is_relative, is_construction;
    bool is_whole; /* its end is known */
    bool may_lack_nulls;
    const zti_typeinfo *type;
    VEC(struct word) words;
    VEC(struct table) tables;
    VEC(struct subobject) subobjects;
};

enum virtual_bases { BASES_UNSEEN, BASES_NOT_VIRTUAL, BASES_UNKNOWN, BASES_VIRTUAL };

/* A table has the same shape in every group, so what one group shows of a class serves the rest. */
struct class_facts {
    enum virtual_bases bases;
    uint32_t function_count;
    uint32_t offset_counts[2]; /* as a non-virtual base, and as a virtual one */
    bool has_vtable;
    bool is_count_open; /* function_count is from a group whose end is not known */
    uint32_t visit;     /* the last walk that met it as a virtual base */
    size_t subobject;   /* in that walk */
};

/* Zeros between two tables, which may be null functions of the one or offsets of the other. */
struct doubt {
    zti_entry *entries;
    size_t point, low, high, next_top;
    struct class_facts *before, *after; /* either may be NULL */
    bool after_is_virtual;
    uint32_t offset_flags; /* for those that prove to be offsets */
};

/* Where a group lies, and what it is. */
struct site {
    uint64_t start, end;
    uint64_t point; /* the address point of its first table, once known */
    const zti_typeinfo *type;
    size_t vtable;  /* its number in the module, or NO_RECORD until an unnamed one gets one */
    uint32_t flags; /* of a zti_vtable */
    bool is_construction, is_measured, is_read;
    bool has_vtt, has_zeros_after;
    size_t class_count; /* of its subobjects */
    /* Of an unnamed construction vtable, if a VTT tells. */
    const zti_typeinfo *complete;
    int64_t offset_in_complete;
    bool is_virtual_in_complete;
};

struct vtt {
    uint64_t start, end;
    size_t vtable;            /* as for a site */
    const struct site *whole; /* of an unnamed one */
};

struct survey {
    struct decoder *decoder;
    bool is_relative;                  /* what most of its vtables are */
    struct section_extent sections[4]; /* the last of code that was asked for, then of data */
    struct class_facts *classes;       /* for each of the module's records */
    uint32_t visits;
    VEC(struct doubt) doubts;
    struct aliases aliases;
    VEC(struct function_name) bound_names;
    uint32_t *name_numbers; /* for each bound symbol, its number among those plus one */
    VEC(struct site) sites; /* in order of place */
    VEC(struct vtt) vtts;
    VEC(struct keyed) landmarks; /* the start and size of each known object */
    size_t sorted_landmarks, last_landmark;
    VEC(struct keyed) references; /* a place that is referred to, and the number of its source */
    VEC(uint64_t) sources;        /* the place of a pointer, or NO_PLACE for code */
    bool has_code_references;
    bool omits_vcall_offsets; /* from its construction vtables, as GCC does */
    bool is_over_budget;      /* and the error is set */
    struct group group;       /* the one in hand */
};

/* For a step that cannot fail. Once this is false, it may give any answer, and should do so soon.
 */
static inline bool can_afford(struct survey *survey, uint64_t cost)
{
    survey->is_over_budget = survey->is_over_budget || !charge_budget(survey->decoder, cost);
    return !survey->is_over_budget;
}

static inline struct class_facts *facts_of(const struct survey *survey, const zti_typeinfo *type)
{
    return type ? &survey->classes[type - survey->decoder->module->records.items] : nullptr;
}

static inline uint64_t place_of_word(const struct group *group, size_t index)
{
    return group->place + (uint64_t)index * group->width;
}

/*
 * Clang leaves the pure slots of a relative vtable null. GCC's reference to __cxa_pure_virtual is
 * weak, so a link that has the runtime inside, or that imports by archive, may do the same.
 */
static inline bool pure_may_be_null(const struct survey *survey)
{
    return survey->group.is_relative || survey->decoder->module->holds_runtime ||
           survey->decoder->image->pure_slots_unbound;
}

static inline bool is_zero(const struct word *word)
{
    return word->kind == WORD_NUMBER && !word->number;
}

/* Where addresses need no relocation, a number can look like one. */
static inline bool may_be_offset(const struct word *word)
{
    return word->kind == WORD_NUMBER || (word->kind == WORD_DATA && word->number);
}

static inline bool image_holds(const struct image *image, uint64_t place, uint64_t size)
{
    const struct region *region = image_region(image, place);
    return !size || (region && size <= region->size - (place - region->place));
}

#endif
