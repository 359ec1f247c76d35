/* Tables and names that overlap must not multiply the work, so it is paid for as it is done. */
#ifndef ZTI_BASE_BUDGET_H
#define ZTI_BASE_BUDGET_H

#include <stdint.h>

/* False, with nothing taken, if less than `cost` is left. */
static inline bool budget_take(uint64_t *budget, uint64_t cost)
{
    if (cost > *budget)
        return false;
    *budget -= cost;
    return true;
}

#endif
