#include "nm_summary.h"

#include "json.h"
#include "records.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void count_entries(struct total *total, const zti_vtable *vtable)
{
    for (size_t i = 0; i < vtable->entry_count; i++) {
        const zti_entry *entry = zti_vtable_entry(vtable, i);
        total->functions += entry->role == ZTI_ROLE_FUNCTION;
        total->pointers += !(vtable->flags & ZTI_VTABLE_RELATIVE) &&
                           (entry->symbol || (entry->flags & ZTI_ENTRY_HAS_ADDRESS));
    }
}

void summary_add(struct summary *summary, const zti_typeinfo *record)
{
    if (!is_defined_here(record))
        return;
    struct total *total = &summary->kinds[kind_of(record, summary->of_vtables)];
    total->count++;
    total->unnamed += (record->traits & ZTI_UNNAMED) != 0;
    total->object_bytes += record->size;
    total->name_bytes +=
        record->name && !(record->traits & ZTI_NAME_IMPORTED) ? strlen(record->name) + 1 : 0;
    if (summary->of_vtables)
        count_entries(total, vtable_of(record));
}

static void print_total_json(const char *kind, struct total total, bool of_vtables)
{
    json_object *record = record_new();
    put_text(record, "kind", kind);
    put_number(record, "count", total.count);
    put_number(record, "without_symbol", total.unnamed);
    put_number(record, "object_bytes", total.object_bytes);
    put_number(record, "name_bytes", total.name_bytes);
    put_number(record, "bytes", total.object_bytes + total.name_bytes);
    if (of_vtables) {
        put_number(record, "functions", total.functions);
        put_number(record, "pointers", total.pointers);
    }
    list_add(record);
}

static void print_total(const char *kind, struct total total, bool of_vtables)
{
    printf("%-*s%9" PRIu64 "%11" PRIu64 "%14" PRIu64 "%12" PRIu64 "%12" PRIu64 "\n",
           of_vtables ? 20 : 15, kind, total.count, total.unnamed,
           of_vtables ? total.functions : total.object_bytes,
           of_vtables ? total.pointers : total.name_bytes, total.object_bytes + total.name_bytes);
}

void print_summary(const struct summary *summary, bool as_json)
{
    const bool of_vtables = summary->of_vtables;
    void (*const print)(const char *, struct total, bool) =
        as_json ? print_total_json : print_total;
    if (!as_json)
        printf("%-*s%9s%11s%14s%12s%12s\n", of_vtables ? 20 : 15, "KIND", "COUNT", "NO-SYMBOL",
               of_vtables ? "FUNCTIONS" : "OBJECT-BYTES", of_vtables ? "POINTERS" : "NAME-BYTES",
               "BYTES");
    struct total all = {};
    for (unsigned kind = 0; kind_name(kind, of_vtables); kind++) {
        const struct total total = summary->kinds[kind];
        if (total.count)
            print(kind_name(kind, of_vtables), total, of_vtables);
        all = (struct total){all.count + total.count,
                             all.unnamed + total.unnamed,
                             all.object_bytes + total.object_bytes,
                             all.name_bytes + total.name_bytes,
                             all.functions + total.functions,
                             all.pointers + total.pointers};
    }
    print("total", all, of_vtables);
}
