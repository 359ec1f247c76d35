/* Which entries are shown. */
#include "nm.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static unsigned kinds_named(const char *name)
{
    unsigned kinds = 0;
    for (zti_kind kind = ZTI_KIND_UNKNOWN; zti_kind_name(kind); kind++)
        if (strcmp(name, zti_kind_name(kind)) == 0 ||
            (is_class(kind) && strcmp(name, "class") == 0))
            kinds |= 1U << kind;
    return kinds;
}

bool filter_init(struct filter *filter, const struct arguments *arguments)
{
    *filter = (struct filter){arguments, given(arguments, OPT_KIND) ? 0 : ~0U};
    for (const char *rest = value_of(arguments, OPT_KIND); rest; rest = strchr(rest, ',')) {
        char name[32];
        rest += strspn(rest, ", ");
        snprintf(name, sizeof name, "%.*s", (int)strcspn(rest, ", "), rest);
        if (!kinds_named(name))
            return !usage_error(
                arguments,
                "unknown kind '%s'; the kinds are fundamental, pointer, member-pointer, "
                "array, function, enum, class, si-class, vmi-class and unknown",
                shown(name));
        filter->kinds |= kinds_named(name);
    }
    return true;
}

static bool text_matches(const char *pattern, const char *text)
{
    return strstr(text, pattern) || fnmatch(pattern, text, 0) == 0;
}

static bool name_matches(zti_strings patterns, const char *symbol)
{
    char *type = demangled(symbol, ZTI_DEMANGLE_TYPE);
    bool found = false;
    for (size_t i = 0; !found && i < patterns.count; i++)
        found = text_matches(patterns.items[i], type) || text_matches(patterns.items[i], symbol);
    free(type);
    return found;
}

bool filter_accepts(const struct filter *filter, const zti_typeinfo *record)
{
    const struct arguments *arguments = filter->arguments;
    const unsigned required = (given(arguments, OPT_DYNAMIC) ? ZTI_DYNAMIC : 0U) |
                              (given(arguments, OPT_EXTERN) ? ZTI_GLOBAL : 0U) |
                              (given(arguments, OPT_DEFINED) ? ZTI_DEFINED : 0U);
    return (record->traits & required) == required &&
           !(given(arguments, OPT_UNDEFINED) && (record->traits & ZTI_DEFINED)) &&
           (filter->kinds >> record->kind & 1) &&
           (!given(arguments, OPT_MATCH) ||
            name_matches(arguments->values[OPT_MATCH], record->symbol));
}
