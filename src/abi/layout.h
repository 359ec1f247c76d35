/*
 * What a type_info is made of (Itanium C++ ABI 2.9.4 and 2.9.5):
 *
 *     every kind          vptr, name
 *     pointer             ..., unsigned flags, pointee
 *     pointer to member   ..., unsigned flags, pointee, class
 *     si class            ..., base
 *     vmi class           ..., unsigned flags, unsigned count, { base, long offset_flags }[count]
 */
#ifndef ZTI_ABI_LAYOUT_H
#define ZTI_ABI_LAYOUT_H

#include "abi/target.h"
#include "base/arena.h"

#define INFO_PREFIX "_ZTI"
#define NAME_PREFIX "_ZTS"
#define VTABLE_PREFIX "_ZTV"
#define ABI_NAMESPACE "N10__cxxabiv1"

/* libstdc++ derives this from __si_class_type_info, for std::__ios_failure. */
#define IOS_FAILURE_CLASS "St19__iosfail_type_info"

#define PROXY_SUFFIX ".rtti_proxy" /* relative vtables reach a type_info through such a slot */

enum { PREFIX_LENGTH = 4, KIND_COUNT = ZTI_KIND_VMI_CLASS + 1 };

enum pointer_flags { POINTEE_CONST = 1, POINTEE_INCOMPLETE = 8, CLASS_INCOMPLETE = 16 };
enum base_flags { BASE_VIRTUAL = 1, BASE_PUBLIC = 2, BASE_OFFSET_SHIFT = 8 };

/* In bytes: three sizes, then offsets. */
struct layout {
    unsigned word, int_size, offset_flags_size;
    unsigned name, flags, pointee, member_of;
    unsigned single_base, base_count, bases;
    unsigned base_offset_flags, base_size; /* within, and of, one entry of `bases` */
};

struct layout layout_of(const zti_target *target);
uint64_t layout_size(const struct layout *layout, zti_kind kind, uint32_t base_count);

/* The symbol of the vtable that a type_info of this kind points into. */
const char *kind_vtable(zti_kind kind);
zti_kind kind_of_vtable(const char *symbol);

/* What a mangled name alone says. It cannot tell a class from an enum. */
zti_kind kind_of_name(const char *name);

static inline const char *name_in(const char *symbol)
{
    return symbol + PREFIX_LENGTH;
}

/* Whether a symbol that begins with _ZTI only names a slot that points at the type_info. */
bool is_slot_symbol(struct span symbol);

/* Whether the symbol is of a class in std, or in one of the runtimes' own namespaces. */
bool is_standard_class(const char *symbol);

/* Whether even the oldest runtime defines the symbol, so that its absence means there is none. */
bool in_every_runtime(const char *symbol);

/* The record that the ABI prescribes for X, X* or X const*. */
zti_typeinfo fundamental_record(struct arena *arena, const zti_target *target, const char *code,
                                enum form form);

#endif
