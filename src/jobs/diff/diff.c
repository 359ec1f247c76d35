/*
 * Two files are compared symbol by symbol, one aspect at a time. A symbol may have several copies
 * (versions, or namesakes in anonymous namespaces), so an aspect's value is the set of its copies'.
 */
#include "abi/layout.h"
#include "abi/spell.h"
#include "base/names.h"
#include "base/str.h"
#include "input/file.h"
#include "jobs/verify/check.h"

#include <inttypes.h>

struct entry {
    const zti_typeinfo *record;
    const struct module *module;
    const struct entry *next; /* of the same symbol, on the same side */
};

struct pair {
    const struct entry *sides[2];
};

struct comparison {
    zti_changes view; /* first, so that the public pointer converts back */
    struct arena arena;
    VEC(zti_change) changes;
    /* Only while comparing. */
    struct arena scratch;
    struct names symbols;
    VEC(struct pair) pairs; /* by number in symbols */
    struct buffer texts[2];
    bool has_versions, marks_defaults;
    bool for_people; /* demangle, which is only worth it once a change is known */
};

typedef void describer(struct comparison *comparison, const struct entry *entry,
                       struct buffer *out);

static void add_type(struct comparison *comparison, const char *symbol, struct buffer *out)
{
    buffer_add_text(out, comparison->for_people ? spell_type(&comparison->scratch, NULL, symbol)
                                                : symbol);
}

static void describe_version(struct comparison *comparison, const struct entry *entry,
                             struct buffer *out)
{
    const zti_typeinfo *record = entry->record;
    buffer_add_text(out, record->version ? record->version : "no version");
    if (comparison->marks_defaults && (record->traits & ZTI_OLD_VERSION))
        buffer_add_text(out, " (not the default)");
}

static void describe_export(struct comparison *comparison, const struct entry *entry,
                            struct buffer *out)
{
    (void)comparison;
    buffer_add_text(out, entry->record->traits & ZTI_EXPORTED ? "exported" : "hidden");
}

static void describe_bases(struct comparison *comparison, const struct entry *entry,
                           struct buffer *out)
{
    const zti_typeinfo *record = entry->record;
    buffer_add_text(out, record->base_count ? "" : "none");
    for (const zti_base *base = record->bases; base && base < record->bases + record->base_count;
         base++) {
        buffer_add_text(out, base == record->bases ? "" : ", ");
        buffer_add_text(out, base->is_virtual ? "virtual " : "");
        buffer_add_text(out, base->is_public ? "" : "non-public ");
        add_type(comparison, base->symbol, out);
        if (base->offset)
            buffer_format(out, " at %" PRId64, base->offset);
    }
}

static void describe_kind(struct comparison *comparison, const struct entry *entry,
                          struct buffer *out)
{
    const zti_ref vptr = entry->record->vptr;
    const bool is_usual = vptr.symbol && kind_of_vtable(vptr.symbol) != ZTI_KIND_UNKNOWN &&
                          vptr.offset == target_vptr_offset(&entry->module->target);
    buffer_add_text(out, is_usual ? zti_kind_name(entry->record->kind)
                                  : describe_ref(&comparison->scratch, vptr));
}

static void describe_size(struct comparison *comparison, const struct entry *entry,
                          struct buffer *out)
{
    (void)comparison;
    const zti_typeinfo *record = entry->record;
    const struct layout layout = layout_of(&entry->module->target);
    const uint64_t usual = layout_size(&layout, record->kind, record->base_count);
    if (record->size == usual || (record->size > usual && entry->module->padded) ||
        record->kind == ZTI_KIND_UNKNOWN)
        buffer_add_text(out, "as the ABI says");
    else
        buffer_format(out, "%" PRIu64 " bytes", record->size);
}

static void describe_name(struct comparison *comparison, const struct entry *entry,
                          struct buffer *out)
{
    (void)comparison;
    const char *name = entry->record->name;
    buffer_add_text(out, name ? name + (name[0] == '*') : "no string");
}

static void describe_flags(struct comparison *comparison, const struct entry *entry,
                           struct buffer *out)
{
    (void)comparison;
    if (entry->record->flags)
        buffer_format(out, "%" PRIu32, entry->record->flags);
    else
        buffer_add_text(out, "0");
}

