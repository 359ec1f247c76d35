/*
 * Faults of dynamic_cast that lie in a vtable. Decoding vtables is costly, so each kind first names
 * the classes that symbols and type_info make suspect, and only their modules are decoded.
 */
#ifndef ZTI_JOBS_AUDIT_IDENTITY_SUSPECTS_H
#define ZTI_JOBS_AUDIT_IDENTITY_SUSPECTS_H

#include "abi/layout.h"
#include "abi/name_traits.h"
#include "jobs/audit/identity/process.h"

struct suspects {
    bool *modules;                        /* by number */
    string_vec without_rtti, maybe_final; /* names of classes */
};

void suspect_null_slots(struct process *process, struct suspects *suspects);
void check_null_slot(struct process *process, const char *name);

/* `unsplit` are the type_info of which several modules have a copy, to no ill effect so far. */
void suspect_final_classes(struct process *process, struct suspects *suspects,
                           const string_vec *unsplit);
void check_final_class(struct process *process, const char *name);

static inline bool is_users_class(const char *name)
{
    return !(traits_of_name(name) & ZTI_PRIVATE) && !origin_of_name(name).is_standard;
}

static inline void suspect(struct process *process, struct suspects *suspects, string_vec *list,
                           const struct copies *copies)
{
    process->map->arena.failed |= !VEC_PUSH(list, name_in(copies->symbol));
    for (size_t i = 0; i < copies->count; i++)
        suspects->modules[copies->items[i].loaded->number] = true;
}

#endif
