#include "decode/vtable/subobjects.h"

#include "base/str.h"
#include "decode/vtable/words.h"

enum { DEEPEST = 200, MOST_SUBOBJECTS = 4096, MOST_VIRTUAL_BASES = 128, STEPS_A_BYTE = 4 };

/* Of the standard library's classes, only the streams have a virtual base. */
static enum virtual_bases bases_of_import(const char *symbol)
{
    return is_standard_class(symbol) && !matches_any("_ZTIS[dio] *stream*", symbol)
               ? BASES_NOT_VIRTUAL
               : BASES_UNKNOWN;
}

static enum virtual_bases bases_within(struct survey *survey, const zti_typeinfo *type,
                                       unsigned depth)
{
    struct class_facts *facts = facts_of(survey, type);
    if (!facts || depth == DEEPEST)
        return BASES_UNKNOWN;
    if (facts->bases != BASES_UNSEEN)
        return facts->bases;
    facts->bases = BASES_UNKNOWN; /* for a damaged class that derives from itself */
    enum virtual_bases most = is_own(type) ? BASES_NOT_VIRTUAL : bases_of_import(type->symbol);
    for (const zti_base *base = type->bases; base && base < type->bases + type->base_count;
         base++) {
        const enum virtual_bases of_base =
            base->is_virtual ? BASES_VIRTUAL : bases_within(survey, base->typeinfo, depth + 1);
        most = of_base > most ? of_base : most;
    }
    return facts->bases = most;
}

enum virtual_bases virtual_bases_of(struct survey *survey, const zti_typeinfo *type)
{
    return bases_within(survey, type, 0);
}

static const struct table *table_at(const struct group *group, int64_t offset)
{
    for (size_t i = 0; i < group->tables.count; i++)
        if (group->tables.items[i].offset == offset)
            return &group->tables.items[i];
    return nullptr;
}

/* `distance` is in bytes from the address point, and may lead outside the words in hand. */
static int64_t offset_in(struct survey *survey, const struct table *table, int64_t distance)
{
    const uint64_t point = place_of_word(&survey->group, table->point);
    return read_word(survey, point + (uint64_t)distance, point).number;
}

