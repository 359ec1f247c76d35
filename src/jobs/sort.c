/* nm's two orders. */
#include "base/sort.h"
#include "base/arena.h"

#include <zti/file.h>

bool zti_sort(const zti_typeinfo **records, size_t count, bool by_address, zti_error *error)
{
    struct arena scratch = {};
    struct keyed *items = arena_array(&scratch, count, sizeof *items);
    const char **names = arena_array(&scratch, count, sizeof *names);
    const zti_typeinfo **unsorted =
        arena_duplicate(&scratch, records, count, sizeof(zti_typeinfo *));
    const bool ok = arena_ok(&scratch, error);
    for (size_t i = 0; ok && i < count; i++) {
        const bool has_address = by_address && (records[i]->traits & ZTI_DEFINED);
        items[i] = (struct keyed){has_address ? records[i]->address + 1 : 0, i};
        names[i] = records[i]->symbol;
    }
    if (ok)
        sort_names(names, items, count);
    for (size_t i = 0; ok && i < count; i++)
        records[i] = unsorted[items[i].index];
    arena_free(&scratch);
    return ok;
}
