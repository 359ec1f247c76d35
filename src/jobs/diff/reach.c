#include "jobs/diff/reach.h"

#include "abi/layout.h"
#include "abi/name_traits.h"
#include "base/str.h"
#include "jobs/diff/tables.h"

/* Bounds a walk up a hierarchy, which in a damaged file may be a circle. */
enum { MOST_ANCESTORS = 256 };

static const zti_typeinfo *old_record(const struct pair *class)
{
    return class && class->sides[OLD] ? class->sides[OLD]->record : nullptr;
}

static const zti_vtable *old_vtable(const struct pair *pair)
{
    const struct pair *vtable = (pair->class ? pair->class : pair)->vtable;
    return vtable && vtable->sides[OLD] ? vtable->sides[OLD]->vtable : nullptr;
}

bool is_public(const struct pair *pair)
{
    return pair->sides[OLD] && (pair->sides[OLD]->traits & ZTI_EXPORTED);
}

bool is_public_class(const struct pair *vtable)
{
    return is_public(vtable) || (vtable->class && is_public(vtable->class));
}

void survey_old_file(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct pair *pair = &comparison->pairs.items[i];
        const zti_typeinfo *record = old_record(pair);
        for (uint32_t j = 0; record && j < record->base_count; j++) {
            struct pair *base = class_named(comparison, record->bases[j].symbol);
            if (base)
                base->has_heirs = true;
        }
        if (!is_public(pair))
            continue;
        const char *name = name_in(pair->sides[OLD]->symbol);
        comparison->old_is_runtime |= equal(name, "St9exception") || equal(name, "St8ios_base") ||
                                      (starts_with(name, "NSt") && ends_with(name, "8ios_baseE"));
        if (!comparison->old_exports_classes && kind_of_name(name) == ZTI_KIND_UNKNOWN)
            comparison->old_exports_classes = !origin_of_name(name).is_standard;
    }
}

/*
 * A key function is the class's own, and not inline (Itanium C++ ABI 5.2.3). An instance of a
 * template has none, but may be declared extern.
 */
static bool lacks_key_function(struct comparison *comparison, struct pair *pair)
{
    const zti_vtable *vtable = old_vtable(pair);
    struct table table;
    if (!vtable || !(vtable->head.traits & ZTI_WEAK) ||
        strchr(type_of_pair(comparison, pair), '<') || !next_table(vtable, &(size_t){}, &table))
        return false;
    bool has_inline = false;
    for (size_t i = 0; i < table.slots.count; i++) {
        const zti_entry *slot = &table.slots.items[i];
        if (is_null(slot) || is_nameless(slot))
            return false;
        if (!names_function(slot) ||
            !is_member_of(function_of(&comparison->functions, comparison->arena, slot->symbol),
                          type_of_pair(comparison, pair)))
            continue;
        if (!(slot->flags & ZTI_ENTRY_WEAK))
            return false;
        has_inline = true;
    }
    return has_inline;
}

/* A compiler leaves a type_info to another module only if it is fundamental or has a vtable there.
 */
static bool is_made_by_each_user(const struct comparison *comparison, const struct pair *pair)
{
    const struct copy *copy = pair->sides[OLD];
    if (!starts_with(copy->symbol, "_ZT"))
        return !comparison->old_is_runtime && strstr(copy->symbol, " for std::");
    const char *name = name_in(copy->symbol);
    if (fundamental_code(name, nullptr))
        return false;
    const struct name_origin origin = origin_of_name(name);
    if (origin.is_local || traits_of_name(name) || kind_of_name(name) != ZTI_KIND_UNKNOWN ||
        (origin.is_standard && !comparison->old_is_runtime))
        return true;
    return copy->record && both_record(comparison, RECORDS_CONTENTS) &&
           both_record(comparison, RECORDS_VTABLES) && !old_vtable(pair);
}

/* A key function brings both a vtable and a type_info. Without one, the optimiser decides. */
static bool is_optimised_away(const struct pair *pair)
{
    const struct copy *old = pair->sides[OLD];
    const struct pair *class = pair->class;
    return old->vtable && !pair->sides[NEW] && (old->traits & ZTI_WEAK) &&
           is_abstract(old->vtable) && class && class->sides[NEW] &&
           (class->sides[NEW]->traits & ZTI_EXPORTED);
}

bool is_needed(struct comparison *comparison, struct pair *pair)
{
    /* A type_info that is still there, but hidden, is no longer the one that a program has. */
    const bool splits_identity = pair->sides[NEW] && pair->sides[NEW]->record;
    return is_public(pair) && !is_made_by_each_user(comparison, pair) && !is_optimised_away(pair) &&
           (splits_identity || !lacks_key_function(comparison, pair));
}

bool may_be_in_a_header(const struct pair *class)
{
    const zti_typeinfo *record = old_record(class);
    if (!record || (traits_of_type(record) & (ZTI_PRIVATE | ZTI_LAMBDA)))
        return false;
    const struct name_origin origin = origin_of_name(name_in(record->symbol));
    return !origin.is_standard && !origin.is_local;
}

/* A library that exports no class at all can only be handing out hidden ones. */
static bool is_hidden_interface(const struct comparison *comparison, const struct pair *class)
{
    return (comparison->strict || !comparison->old_exports_classes) && may_be_in_a_header(class);
}

struct climb {
    struct comparison *comparison;
    int64_t place; /* of the table in question */
    size_t budget, slots;
};

/* Where a virtual base lies is not in the type_info, so it may be anywhere. */
static void climb_from(struct climb *climb, const struct pair *class, uint64_t place,
                       bool is_anywhere)
{
    const zti_typeinfo *record = old_record(class);
    if (!record || !climb->budget)
        return;
    climb->budget--;
    const zti_vtable *vtable = old_vtable(class);
    if ((is_anywhere || place == (uint64_t)climb->place) &&
        (is_public(class) || is_hidden_interface(climb->comparison, class))) {
        struct table table;
        const size_t slots = vtable && next_table(vtable, &(size_t){}, &table) && !table.is_open
                                 ? table.slots.count
                                 : ALL_SLOTS;
        climb->slots = slots > climb->slots ? slots : climb->slots;
    }
    for (uint32_t i = 0; i < record->base_count && climb->budget; i++) {
        const zti_base *base = &record->bases[i];
        climb_from(climb, class_named(climb->comparison, base->symbol),
                   place + (uint64_t)base->offset, is_anywhere || base->is_virtual);
    }
}

size_t reachable_slots(struct comparison *comparison, const struct pair *vtable, int64_t offset)
{
    if (is_public_class(vtable))
        return ALL_SLOTS;
    struct climb climb = {comparison, offset, MOST_ANCESTORS};
    climb_from(&climb, vtable->class, 0, false);
    return climb.slots;
}

struct ancestry ancestry_of(struct comparison *comparison, const struct pair *pair)
{
    const char *root = any_copy(pair)->symbol;
    size_t depth = 0;
    for (const zti_typeinfo *record = old_record(pair->class);
         record && record->base_count && depth < MOST_ANCESTORS; depth++) {
        const struct pair *base = class_named(comparison, record->bases[0].symbol);
        root = starts_with(record->bases[0].symbol, INFO_PREFIX) ? record->bases[0].symbol : root;
        record = old_record(base);
    }
    return (struct ancestry){number_for(comparison, name_in(root)), depth};
}
