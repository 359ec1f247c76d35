/* Whether a type is private to one source file. */
#ifndef ZTI_ABI_NAME_TRAITS_H
#define ZTI_ABI_NAME_TRAITS_H

#include <zti/file.h>

/* ZTI_PRIVATE and ZTI_LAMBDA, for a bare type or a whole symbol. */
uint32_t traits_of_name(const char *name);

/* The same for a type_info, whose name string and export have a say. */
uint32_t traits_of_type(const zti_typeinfo *record);

#endif
