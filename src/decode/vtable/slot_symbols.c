#include "decode/vtable/slot_symbols.h"

#include <zti/vtable.h>

uint8_t flags_of_slot(struct span symbol)
{
    if (span_starts(symbol, "_ZTh") || span_starts(symbol, "_ZTv") || span_starts(symbol, "_ZTc"))
        return ZTI_ENTRY_THUNK;
    return span_is(symbol, "__cxa_pure_virtual")      ? ZTI_ENTRY_PURE
           : span_is(symbol, "__cxa_deleted_virtual") ? ZTI_ENTRY_DELETED
                                                      : 0;
}

static bool is_label(struct span symbol)
{
    return !symbol.size || symbol.data[0] == '.' || symbol.data[0] == '$' ||
           span_starts(symbol, "ltmp") || span_ends(symbol, ".localalias") ||
           span_ends(symbol, "$local") || span_ends(symbol, "$plt") || span_ends(symbol, "$pltgot");
}

enum fitness fitness_of(struct span symbol)
{
    if (is_label(symbol))
        return LABEL;
    if (!span_starts(symbol, "_ZN") && !span_starts(symbol, "_ZZ") && !flags_of_slot(symbol))
        return NO_MEMBER;
    return MEMBER;
}

enum fitness fitness_of_alias(const char *symbol)
{
    const enum fitness fitness = fitness_of(span_of(symbol));
    return fitness == MEMBER && strstr(symbol, "D2") && kind_of_destructor(symbol) == '2'
               ? BASE_DESTRUCTOR
               : fitness;
}
