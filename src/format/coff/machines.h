/* What differs from one processor to the next. */
#ifndef ZTI_FORMAT_COFF_MACHINES_H
#define ZTI_FORMAT_COFF_MACHINES_H

#include "abi/target.h"

struct coff_machine {
    uint16_t number;
    enum processor processor;
    uint16_t pointer_relocation; /* symbol plus the word in place */
    const char *symbol_prefix;
    unsigned section_padding; /* GNU as rounds a section's size up to this */
};

/* NULL for one that zti has no target for. */
const struct coff_machine *coff_machine_by_number(unsigned number);

/* The name of a processor that Windows runs on and zti does not read, or NULL. */
const char *coff_other_machine(unsigned number);

const struct coff_machine *coff_machine_of(const zti_target *target);
void coff_target_of(const struct coff_machine *machine, zti_target *target);

#endif
