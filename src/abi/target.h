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

enum processor {
    X86_64,
    I386,
    AARCH64,
    ARM,
    RISCV,
    POWERPC,
    S390X,
    MIPS32,
    MIPS64,
    SPARC,
    ALPHA,
    ARC,
    HPPA,
    M68K,
    SUPERH,
    LOONGARCH,
    HEXAGON,
    XTENSA,
    AVR,
    MSP430,
    AMDGCN,
    R600,
    WASM,
};

enum object_format { FORMAT_ELF, FORMAT_MACHO, FORMAT_COFF, FORMAT_WASM, FORMAT_COUNT };

/* In bytes. */
struct data_model {
    uint8_t pointer_size, int_size, long_size, double_size, char32_size;
    uint8_t most_alignment;
};

struct long_double {
    const char *code;
    enum float_format format;
    uint8_t size, alignment;
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the rows read best
struct target_row {
    const char *triple;
    const char *names; /* patterns for the first word of a triple */
    enum processor processor;
    struct data_model model;
    enum object_format format;
    unsigned systems;
    struct long_double long_double;
    /* Beyond `core` and the types that the family always has, codes between spaces. */
    const char *gcc;             /* what GCC puts in the runtime or expects from it */
    const char *clang;           /* what Clang expects from it */
    const char *other;           /* what exists and needs no runtime */
    const char *abi;             /* the ending of the triple that selects this row */
    const char *gcc_long_double; /* where GCC and Clang disagree */
    uint32_t variant;            /* of the processor and its ABI, as the format's header gives it */
    bool big_endian;
    uint8_t flt_eval_method;
};

extern const struct target_row target_rows[];
extern const size_t target_row_count;

enum { TRIPLE_SIZE = 64, MOST_ATTRIBUTE_SECTIONS = 2 };

struct attribute_section {
    const char *name;
    uint32_t type;
    struct span bytes;
};

enum stack_marking { STACK_AS_USUAL, STACK_MARKED, STACK_UNMARKED };

/*
 * What a file said of itself that an object must repeat to link beside it. Only the file's format
 * knows what the numbers mean. Zeroed, it stands for what the target's compilers usually write.
 */
struct markings {
    bool from_file;
    uint16_t machine;
    uint8_t system;
    uint32_t hardening;       /* the protections that the code claims */
    enum stack_marking stack; /* whether objects say that the stack need not be executable */
    struct attribute_section attributes[MOST_ATTRIBUTE_SECTIONS];
};

/* May be copied. It does not own the bytes of `markings.attributes`. */
struct zti_target {
    char triple[TRIPLE_SIZE];
    const struct target_row *row;
    enum system system;
    uint32_t variant;
    uint8_t platform; /* one of Apple's, as in apple.h */
    uint32_t release; /* of it, the oldest to run on; 0 if nothing chose one */
    struct long_double long_double;
    const char *long_double_option; /* if it is not the row's */
    const struct target_row *host;  /* of an offload device */
    const struct gpu *gpu;
    unsigned code_object_version; /* of an AMD GPU's loader; 0 if nothing chose one */
    bool relative_vtables;
    bool signed_vptrs;
    bool assumed_glibc; /* nothing in the file said which C library it is for */
    struct markings markings;
};

void target_from_row(zti_target *target, const struct target_row *row, enum system system);
bool target_from_triple(zti_target *target, const char *triple, zti_error *error);

/* Gives a target that a file only hinted at the system of `named`, and keeps how to link with it.
 */
void target_adopt_system(zti_target *target, const zti_target *named);

/* Applies the options that vary a target: all but `triple` and `like`. */
bool target_apply(zti_target *target, const zti_target_options *options, zti_error *error);
bool target_set_long_double(zti_target *target, const char *option, zti_error *error);

/* Whether objects for the two can be in one link, as far as their headers tell. */
bool targets_compatible(const zti_target *a, const zti_target *b);

bool target_is_powerpc(const zti_target *target);
unsigned target_vptr_offset(const zti_target *target);

/* The codes of __float128 and __bf16. */
const char *target_float128(const zti_target *target);
const char *target_bf16(const zti_target *target);

static inline bool target_is_amdgpu(const zti_target *target)
{
    return target->row->processor == AMDGCN || target->row->processor == R600;
}

static inline unsigned target_pointer_size(const zti_target *target)
{
    return target->row->model.pointer_size;
}

#endif
