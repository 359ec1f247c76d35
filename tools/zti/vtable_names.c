#include "vtable_names.h"

#include "terminal.h"

#include <stdlib.h>
#include <string.h>

/* Two names put together may not demangle as one, since each numbers its own substitutions. */
static char *spell_from_parts(const zti_vtable *vtable)
{
    char *base = demangled(vtable->typeinfo->symbol, ZTI_DEMANGLE_TYPE);
    char *whole = demangled(vtable->complete, ZTI_DEMANGLE_TYPE);
    const size_t size = sizeof "construction vtable for -in-" + strlen(base) + strlen(whole);
    char *text = allocate(size, 1);
    snprintf(text, size, "construction vtable for %s-in-%s", base, whole);
    free(base);
    free(whole);
    return text;
}

char *spell_vtable(const zti_vtable *vtable, bool type_only)
{
    char *text = vtable->complete && vtable->typeinfo ? spell_from_parts(vtable)
                                                      : demangled(vtable->head.symbol, 0);
    const char *type = type_only && text[0] != '_' ? strstr(text, " for ") : nullptr;
    if (type)
        memmove(text, type + strlen(" for "), strlen(type) - strlen(" for ") + 1);
    return text;
}
