#include "jobs/diff/tables.h"

static struct entries take_role(const zti_vtable *vtable, size_t *at, zti_role role)
{
    struct entries run = {zti_vtable_entry(vtable, *at)};
    for (; *at < vtable->entry_count && run.items[run.count].role == role; ++*at)
        run.count++;
    return run;
}

bool next_table(const zti_vtable *vtable, size_t *at, struct table *table)
{
    table->offsets = take_role(vtable, at, ZTI_ROLE_OFFSET);
    const struct entries top = take_role(vtable, at, ZTI_ROLE_OFFSET_TO_TOP);
    const struct entries rtti = take_role(vtable, at, ZTI_ROLE_RTTI);
    if (!top.count || !rtti.count)
        return false;
    table->place = (int64_t)(0 - (uint64_t)top.items->value);
    table->rtti = rtti.items;
    table->width = (int64_t)rtti.items->offset - top.items->offset;
    table->slots = take_role(vtable, at, ZTI_ROLE_FUNCTION);
    const zti_entry *next = zti_vtable_entry(vtable, *at);
    table->is_open = !next && has_open_end(vtable);
    table->has_unsure_zeros = next && (next->flags & ZTI_ENTRY_UNSURE);
    while (table->slots.count &&
           (table->slots.items[table->slots.count - 1].flags & ZTI_ENTRY_UNSURE)) {
        table->slots.count--;
        table->has_unsure_zeros = true;
    }
    return true;
}

const char *describe_unnamed(const zti_entry *slot)
{
    return is_pure(slot)                     ? "a pure function"
           : slot->flags & ZTI_ENTRY_DELETED ? "a deleted function"
           : is_null(slot)                   ? "a null entry"
                                             : "a function without a name";
}

bool has_pure(struct entries entries)
{
    for (size_t i = 0; i < entries.count; i++)
        if (is_pure(&entries.items[i]))
            return true;
    return false;
}

bool is_abstract(const zti_vtable *vtable)
{
    return has_pure((struct entries){zti_vtable_entry(vtable, 0), vtable->entry_count});
}
