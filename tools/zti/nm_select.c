#include "nm_select.h"

#include "records.h"
#include "terminal.h"
#include "vtable_names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static unsigned kinds_named(const char *name, bool of_vtables)
{
    unsigned kinds = 0;
    for (unsigned kind = 0; kind_name(kind, of_vtables); kind++)
        if (strcmp(name, kind_name(kind, of_vtables)) == 0 ||
            (is_class((zti_kind)kind) && strcmp(name, "class") == 0))
            kinds |= 1U << kind;
    return kinds;
}

bool filter_init(struct filter *filter, const struct arguments *arguments)
{
    const bool of_vtables = given(arguments, OPT_VTABLES);
    *filter = (struct filter){arguments, of_vtables, given(arguments, OPT_KIND) ? 0 : ~0U};
    for (const char *rest = value_of(arguments, OPT_KIND); rest; rest = strchr(rest, ',')) {
        char name[32];
        rest += strspn(rest, ", ");
        snprintf(name, sizeof name, "%.*s", (int)strcspn(rest, ", "), rest);
        if (!kinds_named(name, of_vtables))
            return !usage_error(arguments, "unknown kind '%s'; the kinds are %s", shown(name),
                                of_vtables
                                    ? "vtable, construction-vtable and vtt"
                                    : "fundamental, pointer, member-pointer, array, function, "
                                      "enum, class, si-class, vmi-class and unknown");
        filter->kinds |= kinds_named(name, of_vtables);
    }
    return true;
}

static bool text_matches(const char *pattern, const char *text)
{
    return strstr(text, pattern) || fnmatch(pattern, text, 0) == 0;
}

static bool name_matches(zti_strings patterns, const char *symbol, const char *type)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (text_matches(patterns.items[i], type) || text_matches(patterns.items[i], symbol))
            return true;
    return false;
}

bool filter_excludes(const struct filter *filter, const char *symbol, const char *type)
{
    return name_matches(filter->arguments->values[OPT_EXCLUDE], symbol, type);
}

static bool accepts_name(const struct filter *filter, const zti_typeinfo *record)
{
    const zti_strings wanted = filter->arguments->values[OPT_MATCH];
    if (!wanted.count && !given(filter->arguments, OPT_EXCLUDE))
        return true;
    char *type = filter->of_vtables ? spell_vtable(vtable_of(record), true)
                                    : demangled(record->symbol, ZTI_DEMANGLE_TYPE);
    const bool accepts = (!wanted.count || name_matches(wanted, record->symbol, type)) &&
                         !filter_excludes(filter, record->symbol, type);
    free(type);
    return accepts;
}

bool filter_accepts(const struct filter *filter, const zti_typeinfo *record)
{
    const struct arguments *arguments = filter->arguments;
    const unsigned required = (given(arguments, OPT_DYNAMIC) ? ZTI_DYNAMIC : 0U) |
                              (given(arguments, OPT_EXTERN) ? ZTI_GLOBAL : 0U) |
                              (given(arguments, OPT_DEFINED) ? ZTI_DEFINED : 0U);
    return (record->traits & required) == required &&
           !(given(arguments, OPT_UNDEFINED) && (record->traits & ZTI_DEFINED)) &&
           (filter->kinds >> kind_of(record, filter->of_vtables) & 1) &&
           accepts_name(filter, record);
}
