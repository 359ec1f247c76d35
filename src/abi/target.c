#include "abi/target.h"

#include "abi/gpu.h"
#include "base/str.h"

#include <float.h>
#include <link.h>
#include <stdio.h>

enum { AMDHSA_CODE_OBJECT_V6 = 4 };

void target_from_row(zti_target *target, const struct target_row *row, enum system system)
{
    const struct architecture *architecture = row->architecture;
    *target = (zti_target){
        .row = row,
        .architecture = architecture,
        .system = system,
        .long_double = row->long_double,
        .machine = architecture->machine,
        .flags = row->flags,
        .property_bits = architecture->property_bits,
        .relative_vtables = system == FUCHSIA,
    };
    copy_text(target->triple, sizeof target->triple, span_of(row->triple));
    if (system == FREEBSD)
        target->osabi = ELFOSABI_FREEBSD;
    else if (target->machine == EM_PARISC)
        target->osabi = ELFOSABI_GNU;
    else if (target->machine == EM_MSP430)
        target->osabi = ELFOSABI_STANDALONE;
    else if (row->systems & AMDHSA)
        target->osabi = OSABI_AMDHSA;
    target->abi_version = target->osabi == OSABI_AMDHSA ? AMDHSA_CODE_OBJECT_V6 : 0;
    if (architecture->attributes.size)
        target->attributes[0] = (struct attribute_section){".MSP430.attributes", SHT_LOPROC + 3,
                                                           architecture->attributes};
}

static bool row_fits(const struct target_row *row, struct elf_identity identity)
{
    const struct architecture *architecture = row->architecture;
    const unsigned machine = identity.machine == EM_SPARC32PLUS ? EM_SPARC : identity.machine;
    return machine != EM_NONE && architecture->machine == machine && row->systems != DARWIN &&
           architecture->elf_class == identity.elf_class &&
           row->big_endian == identity.big_endian &&
           !((row->flags ^ identity.flags) & architecture->abi_flag) &&
           same(row->abi, "hf") == identity.hard_float;
}

/* Renames a general row, such as s390x-linux-gnu, for a system that has no row of its own. */
static void name_for_system(zti_target *target)
{
    const bool is_arm = target->machine == EM_ARM;
    const char *ending = target->system == MUSL      ? (is_arm ? "linux-musleabi" : "linux-musl")
                         : target->system == ANDROID ? "linux-android"
                         : target->system == FREEBSD ? (is_arm ? "freebsd-gnueabi" : "freebsd")
                                                     : NULL;
    const struct target_row *row = target->row;
    if (ending && !strstr(row->triple, ending))
        snprintf(target->triple, sizeof target->triple, "%.*s-%s%s%s",
                 (int)strcspn(row->triple, "-"), row->triple, ending,
                 same(row->abi, "n32") ? "abi" : "", row->abi ? row->abi : "");
}

bool target_from_elf(zti_target *target, struct elf_identity identity, enum system system)
{
    enum { OTHER_SYSTEM = 64 };
    const struct target_row *best = NULL;
    int least_distance = 0;
    for (const struct target_row *row = target_rows; row < target_rows + target_row_count; row++) {
        if (!row_fits(row, identity))
            continue;
        const int distance = __builtin_popcount(row->flags ^ identity.flags) +
                             (row->systems & system ? 0 : OTHER_SYSTEM);
        if (!best || distance < least_distance) {
            best = row;
            least_distance = distance;
        }
    }
    if (!best)
        return false;
    target_from_row(target, best, system);
    name_for_system(target);
    target->machine = identity.machine;
    target->flags = identity.flags;
    /* The rest of ARM's flags describe a linked image, and linkers refuse them in an object. */
    if (identity.machine == EM_ARM)
        target->flags &= EF_ARM_EABIMASK;
    gpu_select_by_flags(target);
    return true;
}

bool target_from_host(zti_target *target, zti_error *error)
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

bool target_is_elf(const zti_target *target)
{
    return target->machine != EM_NONE && target->system != DARWIN;
}

/* An offload device takes its wide floats from its host. */
static const struct architecture *float_architecture(const zti_target *target)
{
    return target->host ? target->host->architecture : target->architecture;
}

