/* Which entries `zti nm` shows. */
#ifndef ZTI_TOOL_NM_SELECT_H
#define ZTI_TOOL_NM_SELECT_H

#include "arguments.h"

struct filter {
    const struct arguments *arguments;
    bool of_vtables; /* the records are the heads of vtables */
    unsigned kinds;  /* a bit for each that is wanted */
};

/* False after a complaint. */
bool filter_init(struct filter *filter, const struct arguments *arguments);
bool filter_accepts(const struct filter *filter, const zti_typeinfo *record);

/* Whether --exclude rules out the type with this symbol and this spelling. */
bool filter_excludes(const struct filter *filter, const char *symbol, const char *type);

#endif
