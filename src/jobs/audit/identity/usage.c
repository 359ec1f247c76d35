#include "jobs/audit/identity/usage.h"

#include "abi/layout.h"
#include "abi/name_traits.h"
#include "base/str.h"

struct gathering {
    struct process *process;
    struct names *names;
};

static bool note_plain_function(void *context, const struct symbol *symbol)
{
    const struct gathering *gathering = context;
    const uint32_t traits = symbol->traits & (ZTI_DEFINED | ZTI_GLOBAL | ZTI_WEAK | ZTI_RESTRICTED);
    return traits != (ZTI_DEFINED | ZTI_GLOBAL) ||
           remember(gathering->process, gathering->names, symbol->name);
}

/*
 * Z, a function, E and a class. If the function's symbol is not weak, it is not inline, and each
 * module that has one of that name has its own.
 */
static bool is_in_plain_function(struct process *process, const struct occurrence *copy)
{
    enum { LONGEST_FUNCTION = 512 };
    const char *name = name_in(copy->record->symbol);
    name += strspn(name, "PK");
    if (name[0] != 'Z' || (copy->record->traits & ZTI_EXPORTED))
        return false;
    struct lazy_names *functions = &member_of(process, copy->loaded)->plain_functions;
    if (!functions->is_ready)
        scan_symbols(process, copy->loaded, note_plain_function,
                     &(struct gathering){process, &functions->names});
    functions->is_ready = true;
    char symbol[LONGEST_FUNCTION] = "_";
    for (size_t i = 0; name[i] && i + 2 < sizeof symbol; symbol[i + 1] = name[i], i++) {
        const char *c_name = symbol + strlen("_Z") + strspn(symbol + strlen("_Z"), "0123456789");
        if (name[i] == 'E' &&
            (names_has(&functions->names, symbol) || names_has(&functions->names, c_name)))
            return true;
    }
    return false;
}

/* A pointer to an incomplete class is a type like any other. The class's type_info is not. */
static bool is_stand_in(const zti_typeinfo *record)
{
    return (record->traits & ZTI_INCOMPLETE) && !strchr("PM", name_in(record->symbol)[0]);
}

bool is_shareable(struct process *process, const struct occurrence *copy)
{
    const zti_typeinfo *record = copy->record;
    return module_is_linked(module_of(copy->loaded)) && !(record->traits & ZTI_OLD_VERSION) &&
           !is_stand_in(record) && !(traits_of_type(record) & ZTI_PRIVATE) &&
           !is_in_plain_function(process, copy);
}

bool have_same_shape(const zti_typeinfo *a, const zti_typeinfo *b)
{
    if (!a->name || !b->name)
        return true;
    bool is_same = a->kind == b->kind && a->base_count == b->base_count;
    for (size_t i = 0; is_same && i < a->base_count; i++)
        is_same = a->bases[i].offset == b->bases[i].offset &&
                  (!a->bases[i].symbol || !b->bases[i].symbol ||
                   equal(a->bases[i].symbol, b->bases[i].symbol));
    return is_same;
}
