/* What the type_info of a class and its bases say about the tables of its group. */
#ifndef ZTI_DECODE_VTABLE_SUBOBJECTS_H
#define ZTI_DECODE_VTABLE_SUBOBJECTS_H

#include "decode/vtable/survey.h"

/* Whether the class has a virtual base, however remote. It may be NULL, or another module's. */
enum virtual_bases virtual_bases_of(struct survey *survey, const zti_typeinfo *type);

/* Lists the subobjects of the group in hand, and gives each table its owner. */
bool find_subobjects(struct survey *survey, bool with_bases);

/* The offsets that a table must have, one for each virtual base of its owner. */
struct vbase_offsets {
    size_t count;  /* of virtual bases */
    size_t reach;  /* how many words before the offset-to-top they go, at least */
    bool is_whole; /* no base is unknown */
};

/* With `entries`, the group's, also marks the table's offsets as vbase or vcall, where that shows.
 */
struct vbase_offsets find_vbase_offsets(struct survey *survey, const struct table *table,
                                        zti_entry *entries);

#endif