static int64_t sum(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static struct subobject subobject_for(struct survey *survey, const struct subobject *heir,
                                      const zti_base *base)
{
    if (!base->is_virtual)
        return (struct subobject){base->typeinfo, sum(heir->offset, base->offset), heir->root,
                                  false, heir->has_offset};
    const struct table *table = heir->has_offset ? table_at(&survey->group, heir->offset) : nullptr;
    const int64_t distance = table ? offset_in(survey, table, base->offset) : 0;
    return (struct subobject){base->typeinfo, sum(heir->offset, distance),
                              survey->group.subobjects.count, true, table != nullptr};
}

/* Depth first, as the ABI orders them, with each virtual base once. */
static bool add_subobjects(struct survey *survey, struct subobject subobject, unsigned depth)
{
    struct group *group = &survey->group;
    if (!VEC_PUSH(&group->subobjects, subobject))
        return no_memory(survey->decoder->error);
    const uint32_t count = subobject.type && depth < DEEPEST ? subobject.type->base_count : 0;
    if (!charge_budget(survey->decoder, 1 + count + group->tables.count / 16))
        return false;
    for (uint32_t i = 0; i < count && group->subobjects.count < MOST_SUBOBJECTS; i++) {
        const zti_base *base = &subobject.type->bases[i];
        struct class_facts *facts = base->is_virtual ? facts_of(survey, base->typeinfo) : nullptr;
        if (facts && facts->visit == survey->visits)
            continue;
        if (facts) {
            facts->visit = survey->visits;
            facts->subobject = group->subobjects.count;
        }
        if (!add_subobjects(survey, subobject_for(survey, &subobject, base), depth + 1))
            return false;
    }
    return true;
}

/* The virtual bases of one class, as subobjects. */
struct vbases {
    const struct subobject *items[MOST_VIRTUAL_BASES];
    size_t count, steps;
    bool is_whole;
};

static size_t index_among(const struct vbases *vbases, const struct subobject *subobject)
{
    size_t i = 0;
    while (i < vbases->count && vbases->items[i] != subobject)
        i++;
    return i;
}

static const struct subobject *as_virtual_base(const struct survey *survey, const zti_base *base)
{
    const struct class_facts *facts = facts_of(survey, base->typeinfo);
    return facts && facts->visit == survey->visits
               ? &survey->group.subobjects.items[facts->subobject]
               : nullptr;
}

static void collect_vbases(struct survey *survey, const zti_typeinfo *type, struct vbases *vbases,
                           unsigned depth)
{
    if (virtual_bases_of(survey, type) == BASES_NOT_VIRTUAL)
        return;
    vbases->is_whole &= type && is_own(type) && depth < DEEPEST;
    for (uint32_t i = 0; type && depth < DEEPEST && i < type->base_count; i++) {
        const zti_base *base = &type->bases[i];
        const struct subobject *vbase = base->is_virtual ? as_virtual_base(survey, base) : nullptr;
        if (++vbases->steps > MOST_SUBOBJECTS || vbases->count == MOST_VIRTUAL_BASES) {
            vbases->is_whole = false;
            return;
        }
        if (vbase && index_among(vbases, vbase) < vbases->count)
            continue;
        if (vbase)
            vbases->items[vbases->count++] = vbase;
        vbases->is_whole &= !base->is_virtual || (vbase && vbase->has_offset);
        collect_vbases(survey, base->typeinfo, vbases, depth + 1);
    }
}

static struct vbases vbases_of(struct survey *survey, const zti_typeinfo *type)
{
    struct vbases vbases;
    vbases.count = vbases.steps = 0;
    vbases.is_whole = !survey->is_over_budget;
    if (vbases.is_whole)
        collect_vbases(survey, type, &vbases, 0);
    can_afford(survey, vbases.steps / STEPS_A_BYTE);
    return vbases;
}

/* Of the subobjects at one offset, the owner derives from all the rest that have a vptr. */
static const struct subobject *owner_at(struct survey *survey, int64_t offset)
{
    const struct subobject *owner = nullptr;
    for (size_t i = 0; i < survey->group.subobjects.count; i++) {
        const struct subobject *subobject = &survey->group.subobjects.items[i];
        if (!subobject->has_offset || subobject->offset != offset)
            continue;
        if (!owner || (subobject->root != owner->root && vbases_of(survey, subobject->type).count >
                                                             vbases_of(survey, owner->type).count))
            owner = subobject;
    }
    return owner;
}

bool find_subobjects(struct survey *survey, bool with_bases)
{
    struct group *group = &survey->group;
    survey->visits++;
    group->subobjects.count = 0;
    if (!add_subobjects(survey, (struct subobject){group->type, .has_offset = true},
                        with_bases ? 0 : DEEPEST))
        return false;
    for (size_t i = 0; i < group->tables.count; i++)
        group->tables.items[i].owner =
            i ? owner_at(survey, group->tables.items[i].offset) : group->subobjects.items;
    return true;
}

/* Which of a table's offsets, counted back from its offset-to-top, are for virtual bases. */
struct matching {
    struct survey *survey;
    const struct table *table;
    struct vbases vbases;
    uint16_t ends[MOST_VIRTUAL_BASES]; /* the slot of each plus one, or 0 */
    bool is_vbase[MOST_OFFSETS];
    size_t reach;
};

static void place_vbase(struct matching *matching, size_t vbase, size_t slot)
{
    matching->ends[vbase] = (uint16_t)(slot + 1);
    matching->is_vbase[slot] = true;
    matching->reach = slot >= matching->reach ? slot + 1 : matching->reach;
}

/* A type_info gives the slots of its direct virtual bases, for every table that it shares. */
static void place_direct_vbases(struct matching *matching, const zti_typeinfo *type)
{
    enum { BEFORE_OFFSETS = 3 };
    if (!type || !can_afford(matching->survey, type->base_count / STEPS_A_BYTE))
        return;
    for (uint32_t i = 0; i < type->base_count; i++) {
        const zti_base *base = &type->bases[i];
        const size_t vbase =
            index_among(&matching->vbases, as_virtual_base(matching->survey, base));
        const uint64_t slot =
            -(uint64_t)base->offset / matching->survey->group.width - BEFORE_OFFSETS;
        if (base->is_virtual && vbase < matching->vbases.count && slot < MOST_OFFSETS)
            place_vbase(matching, vbase, (size_t)slot);
    }
}

static int64_t offset_at_slot(const struct matching *matching, size_t slot)
{
    const int64_t width = matching->survey->group.width;
    return offset_in(matching->survey, matching->table, -((int64_t)slot + 3) * width);
}

static bool try_slot(struct matching *matching, size_t vbase, size_t slot)
{
    const uint64_t value =
        (uint64_t)matching->vbases.items[vbase]->offset - (uint64_t)matching->table->offset;
    if (slot >= MOST_OFFSETS || matching->is_vbase[slot] ||
        (uint64_t)offset_at_slot(matching, slot) != value)
        return false;
    place_vbase(matching, vbase, slot);
    return true;
}

/*
 * The rest are known by their values, which a vcall offset may share. Each follows the base before
 * it, unless one of the two came with a primary base.
 */
static void place_by_value(struct matching *matching, size_t vbase)
{
    size_t next = 0;
    for (size_t i = 0; i < vbase; i++)
        next = matching->ends[i] > next ? matching->ends[i] : next;
    if ((vbase && try_slot(matching, vbase, matching->ends[vbase - 1])) ||
        try_slot(matching, vbase, next))
        return;
    const size_t most = matching->reach + matching->vbases.count;
    for (size_t slot = 0; slot < most && can_afford(matching->survey, slot % STEPS_A_BYTE == 0);
         slot++)
        if (try_slot(matching, vbase, slot))
            return;
    matching->vbases.is_whole = false;
}

static void mark_offsets(const struct matching *matching, zti_entry *entries)
{
    const struct table *table = matching->table;
    for (size_t slot = 0; slot < table->point - 2 - table->first && slot < MOST_OFFSETS; slot++)
        entries[table->point - 3 - slot].flags |= matching->is_vbase[slot]    ? ZTI_ENTRY_VBASE
                                                  : matching->vbases.is_whole ? ZTI_ENTRY_VCALL
                                                                              : 0;
}

struct vbase_offsets find_vbase_offsets(struct survey *survey, const struct table *table,
                                        zti_entry *entries)
{
    if (!table->owner)
        return (struct vbase_offsets){};
    if (!entries && virtual_bases_of(survey, table->owner->type) == BASES_NOT_VIRTUAL)
        return (struct vbase_offsets){.is_whole = true};
    struct matching matching = {survey, table, vbases_of(survey, table->owner->type)};
    const struct group *group = &survey->group;
    for (size_t i = 0; matching.vbases.count && i < group->subobjects.count; i++)
        if (group->subobjects.items[i].has_offset &&
            group->subobjects.items[i].offset == table->offset)
            place_direct_vbases(&matching, group->subobjects.items[i].type);
    for (size_t i = 0; i < matching.vbases.count; i++)
        if (!matching.ends[i] && matching.vbases.items[i]->has_offset)
            place_by_value(&matching, i);
    if (entries)
        mark_offsets(&matching, entries);
    return (struct vbase_offsets){matching.vbases.count, matching.reach, matching.vbases.is_whole};
}
