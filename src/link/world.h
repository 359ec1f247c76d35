/*
 * A world is one link or one process: its modules in the order a linker or the loader meets them.
 * `fix` and `audit` ask it who needs a type_info, who provides it, and which copy wins.
 */
#ifndef ZTI_LINK_WORLD_H
#define ZTI_LINK_WORLD_H

#include "link/loader.h"
#include "link/shelf.h"

enum role { ROLE_INPUT, ROLE_PLUGIN, ROLE_DEPENDENCY, ROLE_RUNTIME };
enum { GLOBAL_SCOPE = 0 };

struct party {
    struct lineage lineage;
    struct volume *volume;
    enum role role;
    size_t scope; /* GLOBAL_SCOPE, or the number of the plug-in that first loaded it, from 1 */
    struct party **dependencies; /* one for each DT_NEEDED; NULL where it was not found */
    bool left_out;               /* an archive member that the link does not take */
};

typedef VEC(struct party *) party_vec;

struct missing_library {
    const struct party *party;
    const char *name;
};

/* A type_info in a module, defined or needed. */
struct holding {
    const zti_typeinfo *record;
    const struct party *party;
    const struct holding *next; /* definition of the same symbol, in load order */
};

struct world {
    struct shelf *shelf;
    struct arena arena;
    zti_target target;
    bool has_target;
    bool is_link;               /* not a process */
    const char *why_no_runtime; /* set if there is one, but it cannot be read */
    const struct party *program;
    party_vec parties;
    party_vec runtimes;    /* those that export the vtables, and lists that stand for one */
    struct names versions; /* that any party defines */
    VEC(party_vec) plugin_scopes;
    VEC(struct missing_library) missing;
    struct loader loader;
    struct names library_names;
    party_vec libraries; /* by number in library_names */

    struct names symbols;
    VEC(struct holding *) definitions; /* by number in symbols */
};

struct world_options {
    struct volume *root;      /* the program or library to make a process of, or NULL */
    bool alone;               /* the other inputs join only if it needs them */
    const zti_target *target; /* if the user named one */
    bool mending;
};

bool world_build(struct world *world, struct shelf *shelf, struct world_options options,
                 zti_error *error);
void world_free(struct world *world);

/* Whether the inputs are all linked already. */
bool shelf_holds_only_linked(const struct shelf *shelf);

/* The first runtime that `user` can bind to; with NULL, that the inputs can. NULL if none. */
const struct party *world_runtime(const struct world *world, const struct party *user);

/* False for libraries on their own, which some program may yet complete. */
static inline bool world_is_closed(const struct world *world)
{
    return world->is_link || world->program;
}

static inline const struct module *module_of(const struct party *party)
{
    return party->lineage.module;
}

#endif
