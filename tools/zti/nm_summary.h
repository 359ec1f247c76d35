/* What RTTI, or the vtables, cost a binary. */
#ifndef ZTI_TOOL_NM_SUMMARY_H
#define ZTI_TOOL_NM_SUMMARY_H

#include <zti/zti.h>

struct total {
    uint64_t count, unnamed, object_bytes;
    uint64_t name_bytes;          /* of type_info */
    uint64_t functions, pointers; /* of vtables */
};

struct summary {
    bool of_vtables;
    struct total kinds[ZTI_KIND_VMI_CLASS + 1];
};

/* A type_info, or the head of a vtable. */
void summary_add(struct summary *summary, const zti_typeinfo *record);
void print_summary(const struct summary *summary, bool as_json);

#endif
