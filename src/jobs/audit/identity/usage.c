#include "jobs/audit/identity/usage.h"

#include "abi/layout.h"
#include "abi/name_traits.h"
#include "abi/spell.h"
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

bool is_shareable(struct process *process, const struct occurrence *copy)
{
    const zti_typeinfo *record = copy->record;
    return module_is_linked(module_of(copy->loaded)) &&
           !(record->traits & (ZTI_OLD_VERSION | ZTI_INCOMPLETE)) &&
           !(traits_of_type(record) & ZTI_PRIVATE) && !is_in_plain_function(process, copy);
}

static const char *spelling_of(struct process *process, const zti_typeinfo *record)
{
    return spell_type(&process->map->arena, NULL, record->symbol);
}

/* libc++ takes the typeid of a std::function's callable, and of a shared_ptr's deleter. */
static void note_wrapped_type(struct process *process, const zti_typeinfo *record,
                              struct names *wrapped)
{
    const bool is_function = strstr(record->symbol, "10__function6__funcI");
    if (!is_function && !strstr(record->symbol, "20__shared_ptr_pointerI"))
        return;
    const struct span spelling = span_of(spelling_of(process, record));
    struct span arguments = span_from(span_find(spelling, "<"), 1);
    struct span argument;
    if (next_list_item(&arguments, &argument) &&
        (is_function || next_list_item(&arguments, &argument)))
        remember(process, wrapped,
                 arena_copy_n(&process->map->arena, argument.data, argument.size));
}

/* These have a type_info because they have a vtable, or the library throws them. An iterator has
 * none, and may be in a std::any. */
static bool is_library_machinery(struct process *process, const zti_typeinfo *record)
{
    const struct name_origin origin = origin_of_name(name_in(record->symbol));
    if (!origin.is_standard || record->kind == ZTI_KIND_POINTER)
        return false;
    const char *spelling = spelling_of(process, record);
    const char *template = arena_copy_n(&process->map->arena, spelling, strcspn(spelling, "<"));
    if (origin.is_reserved)
        return !matches_any("*iter *iterator", template);
    return matches_any(
        "*stream *buf *_ios *codecvt* *ctype* *collate* *punct* *_get *_put *_byname "
        "*messages* *_base *bad_function_call",
        template);
}

/* A type_info brings along those of its bases and its pointee. Only the library's own are harmless.
 */
static void note_parts(struct process *process, const zti_typeinfo *record,
                       struct names *incidental)
{
    if (record->pointee.symbol && starts_with(record->pointee.symbol, INFO_PREFIX) &&
        kind_of_name(name_in(record->pointee.symbol)) == ZTI_KIND_FUNCTION)
        remember(process, incidental, record->pointee.symbol);
    for (size_t i = 0; i < record->base_count; i++) {
        const char *base = record->bases[i].symbol;
        if (base && starts_with(base, INFO_PREFIX) && origin_of_name(name_in(base)).is_standard &&
            strchr(name_in(base), 'I'))
            remember(process, incidental, base);
    }
}

static void gather_incidental_types(struct process *process, const struct module *module,
                                    struct names *incidental)
{
    const record_vec *records = &module->records;
    struct names wrapped = {0};
    for (size_t i = 0; i < records->count; i++)
        note_wrapped_type(process, &records->items[i], &wrapped);
    for (size_t i = 0; i < records->count; i++) {
        const zti_typeinfo *record = &records->items[i];
        if (is_own(record) &&
            (is_library_machinery(process, record) ||
             (wrapped.list.count && names_has(&wrapped, spelling_of(process, record))))) {
            remember(process, incidental, record->symbol);
            note_parts(process, record, incidental);
        }
    }
    names_free(&wrapped);
}

bool is_incidental(struct process *process, const struct occurrence *copy)
{
    struct lazy_names *types = &member_of(process, copy->loaded)->incidental_types;
    if (!types->is_ready) {
        need_contents(process, copy->loaded);
        gather_incidental_types(process, module_of(copy->loaded), &types->names);
    }
    types->is_ready = true;
    return names_has(&types->names, copy->record->symbol);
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
