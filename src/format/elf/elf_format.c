#include "format/elf/elf_format.h"

#include "format/elf/open.h"
#include "format/elf/pointers.h"
#include "format/elf/relocations.h"
#include "format/elf/sections.h"
#include "format/elf/symbols.h"
#include "format/elf/write_object.h"

#include <libelf.h>

/* It writes a global of libelf's, so it is called once, before any thread can exist. */
[[gnu::constructor(101)]] static void start_libelf()
{
    elf_version(EV_CURRENT);
}

static bool recognise(struct span start)
{
    return span_starts(start, ELFMAG);
}

static bool is_foreign(struct span start, const zti_target *target)
{
    const char *header = start.data;
    if (start.size < offsetof(Elf32_Ehdr, e_version))
        return false;
    const bool big_endian = header[EI_DATA] == ELFDATA2MSB;
    const uint64_t machine = load_uint(header + offsetof(Elf32_Ehdr, e_machine), 2, big_endian);
    return big_endian != target->row->big_endian ||
           (header[EI_CLASS] == ELFCLASS64) != (identity_of_target(target).elf_class == 64) ||
           (machine == EM_SPARC32PLUS ? EM_SPARC : machine) != machine_of(target->row)->number;
}

static void describe(const zti_target *target, zti_target_facts *facts)
{
    const struct machine *machine = machine_of(target->row);
    const struct elf_identity identity = identity_of_target(target);
    facts->elf_class = identity.elf_class;
    facts->elf_machine = identity.machine;
    facts->elf_osabi = osabi_of_target(target);
    facts->elf_flags = identity.flags;
    facts->relocation = machine->relocations.absolute_name;
    facts->rela = machine->rela;
    if (target->row->processor == R600)
        facts->no_object =
            "r600 programs are never linked and have no C++ runtime, so nothing could use one";
    else if (target->signed_vptrs)
        facts->no_object =
            "its vtable pointers are signed by a scheme that only the compiler knows";
}

const struct format elf_format = {
    .name = "ELF",
    .has_symbol_sizes = true,
    .fetches = true,
    .recognise = recognise,
    .is_foreign = is_foreign,
    .state_size = sizeof(struct elf_image),
    .open = elf_open,
    .close = elf_close,
    .walk_symbols = elf_walk_symbols,
    .bound_name = elf_bound_name,
    .letter_at = elf_letter_at,
    .load_pointers = elf_load_relocations,
    .pointer_at = elf_pointer_at,
    .search_pointers = elf_search_pointers,
    .section_name = elf_section_name,
    .section_at = elf_section_at,
    .load_calls = elf_load_calls,
    .distance_at = elf_distance_at,
    .addresses_from = elf_addresses_from,
    .describe = describe,
    .write = elf_write_object,
};
