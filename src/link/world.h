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
    bool has_named_types;
    bool is_link;   /* not a process */
    bool log_alone; /* the runtime cannot be read, so only the linker's word counts */
    const struct party *program;
    party_vec parties;
    VEC(party_vec) plugin_scopes;
    VEC(struct missing_library) missing;
    struct loader loader;
    struct names library_names;
    party_vec libraries; /* by number in library_names */

    struct names symbols;
    VEC(struct holding *) definitions; /* by number in symbols */
};

struct world_options {
    struct volume *program;   /* to make a process of; NULL for all the inputs together */
    const zti_target *target; /* if the user named one */
    bool mending;
    bool has_named_types; /* which, like a log, can do without a runtime to read */
};

bool world_build(struct world *world, struct shelf *shelf, struct world_options options,
                 zti_error *error);
void world_free(struct world *world);

/* Whether the inputs are all linked already. */
bool shelf_holds_only_linked(const struct shelf *shelf);

/* The first party that exports the runtime's vtables, or a list that stands for one. */
const struct party *world_runtime(const struct world *world);

static inline const struct module *module_of(const struct party *party)
{
    return party->lineage.module;
}

#endif
