/* What a mangled name is made of, and how long it would be if written out. */
#ifndef ZTI_ABI_NAME_SCAN_H
#define ZTI_ABI_NAME_SCAN_H

#include "base/span.h"

#include <zti/file.h>

enum name_status { NAME_OK, NAME_MALFORMED, NAME_TOO_COSTLY };

enum { MOST_BIT_INTS = 32, MOST_SCOPES = 8 };

/* Unless the status is NAME_OK, these tell of the part that was understood. */
struct name_facts {
    enum name_status status;
    uint32_t traits; /* ZTI_PRIVATE and ZTI_LAMBDA */
    bool has_local;  /* something in it is local to a function */
    char destructor; /* the digit of D0, D1 or D2, if that is the last name in it; else 0 */
    size_t scope_count;
    struct span scopes[MOST_SCOPES]; /* of a bare class or enum: a, B and C in a::B<x>::C */
    size_t bit_int_count;
    const char *bit_ints[MOST_BIT_INTS]; /* each DB<n>_ and DU<n>_, in order */
};

/* For a bare type or a whole symbol. It takes linear time, and allocates nothing. */
void scan_name(const char *text, struct name_facts *facts);

#endif
