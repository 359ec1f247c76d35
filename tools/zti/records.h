/* Small questions about records, for every way of showing them. */
#ifndef ZTI_TOOL_RECORDS_H
#define ZTI_TOOL_RECORDS_H

#include <zti/zti.h>

static inline bool is_defined_here(const zti_typeinfo *record)
{
    return (record->traits & (ZTI_DEFINED | ZTI_COPIED)) == ZTI_DEFINED;
}

static inline bool has_place(const zti_module *module, const zti_typeinfo *record)
{
    return (record->traits & (ZTI_DEFINED | ZTI_FORWARDED)) == ZTI_DEFINED && module->triple;
}

static inline bool is_class(zti_kind kind)
{
    return kind >= ZTI_KIND_CLASS;
}

/* For the head of a vtable, which is its first member. */
static inline const zti_vtable *vtable_of(const zti_typeinfo *head)
{
    return (const zti_vtable *)head;
}

/* A zti_kind, or for the head of a vtable, a zti_vtable_kind. */
static inline unsigned kind_of(const zti_typeinfo *record, bool of_vtables)
{
    return of_vtables ? (unsigned)vtable_of(record)->kind : (unsigned)record->kind;
}

static inline const char *kind_name(unsigned kind, bool of_vtables)
{
    return of_vtables ? zti_vtable_kind_name((zti_vtable_kind)kind) : zti_kind_name((zti_kind)kind);
}

#endif
