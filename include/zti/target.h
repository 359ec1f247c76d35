/* Targets. */
#ifndef ZTI_TARGET_H
#define ZTI_TARGET_H

#include <zti/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zti_target zti_target;

/* With neither `triple` nor `like`, the target is that of a job's inputs, or else the host. */
typedef struct zti_target_options {
    const char *triple;              /* as GCC, Clang, Debian or Fedora spell it */
    const char *like;                /* a file to be link-compatible with */
    const char *cpu;                 /* an AMD GPU processor, such as "gfx90a" or "gfx90a:xnack+" */
    const char *aux_triple;          /* the host of an offload device */
    const char *long_double;         /* "64", "ibm" or "ieee" */
    const char *code_object_version; /* on AMDHSA: "4", "5" or "6" */
    const char *arch;                /* one of Apple's, such as "arm64"; it picks among slices */
    ZTI_RESERVED(6);
} zti_target_options;

typedef struct zti_target_facts {
    const char *triple;        /* the canonical spelling */
    const char *object_format; /* "ELF", "Mach-O", "COFF" or "WebAssembly" */
    const char *no_object;     /* why zti writes no object for it, or NULL if it does */
    unsigned pointer_size;
    bool big_endian;
    unsigned vptr_offset;    /* how far into its vtable a vptr points */
    const char *long_double; /* the mangled code */
    int flt_eval_method;
    /* For ELF only. */
    unsigned elf_class; /* 32 or 64 */
    unsigned elf_machine;
    unsigned elf_osabi;
    uint32_t elf_flags;
    const char *relocation; /* the type that fills a pointer */
    bool rela;
    /* For AMD GPUs only. */
    const char *cpu;       /* the canonical name, or NULL */
    const char *macros[6]; /* the float macros that the processor defines; NULL ends the list */
    unsigned code_object_version; /* on AMDHSA, else 0 */
    ZTI_RESERVED(8);
} zti_target_facts;

zti_target *zti_target_new(const zti_target_options *options, zti_error *error);
void zti_target_free(zti_target *target);
zti_target_facts zti_target_describe(const zti_target *target);

/* Enumerate the known triples, and a target's processors. Both return NULL past the end. */
const char *zti_target_triple_at(size_t index);
const char *zti_target_cpu_at(const zti_target *target, size_t index);

#ifdef __cplusplus
}
#endif

#endif
