/* The type_info that the standard library makes for its own ends, and that nothing compares. */
#include "abi/layout.h"
#include "abi/name_traits.h"
#include "abi/spell.h"
#include "base/str.h"
#include "jobs/audit/identity/usage.h"

struct survey {
    struct process *process;
    const struct loaded_module *loaded;
    struct names wrapped;  /* spellings of callables and deleters */
    struct names in_any;   /* spellings of what is put in a std::any */
    struct names made;     /* symbols of the wrapped types, and of their parts */
    struct names compared; /* symbols of the parts of all other types */
};

static const char *spelling_of(const struct survey *survey, const char *name)
{
    return spell_type(&survey->process->map->arena, nullptr, name);
}

static void note_argument(struct survey *survey, struct names *names, const char *name,
                          size_t position)
{
    struct span arguments = span_from(span_find(span_of(spelling_of(survey, name)), "<"), 1);
    struct span argument;
    arguments.size -= arguments.size && arguments.data[arguments.size - 1] == '>';
    for (size_t i = 0; i <= position; i++)
        if (!next_list_item(&arguments, &argument))
            return;
    argument = trim(argument);
    remember(survey->process, names,
             arena_copy_n(&survey->process->map->arena, argument.data, argument.size));
}

/* libc++ takes the typeid of a std::function's callable, and of a shared_ptr's deleter. */
static void note_wrapped_type(struct survey *survey, const zti_typeinfo *record)
{
    if (strstr(record->symbol, "10__function6__funcI"))
        note_argument(survey, &survey->wrapped, record->symbol, 0);
    else if (strstr(record->symbol, "20__shared_ptr_pointerI"))
        note_argument(survey, &survey->wrapped, record->symbol, 1);
}

/* std::any has a function for each type that it holds: __any_imp::_SmallHandler<T>::__handle. */
static bool note_any_handler(void *context, const struct symbol *symbol)
{
    struct survey *survey = context;
    const char *name = symbol->name;
    const char *end = starts_with(name, "_ZNSt") && strstr(name, "9__any_imp13_")
                          ? strstr(name, "E8__handle")
                          : nullptr;
    if (end) {
        const char *handler = name + strlen("_Z");
        note_argument(survey, &survey->in_any,
                      arena_format(&survey->process->map->arena, INFO_PREFIX "%.*sEE",
                                   (int)(end - handler), handler),
                      0);
    }
    return !survey->process->has_failed;
}

/*
 * These have a type_info because they have a vtable, or the library throws them. A few reserved
 * names have none, and are values that may be in a std::any.
 */
static bool is_library_machinery(const struct survey *survey, const zti_typeinfo *record)
{
    const struct name_origin origin = origin_of_name(name_in(record->symbol));
    if (!origin.is_standard || record->kind == ZTI_KIND_POINTER)
        return false;
    const char *spelling = spelling_of(survey, record->symbol);
    const char *template =
        arena_copy_n(&survey->process->map->arena, spelling, strcspn(spelling, "<"));
    if (origin.is_reserved)
        return !matches_any("*iter *iterator *::__thread_id *::__bind *::__bind_r *::__mem_fn",
                            template);
    return matches_any(
        "*stream *buf *_ios *codecvt* *ctype* *collate* *punct* *_get *_put *_byname "
        "*messages* *_base *::facet *bad_function_call",
        template);
}

static bool is_among(const struct survey *survey, const struct names *spellings, const char *symbol)
{
    return spellings->list.count && names_has(spellings, spelling_of(survey, symbol));
}

/* Its vtable gives a class away to typeid and dynamic_cast, and a std::any to any_cast. */
static bool has_other_use(const struct survey *survey, const char *symbol)
{
    const struct copies *vtables = copies_named(survey->process->map, 'V', name_in(symbol));
    return (!origin_of_name(name_in(symbol)).is_standard && copy_in(vtables, survey->loaded)) ||
           is_among(survey, &survey->in_any, symbol);
}

