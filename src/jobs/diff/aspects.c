/* An aspect is compared as text. Where a symbol has several copies, its value is the set of theirs.
 */
#include "jobs/diff/aspects.h"

#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"
#include "jobs/diff/reach.h"
#include "jobs/verify/check.h"

#include <inttypes.h>

struct description {
    struct comparison *comparison;
    struct buffer *out;
    bool for_people; /* demangle, which is only worth it once a change is known */
};

typedef void describer(const struct description *description, const struct copy *copy);

static void add_type(const struct description *description, const char *symbol)
{
    struct arena *scratch = &description->comparison->scratch;
    buffer_add_text(description->out,
                    description->for_people ? spell_type(scratch, nullptr, symbol) : symbol);
}

static bool knows_oddities(const struct description *description)
{
    return both_record(description->comparison, RECORDS_ODDITIES);
}

static void describe_version(const struct description *description, const struct copy *copy)
{
    buffer_add_text(description->out, copy->version ? copy->version : "no version");
    if (both_record(description->comparison, RECORDS_DEFAULTS) && (copy->traits & ZTI_OLD_VERSION))
        buffer_add_text(description->out, " (not the default)");
}

static void describe_bases(const struct description *description, const struct copy *copy)
{
    struct buffer *out = description->out;
    buffer_add_text(out, copy->record->base_count ? "" : "none");
    for (uint32_t i = 0; i < copy->record->base_count; i++) {
        const zti_base *base = &copy->record->bases[i];
        buffer_add_text(out, i ? ", " : "");
        buffer_add_text(out, base->is_virtual ? "virtual " : "");
        buffer_add_text(out, base->is_public ? "" : "non-public ");
        add_type(description, base->symbol);
        if (base->offset)
            buffer_format(out, " at %" PRId64, base->offset);
    }
}

static void describe_kind(const struct description *description, const struct copy *copy)
{
    buffer_add_text(description->out,
                    (copy->traits & ZTI_ODD_VPTR) && knows_oddities(description)
                        ? describe_ref(&description->comparison->scratch, copy->record->vptr)
                        : zti_kind_name(copy->record->kind));
}

/* A baseline names no target, and does not say whether a sanitizer padded its objects. */
static void describe_size(const struct description *description, const struct copy *copy)
{
    const struct comparison *comparison = description->comparison;
    const zti_typeinfo *record = copy->record;
    const zti_target *target = &copy->module->target;
    for (int side = OLD; !module_has_contents(copy->module) && side <= NEW; side++)
        if ((target = file_target(comparison->files[side])))
            break;
    uint64_t usual = 0;
    if (target) {
        const struct layout layout = layout_of(target);
        usual = layout_size(&layout, record->kind, record->base_count);
    }
    const bool may_be_padded = target && (copy->module->padded || comparison->has_baseline);
    if (record->size == usual || (record->size > usual && may_be_padded) ||
        record->kind == ZTI_KIND_UNKNOWN)
        buffer_add_text(description->out, "as the ABI says");
    else
        buffer_format(description->out, "%" PRIu64 " bytes", record->size);
}

static void describe_name(const struct description *description, const struct copy *copy)
{
    const char *name = copy->record->name;
    buffer_add_text(description->out, name                          ? name + (name[0] == '*')
                                      : knows_oddities(description) ? "no string"
                                                                    : name_in(copy->symbol));
}

static void describe_flags(const struct description *description, const struct copy *copy)
{
    const zti_typeinfo *record = copy->record;
    if (record->flags && (knows_oddities(description) || record->pointee.symbol ||
                          record->kind == ZTI_KIND_VMI_CLASS))
        buffer_format(description->out, "%" PRIu32, record->flags);
    else
        buffer_add_text(description->out, "0");
}

