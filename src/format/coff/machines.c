#include "format/coff/machines.h"

static const struct coff_machine machines[] = {
    {0x8664, X86_64, 0x01, "", 16},
    {0x014c, I386, 0x06, "_", 4},
    {0xaa64, AARCH64, 0x0e, "", 1},
};

const struct coff_machine *coff_machine_by_number(unsigned number)
{
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (machines[i].number == number)
            return &machines[i];
    return nullptr;
}

const char *coff_other_machine(unsigned number)
{
    static const struct {
        uint16_t number;
        const char *name;
    } others[] = {
        {0x01c0, "32-bit Arm"}, {0x01c2, "32-bit Arm"}, {0x01c4, "32-bit Arm"},
        {0xa641, "Arm64EC"},    {0xa64e, "Arm64X"},     {0x0200, "Itanium"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].number == number)
            return others[i].name;
    return nullptr;
}

const struct coff_machine *coff_machine_of(const zti_target *target)
{
    const struct coff_machine *machine = machines;
    while (machine->processor != target->row->processor)
        machine++;
    return machine;
}

void coff_target_of(const struct coff_machine *machine, zti_target *target)
{
    const struct target_row *row = target_rows;
    while (row->format != FORMAT_COFF || row->processor != machine->processor)
        row++;
    target_from_row(target, row, MINGW);
}
