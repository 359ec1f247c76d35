/* What the other symbols of a link say about why a class's type_info or vtable is missing. */
#ifndef ZTI_LINK_EVIDENCE_H
#define ZTI_LINK_EVIDENCE_H

#include "link/needs.h"

enum { MOST_SUSPECTS = 4 };

enum moc_output { MOC_UNSEEN, MOC_LINKED, MOC_UNDEFINED };

/* Of one class, and so shared by the needs for its type_info, vtable and VTT. */
struct evidence {
    const char *mangled;              /* NULL if a log's spelling is all that there is */
    const struct loaded_module *home; /* defines a member out of line, so it implements the class */
    const struct loaded_module *stub; /* offers a member by name only, as an import library does */
    const struct loaded_module *last_user;
    const struct occurrence *other_name; /* a definition of it in another dialect */
    const char *suspects[MOST_SUSPECTS]; /* undefined functions, of which one may be the key */
    size_t suspect_count;
    bool has_more_suspects;
    bool lacks_vtable;
    bool lacks_constructor;
    bool is_home_a_user; /* of the vtable */
    bool has_plain_use;  /* one that -fsanitize=vptr does not account for */
    enum moc_output moc;
};

struct link_evidence {
    struct evidence **of_need;
    bool has_meta_objects; /* some class in the link is Qt's */
    bool lacks_plain_name; /* something is undefined whose name is the same in every dialect */
};

/* Its memory is the link map's. */
bool gather_evidence(struct link_map *map, const need_vec *needs, struct link_evidence *found,
                     zti_error *error);

#endif
