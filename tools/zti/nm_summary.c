/* What RTTI costs a binary. */
#include "json.h"
#include "nm.h"

#include <inttypes.h>
#include <string.h>

void summary_add(struct summary *summary, const zti_typeinfo *record)
{
    if (!is_defined_here(record))
        return;
    struct total *total = &summary->kinds[record->kind];
    total->count++;
    total->unnamed += (record->traits & ZTI_UNNAMED) != 0;
    total->object_bytes += record->size;
    total->name_bytes +=
        record->name && !(record->traits & ZTI_NAME_IMPORTED) ? strlen(record->name) + 1 : 0;
}

static void print_total(const char *kind, struct total total, bool as_json)
{
    const uint64_t bytes = total.object_bytes + total.name_bytes;
    if (!as_json) {
        printf("%-15s%9" PRIu64 "%11" PRIu64 "%14" PRIu64 "%12" PRIu64 "%12" PRIu64 "\n", kind,
               total.count, total.unnamed, total.object_bytes, total.name_bytes, bytes);
        return;
    }
    json_object *record = record_new();
    put_text(record, "kind", kind);
    put_number(record, "count", total.count);
    put_number(record, "without_symbol", total.unnamed);
    put_number(record, "object_bytes", total.object_bytes);
    put_number(record, "name_bytes", total.name_bytes);
    put_number(record, "bytes", bytes);
    list_add(record);
}

void print_summary(const struct summary *summary, bool as_json)
{
    if (!as_json)
        printf("%-15s%9s%11s%14s%12s%12s\n", "KIND", "COUNT", "NO-SYMBOL", "OBJECT-BYTES",
               "NAME-BYTES", "BYTES");
    struct total all = {0};
    for (zti_kind kind = ZTI_KIND_UNKNOWN; zti_kind_name(kind); kind++) {
        const struct total total = summary->kinds[kind];
        if (total.count)
            print_total(zti_kind_name(kind), total, as_json);
        all = (struct total){all.count + total.count, all.unnamed + total.unnamed,
                             all.object_bytes + total.object_bytes,
                             all.name_bytes + total.name_bytes};
    }
    print_total("total", all, as_json);
}
