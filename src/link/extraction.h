/* Which archive members a link takes. What the others leave undefined does no harm. */
#ifndef ZTI_LINK_EXTRACTION_H
#define ZTI_LINK_EXTRACTION_H

#include "link/link_map.h"

/* A link's files as its line has them, where one may come twice. */
struct link_order {
    cached_vec files;
    struct file_place {
        size_t first_module;
        size_t last_turn; /* counted from 1; 0 for a file that is not on the line */
    } *places;            /* by the file's number */
};

bool link_order_read(struct link_order *order, const struct link_map *map, zti_error *error);
void link_order_free(struct link_order *order);

/* Whether a linker that reads its line once is done with `provider` before it is with `user`. */
bool comes_before(const struct link_order *order, const struct loaded_module *provider,
                  const struct loaded_module *user);

/*
 * Sets `left_out`, for a linker to which order is nothing. With no object to start from, every
 * member counts as taken.
 */
bool mark_left_out(struct link_map *map, const struct link_order *order, zti_error *error);

/* Sets `left_out` by the linker's own word: "archive(member)", or the path of a thin member. */
bool mark_members_not_taken(struct link_map *map, zti_strings taken, zti_error *error);

/*
 * What GNU ld would not keep, as a flag for each module: members, and under --as-needed libraries,
 * that nothing before them wanted. NULL on failure.
 */
const bool *find_passed_over(struct link_map *map, const struct link_order *order,
                             zti_error *error);

static inline bool is_archive_member(const struct loaded_module *loaded)
{
    return loaded->role == ROLE_INPUT && module_of(loaded)->info.member;
}

/* Whether the inputs are the start of a link, and not only libraries for a later one. */
bool has_own_objects(const struct link_map *map);

#endif