/* A type_info brings along those of its bases, its pointee and the class that it points into. */
static size_t count_parts(const zti_typeinfo *record)
{
    return record->base_count + 2;
}

static const char *part_of(const zti_typeinfo *record, size_t i)
{
    const char *part = i < record->base_count    ? record->bases[i].symbol
                       : i == record->base_count ? record->pointee.symbol
                                                 : record->member_of;
    return part && starts_with(part, INFO_PREFIX) ? part : nullptr;
}

/* The library's own classes may derive from a user's, as the one of throw_with_nested does. */
static void note_machinery(struct survey *survey, const zti_typeinfo *record,
                           struct names *incidental)
{
    remember(survey->process, incidental, record->symbol);
    for (size_t i = 0; i < count_parts(record); i++) {
        const char *part = part_of(record, i);
        if (part && origin_of_name(name_in(part)).is_standard && strchr(name_in(part), 'I'))
            remember(survey->process, incidental, part);
    }
}

static void note_parts(struct survey *survey, const zti_typeinfo *record, struct names *names)
{
    for (size_t i = 0; i < count_parts(record); i++) {
        const char *part = part_of(record, i);
        if (part && !has_other_use(survey, part))
            remember(survey->process, names, part);
    }
}

/* The list grows while it is walked, and so takes in the parts of parts. */
static void add_parts_of_parts(struct survey *survey, struct names *names)
{
    for (size_t i = 0; i < names->list.count; i++) {
        const struct occurrence *copy =
            copy_in(copies_of(survey->process->map, names->list.items[i]), survey->loaded);
        if (copy)
            note_parts(survey, copy->record, names);
    }
}

static void note_wrapped_types_and_parts(struct survey *survey, struct names *incidental)
{
    const record_vec *records = &module_of(survey->loaded)->records;
    scan_symbols(survey->process, survey->loaded, note_any_handler, survey);
    for (size_t i = 0; i < records->count; i++) {
        const char *symbol = records->items[i].symbol;
        if (is_own(&records->items[i]) && is_among(survey, &survey->wrapped, symbol) &&
            !has_other_use(survey, symbol))
            remember(survey->process, &survey->made, symbol);
    }
    add_parts_of_parts(survey, &survey->made);
    for (size_t i = 0; i < records->count; i++) {
        const char *symbol = records->items[i].symbol;
        if (!names_has(&survey->made, symbol) && !names_has(incidental, symbol))
            note_parts(survey, &records->items[i], &survey->compared);
    }
    add_parts_of_parts(survey, &survey->compared);
    for (size_t i = 0; i < survey->made.list.count; i++)
        if (!names_has(&survey->compared, survey->made.list.items[i]))
            remember(survey->process, incidental, survey->made.list.items[i]);
}

static void gather_incidental_types(struct process *process, const struct loaded_module *loaded,
                                    struct names *incidental)
{
    const record_vec *records = &module_of(loaded)->records;
    struct survey survey = {process, loaded};
    for (size_t i = 0; i < records->count; i++) {
        note_wrapped_type(&survey, &records->items[i]);
        if (is_own(&records->items[i]) && is_library_machinery(&survey, &records->items[i]))
            note_machinery(&survey, &records->items[i], incidental);
    }
    if (survey.wrapped.list.count)
        note_wrapped_types_and_parts(&survey, incidental);
    names_free(&survey.wrapped);
    names_free(&survey.in_any);
    names_free(&survey.made);
    names_free(&survey.compared);
}

bool is_incidental(struct process *process, const struct occurrence *copy)
{
    struct lazy_names *types = &member_of(process, copy->loaded)->incidental_types;
    if (!types->is_ready) {
        need_contents(process, copy->loaded);
        gather_incidental_types(process, copy->loaded, &types->names);
    }
    types->is_ready = true;
    return names_has(&types->names, copy->record->symbol);
}