bool target_is_powerpc(const zti_target *target)
{
    const unsigned machine = float_architecture(target)->machine;
    return machine == EM_PPC || machine == EM_PPC64;
}

const char *target_float128(const zti_target *target)
{
    const char *code = float_architecture(target)->float128;
    return code ? code : "g";
}

unsigned target_vptr_offset(const zti_target *target)
{
    /* Past the offset to top and the RTTI slot, which relative vtables keep to 4 bytes each. */
    return 2 * (target->relative_vtables ? 4U : target->architecture->pointer_size);
}

bool target_set_long_double(zti_target *target, const char *option, zti_error *error)
{
    const struct architecture *architecture = float_architecture(target);
    const struct long_double usual = (target->host ? target->host : target->row)->long_double;
    const uint8_t alignment = architecture->most_alignment < 8 ? architecture->most_alignment : 8;
    struct long_double chosen = usual;
    if (equal(option, "64")) {
        chosen = (struct long_double){"e", DOUBLE, 8, alignment};
        option = "64";
    } else if (equal(option, "ibm") && target_is_powerpc(target)) {
        chosen = (struct long_double){"g", IBM, 16, 16};
        option = "ibm";
    } else if (equal(option, "ieee") && (usual.format == QUAD || architecture->float128)) {
        if (usual.format != QUAD)
            chosen = (struct long_double){architecture->float128, QUAD, 16, 16};
        option = "ieee";
    } else if (has_word("ibm ieee", option)) {
        return bad_argument(error, "%s has no '%s' long double", target->triple, option);
    } else {
        return bad_argument(error, "unknown long double '%.200s'; it is 64, ibm or ieee", option);
    }
    target->long_double = chosen;
    target->long_double_option = chosen.format == usual.format ? NULL : option;
    return true;
}

static bool set_host(zti_target *target, const char *triple, zti_error *error)
{
    if (target->machine != EM_AMDGPU)
        return bad_argument(error,
                            "--aux-target names the host of an offload device, and %s is "
                            "not one",
                            target->triple);
    zti_target host;
    if (!target_from_triple(&host, triple, error))
        return false;
    target->host = host.row;
    target->long_double = host.long_double;
    return true;
}

bool target_apply(zti_target *target, const zti_target_options *options, zti_error *error)
{
    return (!options->cpu || gpu_select(target, options->cpu, error)) &&
           (!options->aux_triple || set_host(target, options->aux_triple, error)) &&
           (!options->long_double || target_set_long_double(target, options->long_double, error));
}

bool targets_compatible(const zti_target *a, const zti_target *b)
{
    return a->architecture == b->architecture && a->row->big_endian == b->row->big_endian &&
           target_is_elf(a) == target_is_elf(b);
}

const char *zti_target_triple_at(size_t index)
{
    return index < target_row_count ? target_rows[index].triple : NULL;
}

static const char *why_no_object(const zti_target *target)
{
    if (!target_is_elf(target))
        return "zti writes only ELF objects; write C instead (-o rtti.c) and compile that";
    if (target->machine == EM_AMDGPU && target->architecture->elf_class == 32)
        return "r600 programs are never linked and have no C++ runtime, so nothing could use one";
    if (target->signed_vptrs)
        return "its vtable pointers are signed by a scheme that only the compiler knows";
    return NULL;
}

zti_target_facts zti_target_describe(const zti_target *target)
{
    const struct architecture *architecture = target->architecture;
    zti_target_facts facts = {
        .triple = target->triple,
        .object_format = target_is_elf(target)      ? "ELF"
                         : target->system == DARWIN ? "Mach-O"
                         : target->system == MINGW  ? "COFF"
                                                    : "WebAssembly",
        .no_object = why_no_object(target),
        .pointer_size = architecture->pointer_size,
        .big_endian = target->row->big_endian,
        .vptr_offset = target_vptr_offset(target),
        .long_double = target->long_double.code,
        .flt_eval_method = target->row->flt_eval_method,
    };
    if (target_is_elf(target)) {
        facts.elf_class = architecture->elf_class;
        facts.elf_machine = target->machine;
        facts.elf_osabi = target->osabi;
        facts.elf_flags = target->flags;
        facts.relocation = architecture->relocations.absolute_name;
        facts.rela = architecture->rela;
    }
    gpu_describe(target, &facts);
    return facts;
}