static void describe_pointee(const struct description *description, const struct copy *copy)
{
    zti_ref pointee = copy->record->pointee;
    pointee.offset = knows_oddities(description) ? pointee.offset : 0;
    if (pointee.symbol && !pointee.offset)
        add_type(description, pointee.symbol);
    else
        buffer_add_text(description->out, describe_ref(&description->comparison->scratch, pointee));
    if (copy->record->member_of) {
        buffer_add_text(description->out, " in ");
        add_type(description, copy->record->member_of);
    }
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *value_of(const struct description *description, const struct copy *copies,
                            describer *describe)
{
    struct buffer *text = description->out;
    struct arena *scratch = &description->comparison->scratch;
    string_vec values = {};
    for (const struct copy *copy = copies; copy; copy = copy->next) {
        text->count = 0;
        describe(description, copy);
        if (copies->next && !text->failed)
            text->failed = !VEC_PUSH(&values, arena_copy(scratch, text->items));
    }
    VEC_SORT(&values, compare_strings);
    text->count = values.count ? 0 : text->count;
    for (size_t i = 0; i < values.count; i++)
        if (i == 0 || !equal(values.items[i], values.items[i - 1]))
            buffer_add_item(text, "; ", values.items[i]);
    free(values.items);
    scratch->failed |= text->failed;
    return text->failed ? "" : text->items;
}

/* If the aspect changed, fills in both values, which last until the next call. */
static bool differs(struct comparison *comparison, const struct pair *pair, describer *describe,
                    zti_change *change)
{
    for (int for_people = false; for_people <= true; for_people++) {
        change->before =
            value_of(&(struct description){comparison, &comparison->texts[OLD], for_people},
                     pair->sides[OLD], describe);
        change->after =
            value_of(&(struct description){comparison, &comparison->texts[NEW], for_people},
                     pair->sides[NEW], describe);
        if (!for_people && equal(change->before, change->after))
            return false;
    }
    return true;
}

/* A program asks for the version that it was linked with, and takes any if that was none. */
static bool loses_version(const struct pair *pair)
{
    enum { MOST_VERSIONS = 64 };
    size_t tried = 0;
    for (const struct copy *old = pair->sides[OLD]; old; old = old->next) {
        const struct copy *new = pair->sides[NEW];
        while (old->version && new && !same(old->version, new->version))
            new = new->next;
        if (!new || ++tried > MOST_VERSIONS)
            return true;
    }
    return false;
}

/* Thousands of symbols may share a version, so its words are kept once. */
static size_t keep_words(struct comparison *comparison, const char **words)
{
    size_t number = names_find(&comparison->numbered, *words);
    if (number == NOT_FOUND)
        number = number_for(comparison, arena_copy(comparison->arena, *words));
    *words = number == NOT_FOUND ? "" : comparison->numbered.list.items[number];
    return number;
}

static bool has_one_copy_each(const struct pair *pair)
{
    return !pair->sides[OLD]->next && !pair->sides[NEW]->next;
}

void compare_linkage(struct comparison *comparison, struct pair *pair)
{
    const uint32_t traits = pair->sides[OLD]->traits ^ pair->sides[NEW]->traits;
    if (has_one_copy_each(pair) && !(traits & (ZTI_EXPORTED | ZTI_OLD_VERSION)) &&
        same(pair->sides[OLD]->version, pair->sides[NEW]->version))
        return;
    zti_change change = {"changed", .field = "export"};
    struct cause cause = {CAUSE_VERSION};
    if (both_record(comparison, RECORDS_CONTENTS) && (traits & ZTI_EXPORTED)) {
        change.before = is_public(pair) ? "exported" : "hidden";
        change.after = is_public(pair) ? "hidden" : "exported";
        change.breaking = is_needed(comparison, pair);
        cause = (struct cause){
            CAUSE_EXPORT,
            {number_for(comparison, type_of_pair(comparison, pair)), is_public(pair)}};
    } else if (both_record(comparison, RECORDS_VERSIONS) &&
               differs(comparison, pair, describe_version, &change)) {
        change.change = "moved";
        change.field = "version";
        change.breaking = is_public(pair) && loses_version(pair);
        cause.numbers[OLD] = keep_words(comparison, &change.before);
        cause.numbers[NEW] = keep_words(comparison, &change.after);
    } else {
        return;
    }
    add_change(comparison, pair, change, cause, any_copy(pair)->record ? 0 : 1);
}

/* True if the field changed. */
static bool compare_field(struct comparison *comparison, struct pair *pair, const char *field,
                          describer *describe)
{
    zti_change change = {"changed", .field = field};
    if (!differs(comparison, pair, describe, &change))
        return false;
    change.breaking = is_public(pair);
    change.before = arena_copy(comparison->arena, change.before);
    change.after = arena_copy(comparison->arena, change.after);
    add_change(comparison, pair, change, (struct cause){CAUSE_ITS_OWN}, 0);
    return true;
}

/* Most type_info are classes that did not change, and need no words to show it. */
static bool are_one_class(const zti_typeinfo *a, const zti_typeinfo *b)
{
    return a->kind == b->kind && (a->kind == ZTI_KIND_CLASS || a->kind == ZTI_KIND_SI_CLASS) &&
           !((a->traits | b->traits) & ZTI_ODD_VPTR) && a->size == b->size &&
           same(a->name, b->name) && a->base_count == b->base_count && a->base_count <= 1 &&
           (!a->base_count || equal(a->bases[0].symbol, b->bases[0].symbol));
}

void compare_fields(struct comparison *comparison, struct pair *pair)
{
    if (has_one_copy_each(pair) &&
        are_one_class(pair->sides[OLD]->record, pair->sides[NEW]->record))
        return;
    compare_field(comparison, pair, "name", describe_name);
    /* Other bases bring another kind and other flags with them. */
    if (compare_field(comparison, pair, "bases", describe_bases))
        return;
    if (!compare_field(comparison, pair, "vptr", describe_kind))
        compare_field(comparison, pair, "size", describe_size);
    compare_field(comparison, pair, "flags", describe_flags);
    compare_field(comparison, pair, "pointee", describe_pointee);
}
