/* What each module of a process runs on, and how it compares types. link/link_map.h loads them. */
#ifndef ZTI_JOBS_AUDIT_IDENTITY_PROCESS_H
#define ZTI_JOBS_AUDIT_IDENTITY_PROCESS_H

#include "jobs/report.h"
#include "link/runtimes.h"

/* Where typeid == is inlined from. */
enum headers { HEADERS_UNKNOWN, HEADERS_LIBSTDCXX, HEADERS_LIBCXX };

/* Names that are gathered when they are first asked for. */
struct lazy_names {
    struct names names;
    bool is_ready;
};

struct member {
    const struct loaded_module *runtime; /* NULL if it is not among the files */
    const struct runtime_family *family; /* NULL if the module has no C++ runtime */
    size_t side; /* only modules on the same side can hope to share a type */
    enum headers headers;
    bool knows_calls, casts, catches; /* for null_slot.c: what it asks of the runtime */
    struct lazy_names incidental_types, plain_functions; /* for usage.h */
};

/* A module's copy of a type, and what its comparisons come down to. */
struct view {
    const struct occurrence *copy, *identity;
};

struct side {
    bool compares_addresses; /* some module on it does */
    struct view first;
    size_t round; /* in which `first` was set */
};

struct process {
    struct link_map *map;
    struct report *report;
    struct member *members;  /* by module number */
    bool compares_addresses; /* some module does */
    struct side *sides;
    size_t round;
    zti_error *error;
    bool has_failed; /* and `error` is set; checks run on, and it is tested at the end */
};

bool process_open(struct process *process, struct link_map *map, struct report *report,
                  zti_error *error);
void process_close(struct process *process);

/* Gives the first view on the same side since new_round(), which may be this one. */
struct view first_on_side(struct process *process, struct view view);

/* Visits a module's symbols for as long as `visit` returns true. */
void scan_symbols(struct process *process, const struct loaded_module *loaded,
                  bool (*visit)(void *context, const struct symbol *symbol), void *context);

/* Fields are decoded from the start only if something compares addresses. */
void need_contents(struct process *process, const struct loaded_module *loaded);
void need_record(struct process *process, const struct occurrence *type_info);

/* False, and the process has failed, if memory ran out. */
bool remember(struct process *process, struct names *names, const char *name);

static inline void new_round(struct process *process)
{
    process->round++;
}

static inline struct member *member_of(const struct process *process,
                                       const struct loaded_module *loaded)
{
    return &process->members[loaded->number];
}

static inline bool is_runtime_library(const struct loaded_module *loaded)
{
    return is_runtime_name(module_soname(module_of(loaded)));
}

/* In catch and dynamic_cast. */
static inline bool runtime_compares_addresses(const struct member *member)
{
    return member->family && member->family->compares_addresses;
}

#endif
