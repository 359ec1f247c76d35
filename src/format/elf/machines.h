/* What ELF says of each processor, and the way between an ELF header and a target. */
#ifndef ZTI_FORMAT_ELF_MACHINES_H
#define ZTI_FORMAT_ELF_MACHINES_H

#include "abi/target.h"

enum { OSABI_AMDHSA = 64 };

/* Relocation types by role. 0 is R_*_NONE everywhere, so it stands for "has none". */
struct relocation_roles {
    const char *absolute_name;
    uint16_t absolute;      /* symbol + addend; the one that zti writes */
    uint16_t also_absolute; /* its unaligned, dynamic or signed twin, or the one for functions */
    uint16_t got;           /* GLOB_DAT, which some linkers use for any word */
    uint16_t relative, also_relative;
    uint16_t copy;
    uint16_t call;         /* JUMP_SLOT */
    uint16_t distances[3]; /* of 32 bits, as relative vtables have them */
};

/* Where an assembler puts the addend of a RELA entry. */
enum addend_home { ADDEND_IN_ENTRY, ADDEND_IN_WORD, ADDEND_IN_BOTH };

/* A processor at one pointer width. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the rows read best
struct machine {
    enum processor processor;
    uint8_t pointer_size;
    uint16_t number; /* e_machine */
    bool rela;
    struct relocation_roles relocations;
    unsigned systems; /* if the row is only for some */
    enum addend_home addend_home;
    bool word_adds_to_rela; /* the word in place counts, even beside an r_addend */
    bool relative_in_place; /* only the word in place counts, for relative relocations */
    uint8_t osabi;
    uint32_t abi_flag; /* the e_flags bit that tells this ABI from another of its class */
    uint32_t property, property_bits; /* the GNU property that marks hardened code */
    struct span attributes;           /* build attributes that a linker insists on */
};

/* What the header of an ELF file says of its target. */
struct elf_identity {
    uint16_t machine;
    uint8_t elf_class; /* in bits */
    bool big_endian;
    uint32_t flags;
    bool hard_float; /* on ARM */
};

/* Every ELF row of the target table has one. */
const struct machine *machine_of(const struct target_row *row);

bool target_from_elf(zti_target *target, struct elf_identity identity, enum system system);

/* What the header of an object for `target` holds. */
struct elf_identity identity_of_target(const zti_target *target);
uint8_t osabi_of_target(const zti_target *target);

/* The code objects of version 4 on number their ABI from 2. */
enum { CODE_OBJECT_PAST_ABI_VERSION = 2 };

#endif