static void describe_pointee(struct comparison *comparison, const struct entry *entry,
                             struct buffer *out)
{
    const zti_typeinfo *record = entry->record;
    if (record->pointee.symbol && !record->pointee.offset)
        add_type(comparison, record->pointee.symbol, out);
    else
        buffer_add_text(out, describe_ref(&comparison->scratch, record->pointee));
    if (record->member_of) {
        buffer_add_text(out, " in ");
        add_type(comparison, record->member_of, out);
    }
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *value_of(struct comparison *comparison, const struct pair *pair, int side,
                            describer *describe)
{
    struct buffer *text = &comparison->texts[side];
    string_vec values = {0};
    for (const struct entry *entry = pair->sides[side]; entry; entry = entry->next) {
        text->count = 0;
        describe(comparison, entry, text);
        if (pair->sides[side]->next && !text->failed)
            text->failed = !VEC_PUSH(&values, arena_copy(&comparison->scratch, text->items));
    }
    VEC_SORT(&values, compare_strings);
    text->count = values.count ? 0 : text->count;
    for (size_t i = 0; i < values.count; i++)
        if (i == 0 || !equal(values.items[i], values.items[i - 1]))
            buffer_add_item(text, "; ", values.items[i]);
    free(values.items);
    comparison->arena.failed |= text->failed;
    return text->failed ? "" : text->items;
}

static void add_change(struct comparison *comparison, zti_change change)
{
    change.symbol = arena_copy(&comparison->arena, change.symbol);
    comparison->arena.failed |= !VEC_PUSH(&comparison->changes, change);
}

/* True if the aspect changed. */
static bool compare_aspect(struct comparison *comparison, const struct pair *pair,
                           const char *field, describer *describe)
{
    comparison->for_people = false;
    if (equal(value_of(comparison, pair, 0, describe), value_of(comparison, pair, 1, describe)))
        return false;
    comparison->for_people = true;
    add_change(
        comparison,
        (zti_change){describe == describe_version ? "moved" : "changed",
                     pair->sides[0]->record->symbol, field,
                     arena_copy(&comparison->arena, value_of(comparison, pair, 0, describe)),
                     arena_copy(&comparison->arena, value_of(comparison, pair, 1, describe))});
    return true;
}

static void compare_pair(struct comparison *comparison, const struct pair *pair)
{
    if (!pair->sides[0] || !pair->sides[1]) {
        const struct entry *only = pair->sides[0] ? pair->sides[0] : pair->sides[1];
        /* A list may be of the dynamic symbols alone, which leave out most of a program's. */
        if (comparison->view.names_only && module_is_linked(only->module) &&
            !(only->record->traits & ZTI_DYNAMIC))
            return;
        add_change(comparison,
                   (zti_change){pair->sides[0] ? "removed" : "added", only->record->symbol});
        return;
    }
    const bool has_contents = !comparison->view.names_only;
    if (!(has_contents && compare_aspect(comparison, pair, "export", describe_export)) &&
        comparison->has_versions)
        compare_aspect(comparison, pair, "version", describe_version);
    if (!has_contents)
        return;
    compare_aspect(comparison, pair, "name", describe_name);
    /* Other bases bring another kind and other flags with them. */
    if (compare_aspect(comparison, pair, "bases", describe_bases))
        return;
    if (!compare_aspect(comparison, pair, "vptr", describe_kind))
        compare_aspect(comparison, pair, "size", describe_size);
    compare_aspect(comparison, pair, "flags", describe_flags);
    compare_aspect(comparison, pair, "pointee", describe_pointee);
}

static bool counts(const struct comparison *comparison, const zti_typeinfo *record)
{
    /* A list has only what nm shows as global, copy relocations included. */
    if (comparison->view.names_only)
        return (record->traits & (ZTI_DEFINED | ZTI_GLOBAL)) == (ZTI_DEFINED | ZTI_GLOBAL);
    return is_own(record) && !(record->traits & ZTI_INCOMPLETE);
}

static bool collect(struct comparison *comparison, const struct module *module, int side)
{
    struct entry *entries =
        arena_array(&comparison->scratch, module->records.count, sizeof *entries);
    for (size_t i = 0; entries && i < module->records.count; i++) {
        const zti_typeinfo *record = &module->records.items[i];
        if (!counts(comparison, record))
            continue;
        const size_t number = names_add(&comparison->symbols, record->symbol);
        if (number == NOT_FOUND ||
            (number == comparison->pairs.count && !VEC_PUSH(&comparison->pairs, (struct pair){0})))
            return false;
        const struct entry **first = &comparison->pairs.items[number].sides[side];
        /* Of the definitions in an archive, a linker takes the first. */
        if (*first && (*first)->module != module &&
            (record->traits & (*first)->record->traits & ZTI_GLOBAL))
            continue;
        entries[i] = (struct entry){record, module, *first};
        *first = &entries[i];
    }
    return entries != NULL;
}

static void note_what_is_recorded(struct comparison *comparison, const zti_file *file)
{
    for (size_t i = 0; i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        const bool is_library = module->info.kind == ZTI_MODULE_LIBRARY;
        comparison->view.names_only |= !module_has_contents(module);
        comparison->has_versions &= is_library || module->list.has_versions;
        comparison->marks_defaults &= is_library || module->list.marks_defaults;
    }
}

static int compare_changes(const void *left, const void *right)
{
    const zti_change *a = left;
    const zti_change *b = right;
    const int order = strcmp(a->symbol, b->symbol);
    return order || !a->field || !b->field ? order : strcmp(a->field, b->field);
}

zti_changes *zti_diff(const zti_file *before, const zti_file *after, zti_error *error)
{
    const zti_file *const files[] = {before, after};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i]->options.depth != DEPTH_CONTENTS) {
            (void)bad_argument(error, "%s: read with ZTI_READ_SHALLOW, so it cannot be compared",
                               files[i]->path);
            return NULL;
        }
    }
    struct comparison *comparison = calloc(1, sizeof *comparison);
    if (!comparison) {
        (void)no_memory(error);
        return NULL;
    }
    comparison->has_versions = comparison->marks_defaults = true;
    note_what_is_recorded(comparison, before);
    note_what_is_recorded(comparison, after);
    bool ok = true;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; ok && i < files[side]->modules.count; i++)
            ok = collect(comparison, &files[side]->modules.items[i], side);
    for (size_t i = 0; ok && i < comparison->pairs.count; i++)
        compare_pair(comparison, &comparison->pairs.items[i]);
    ok = ok && !comparison->scratch.failed && !comparison->arena.failed;
    VEC_SORT(&comparison->changes, compare_changes);
    comparison->view.items = comparison->changes.items;
    comparison->view.count = comparison->changes.count;
    arena_free(&comparison->scratch);
    names_free(&comparison->symbols);
    free(comparison->pairs.items);
    free(comparison->texts[0].items);
    free(comparison->texts[1].items);
    if (ok)
        return &comparison->view;
    zti_changes_free(&comparison->view);
    (void)no_memory(error);
    return NULL;
}

void zti_changes_free(zti_changes *changes)
{
    struct comparison *comparison = (struct comparison *)changes;
    if (!comparison)
        return;
    free(comparison->changes.items);
    arena_free(&comparison->arena);
    free(comparison);
}
