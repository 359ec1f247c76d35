/* From a pointer to the name of a type. */
#ifndef ZTI_DECODE_TYPE_NAME_H
#define ZTI_DECODE_TYPE_NAME_H

#include "decode/decoder.h"

enum { LONGEST_TYPE_NAME = 1 << 20 };

/* What a name pointer leads to; empty, with NULL data, if that is no string. */
struct span name_behind(const struct decoder *decoder, const struct pointer *pointer);

/* The name string of the type_info at `place`, without GCC's `*`. */
struct span name_of_object(const struct decoder *decoder, uint64_t place);

/* The symbol that the pointer is bound by; empty if there is none. */
struct span bound_name(const struct decoder *decoder, const struct pointer *pointer);

#endif
