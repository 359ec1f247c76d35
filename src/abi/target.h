/* Targets. A zti_target is a row of target_table.c, plus what options or a file changed. */
#ifndef ZTI_ABI_TARGET_H
#define ZTI_ABI_TARGET_H

#include "abi/types.h"
#include "base/span.h"

enum system {
    GLIBC = 1 << 0,
    MUSL = 1 << 1,
    ANDROID = 1 << 2,
    FREEBSD = 1 << 3,
    OTHER_BSD = 1 << 4,
    FUCHSIA = 1 << 5,
    BARE = 1 << 6,
    AMDHSA = 1 << 7,
    DARWIN = 1 << 8,
    MINGW = 1 << 9,
    WASI = 1 << 10,
    EMSCRIPTEN = 1 << 11,
    ANY_ELF = GLIBC | MUSL | ANDROID | FREEBSD | OTHER_BSD | FUCHSIA | BARE,
};

/* Relocation types by role. 0 is R_*_NONE everywhere, so it stands for "has none". */
struct relocation_roles {
    const char *absolute_name;
    uint16_t absolute;      /* symbol + addend; the one that zti writes */
    uint16_t also_absolute; /* its unaligned, dynamic or signed twin */
    uint16_t got;           /* GLOB_DAT, which some linkers use for any word */
    uint16_t relative, also_relative;
    uint16_t copy;
};

/* Where an assembler puts the addend of a RELA entry. */
enum addend_home { ADDEND_IN_ENTRY, ADDEND_IN_WORD, ADDEND_IN_BOTH };

/* An instruction set at one pointer width. */
struct architecture {
    uint16_t machine;
    uint8_t elf_class; /* in bits */
    uint8_t pointer_size, int_size, long_size, double_size, char32_size;
    uint8_t most_alignment;
    bool rela;
    enum addend_home addend_home;
    bool word_adds_to_rela; /* the word in place counts, even beside an r_addend */
    bool relative_in_place; /* only the word in place counts, for relative relocations */
    uint32_t abi_flag;      /* the e_flags bit that tells this ABI from another of its class */
    uint32_t property, property_bits; /* the GNU property that marks hardened code */
    struct relocation_roles relocations;
    const char *float128;   /* the code of __float128, where the type exists */
    const char *bf16;       /* the code of __bf16, if not DF16b */
    struct span attributes; /* build attributes that a linker insists on */
};

struct long_double {
    const char *code;
    enum float_format format;
    uint8_t size, alignment;
};

struct target_row {
    const char *triple;
    const char *names; /* patterns for the first word of a triple */
    const struct architecture *architecture;
    unsigned systems;
    struct long_double long_double;
    /* Beyond `core` and the types that the family always has, codes between spaces. */
    const char *gcc;             /* what GCC puts in the runtime or expects from it */
    const char *clang;           /* what Clang expects from it */
    const char *other;           /* what exists and needs no runtime */
    const char *abi;             /* the ending of the triple that selects this row */
    const char *gcc_long_double; /* where GCC and Clang disagree */
    uint32_t flags;
    bool big_endian;
    uint8_t flt_eval_method;
};

extern const struct target_row target_rows[];
extern const size_t target_row_count;

enum { OSABI_AMDHSA = 64, TRIPLE_SIZE = 64, MOST_ATTRIBUTE_SECTIONS = 2 };

struct attribute_section {
    const char *name;
    uint32_t type;
    struct span bytes;
};

/* May be copied. It does not own the bytes of `attributes`. */
struct zti_target {
    char triple[TRIPLE_SIZE];
    const struct target_row *row;
    const struct architecture *architecture;
    enum system system;
    struct long_double long_double;
    const char *long_double_option; /* if it is not the row's */
    const struct target_row *host;  /* of an offload device */
    const struct gpu *gpu;
    uint16_t machine;
    uint32_t flags;
    uint32_t property_bits;
    uint8_t osabi, abi_version;
    bool relative_vtables;
    bool signed_vptrs;
    bool assumed_glibc; /* nothing in the file said which C library it is for */
    struct attribute_section attributes[MOST_ATTRIBUTE_SECTIONS];
};

/* What the header of an ELF file says of its target. */
struct elf_identity {
    uint16_t machine;
    uint8_t elf_class;
    bool big_endian;
    uint32_t flags;
    bool hard_float; /* on ARM */
};

void target_from_row(zti_target *target, const struct target_row *row, enum system system);
bool target_from_triple(zti_target *target, const char *triple, zti_error *error);
bool target_from_elf(zti_target *target, struct elf_identity identity, enum system system);
bool target_from_host(zti_target *target, zti_error *error);

/* Applies the cpu, aux_triple and long_double options. */
bool target_apply(zti_target *target, const zti_target_options *options, zti_error *error);
bool target_set_long_double(zti_target *target, const char *option, zti_error *error);

/* Whether objects for the two can be in one link, as far as an ELF header tells. */
bool targets_compatible(const zti_target *a, const zti_target *b);

bool target_is_elf(const zti_target *target);
bool target_is_powerpc(const zti_target *target);
const char *target_float128(const zti_target *target);
unsigned target_vptr_offset(const zti_target *target);

#endif
