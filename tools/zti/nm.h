/* The parts of `zti nm`: selecting entries, and the ways of showing them. */
#ifndef ZTI_TOOL_NM_H
#define ZTI_TOOL_NM_H

#include "records.h"
#include "terminal.h"

enum { KIND_COUNT = ZTI_KIND_VMI_CLASS + 1 };

struct filter {
    const struct arguments *arguments;
    unsigned kinds; /* a bit for each that is wanted */
};

/* False after a complaint. */
bool filter_init(struct filter *filter, const struct arguments *arguments);
bool filter_accepts(const struct filter *filter, const zti_typeinfo *record);

/* One entry, as a line and perhaps its decoding. */
void print_entry(const struct arguments *arguments, const zti_module *module,
                 const zti_typeinfo *record);

struct summary {
    struct total {
        uint64_t count, unnamed, object_bytes, name_bytes;
    } kinds[KIND_COUNT];
};

void summary_add(struct summary *summary, const zti_typeinfo *record);
void print_summary(const struct summary *summary, bool as_json);

enum exit_status print_hierarchy(const struct filter *filter, zti_file *const *files, size_t count);

#endif
