/* The host's target, which is the default one, from zti's own ELF header. */
#include "format/elf/elf_format.h"

#include "format/elf/machines.h"

#include <float.h>
#include <link.h>

bool elf_host_target(zti_target *target, zti_error *error)
{
    /* The linker's name for our own ELF header, which says all that a table of macros would. */
    extern const ElfW(Ehdr) own_header __asm__("__ehdr_start")
        __attribute__((visibility("hidden")));
#ifdef __GLIBC__
    const enum system system = GLIBC;
#else
    const enum system system = own_header.e_ident[EI_OSABI] == ELFOSABI_FREEBSD ? FREEBSD : MUSL;
#endif
    const struct elf_identity identity = {
        .machine = own_header.e_machine,
        .elf_class = own_header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
        .big_endian = own_header.e_ident[EI_DATA] == ELFDATA2MSB,
        .flags = own_header.e_flags,
        .hard_float =
            own_header.e_machine == EM_ARM && (own_header.e_flags & EF_ARM_ABI_FLOAT_HARD),
    };
    if (!target_from_elf(target, identity, system))
        return bad_argument(error, "zti has no row for the machine it runs on; give --target");
    enum { QUAD_DIGITS = 113 };
    const bool is_quad = LDBL_MANT_DIG == QUAD_DIGITS;
    return !(is_quad && target_is_powerpc(target)) || target_set_long_double(target, "ieee", error);
}
