#include "abi/name_traits.h"

#include "abi/layout.h"
#include "abi/name_scan.h"
#include "base/str.h"

/* Most names lack even the letters that the traits are written with, and need no parsing. */
static bool may_have_traits(const char *name)
{
    for (const char *c = name; (c = strpbrk(c, "$.LUZ")); c++)
        if (*c == 'L'   ? is_digit(c[1]) || c[1] == '_'
            : *c == 'U' ? c[1] == 'l'
            : *c == 'Z' ? c[1] == '4'
                        : c[1] == '_')
            return true;
    return false;
}

uint32_t traits_of_name(const char *name)
{
    static const char unnamed_namespace[] = "N12_GLOBAL__N_1";
    const bool is_plainly_private = starts_with(name, unnamed_namespace);
    if (!may_have_traits(is_plainly_private ? name + strlen(unnamed_namespace) : name))
        return is_plainly_private ? ZTI_PRIVATE : 0;
    struct name_facts facts;
    scan_name(name, &facts);
    /* This identifier is reserved, so it tells even after some extension that is not known. */
    if (facts.status != NAME_OK && strstr(name, "12_GLOBAL__N_"))
        return facts.traits | ZTI_PRIVATE;
    return facts.traits;
}

uint32_t traits_of_type(const zti_typeinfo *record)
{
    const uint32_t traits = traits_of_name(name_in(record->symbol));
    /* GCC also knows the classes of functions that are not inline, and marks their strings. */
    if (record->name && record->name[0] == '*')
        return traits | ZTI_PRIVATE;
    return record->traits & ZTI_EXPORTED ? traits & ~(uint32_t)ZTI_PRIVATE : traits;
}

static bool is_reserved(struct span word)
{
    return word.size > 1 && word.data[0] == '_' &&
           (word.data[1] == '_' || (word.data[1] >= 'A' && word.data[1] <= 'Z'));
}

/* These only version the names in them. */
static bool is_inline_namespace(struct span word)
{
    return (span_starts(word, "__") && word.size > 2 && is_digit(word.data[2])) ||
           span_starts(word, "__ndk") || span_starts(word, "__cxx1") || span_is(word, "__fs") ||
           span_is(word, "_V2") || span_is(word, "__Cr") || span_is(word, "__debug");
}

struct name_origin origin_of_name(const char *name)
{
    const char *pointee = name + strspn(name, "PKVr");
    struct name_facts facts;
    scan_name(pointee, &facts);
    const char *first = pointee + (pointee[0] == 'N');
    const bool in_runtime = starts_with(first, "9__gnu_cxx") || starts_with(first, "10__cxxabiv1");
    struct name_origin origin = {facts.has_local, first[0] == 'S' || in_runtime};
    for (size_t i = in_runtime; origin.is_standard && i < facts.scope_count; i++)
        origin.is_reserved |= is_reserved(facts.scopes[i]) && !is_inline_namespace(facts.scopes[i]);
    return origin;
}
