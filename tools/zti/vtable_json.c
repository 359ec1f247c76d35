#include "vtable_json.h"

#include "arguments.h"
#include "record_json.h"
#include "records.h"
#include "vtable_names.h"

#include <stdlib.h>

struct flag_key {
    uint32_t flag;
    const char *key;
};

static const struct flag_key vtable_flags[] = {
    {ZTI_VTABLE_RELATIVE, "relative"},
    {ZTI_VTABLE_OPEN_START, "open_start"},
    {ZTI_VTABLE_OPEN_END, "open_end"},
};

static const struct flag_key entry_flags[] = {
    {ZTI_ENTRY_PURE, "pure"},     {ZTI_ENTRY_DELETED, "deleted"}, {ZTI_ENTRY_THUNK, "thunk"},
    {ZTI_ENTRY_FOLDED, "folded"}, {ZTI_ENTRY_VBASE, "vbase"},     {ZTI_ENTRY_VCALL, "vcall"},
    {ZTI_ENTRY_UNSURE, "unsure"}, {ZTI_ENTRY_WEAK, "weak"},       {ZTI_ENTRY_SOLE, "sole"},
};

static void put_flags(json_object *object, uint32_t flags, const struct flag_key *keys,
                      size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (flags & keys[i].flag)
            put_flag(object, keys[i].key, true);
}

static void put_entry(json_object *object, const zti_entry *entry, bool portable)
{
    put_number(object, "offset", entry->offset);
    put_text(object, "role", zti_role_name(entry->role));
    if (entry->role == ZTI_ROLE_OFFSET || entry->role == ZTI_ROLE_OFFSET_TO_TOP)
        put_signed(object, "value", entry->value);
    put_optional(object, "symbol", entry->symbol);
    if (entry->role == ZTI_ROLE_VPTR && entry->symbol)
        put_signed(object, "addend", entry->value);
    if ((entry->flags & ZTI_ENTRY_HAS_ADDRESS) && !portable)
        put_number(object, "address", entry->address);
    else if ((entry->flags & ZTI_ENTRY_HAS_ADDRESS) && !entry->symbol)
        put_flag(object, "unnamed", true);
    put_flags(object, entry->flags, entry_flags, COUNT_OF(entry_flags));
}

void print_vtable_json(const zti_module *module, const zti_vtable *vtable, bool portable)
{
    json_object *object = record_new();
    char *type = spell_vtable(vtable, true);
    put_text(object, "symbol", vtable->head.symbol);
    put_text(object, "type", type);
    free(type);
    put_text(object, "kind", zti_vtable_kind_name(vtable->kind));
    put_linkage(object, &vtable->head);
    put_optional(object, "arch", module->arch);
    if (!portable) {
        put_text(object, "file", module->path);
        put_optional(object, "member", module->member);
    }
    if (has_place(module, &vtable->head) && !portable)
        put_number(object, "address", vtable->head.address);
    if (has_place(module, &vtable->head))
        put_number(object, "size", vtable->head.size);
    put_flags(object, vtable->flags, vtable_flags, COUNT_OF(vtable_flags));
    json_object *entries = put_array(object, "entries");
    for (size_t i = 0; i < vtable->entry_count; i++)
        put_entry(append_record(entries), zti_vtable_entry(vtable, i), portable);
    list_add(object);
}
