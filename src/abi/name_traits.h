/* Whose a type is, by its name: one source file's, one function's or the standard library's. */
#ifndef ZTI_ABI_NAME_TRAITS_H
#define ZTI_ABI_NAME_TRAITS_H

#include <zti/file.h>

/* ZTI_PRIVATE and ZTI_LAMBDA, for a bare type or a whole symbol. */
uint32_t traits_of_name(const char *name);

/* The same for a type_info, whose name string and export have a say. */
uint32_t traits_of_type(const zti_typeinfo *record);

struct name_origin {
    bool is_local;    /* it is, or is made from, a class that is local to a function */
    bool is_standard; /* it, or what it points at, is in std or a runtime's own namespace */
    bool is_reserved; /* and it, or a scope around it, is the library's own: std::_Sp_counted_ptr */
};

/* For a bare type. */
struct name_origin origin_of_name(const char *name);

#endif
