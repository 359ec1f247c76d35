#include "format/elf/machines.h"

#include "abi/gpu.h"
#include "base/str.h"

#include <elf.h>
#include <stdio.h>

/* Newer than some <elf.h>. */
enum {
    MACHINE_HEXAGON = 164,
    MACHINE_ARCV2 = 195,
    MACHINE_LOONGARCH = 258,
    AARCH64_AUTH_ABS64 = 0x244,
    AARCH64_AUTH_RELATIVE = 0x411,
    AARCH64_PLT32 = 314,
    AARCH64_GOTPCREL32 = 315,
    RISCV_GOT32_PCREL = 41,
    RISCV_PLT32 = 59,
    AVR_16_PM = 5,
};

#define REL false
#define RELA true
#define NAMED(type) #type, type
#define DYNAMIC(prefix)                                                                            \
    .got = prefix##_GLOB_DAT, .relative = prefix##_RELATIVE, .copy = prefix##_COPY

/* Data has no branches to protect, so it may claim every feature. */
#define IBT_AND_SHSTK .property = 0xc0000002, .property_bits = 3
#define BTI_PAC_AND_GCS .property = 0xc0000000, .property_bits = 7
/* lld refuses an object that claims both kinds of landing pad, so these are the unlabeled ones. */
#define PADS_AND_SHADOW_STACK .property = 0xc0000000, .property_bits = 3

#define RISCV_DYNAMIC .relative = R_RISCV_RELATIVE, .copy = R_RISCV_COPY
/* R_MIPS_REL32 is the one dynamic type: with symbol 0 it is the relative one. */
#define MIPS_DYNAMIC .also_absolute = R_MIPS_REL32, .copy = R_MIPS_COPY

// clang-format off
#define X86_64_CODE .call = R_X86_64_JUMP_SLOT, .distances = {R_X86_64_PC32, R_X86_64_PLT32, R_X86_64_GOTPCREL}
#define AARCH64_CODE .call = R_AARCH64_JUMP_SLOT, .distances = {R_AARCH64_PREL32, AARCH64_PLT32, AARCH64_GOTPCREL32}
#define RISCV_CODE .call = R_RISCV_JUMP_SLOT, .distances = {R_RISCV_32_PCREL, RISCV_PLT32, RISCV_GOT32_PCREL}

static const struct machine machines[] = {
    {X86_64, 8, EM_X86_64, RELA, {NAMED(R_X86_64_64), DYNAMIC(R_X86_64), X86_64_CODE}, IBT_AND_SHSTK},
    {X86_64, 4, EM_X86_64, RELA, {NAMED(R_X86_64_32), DYNAMIC(R_X86_64), X86_64_CODE}, IBT_AND_SHSTK},
    {I386, 4, EM_386, REL, {NAMED(R_386_32), DYNAMIC(R_386), .call = R_386_JMP_SLOT, .distances = {R_386_PC32, R_386_PLT32}}, IBT_AND_SHSTK},
    {AARCH64, 8, EM_AARCH64, RELA, {NAMED(R_AARCH64_ABS64), AARCH64_AUTH_ABS64, DYNAMIC(R_AARCH64), .also_relative = AARCH64_AUTH_RELATIVE, AARCH64_CODE}, BTI_PAC_AND_GCS},
    {ARM, 4, EM_ARM, REL, {NAMED(R_ARM_ABS32), DYNAMIC(R_ARM), .call = R_ARM_JUMP_SLOT, .distances = {R_ARM_REL32}}},
    {RISCV, 8, EM_RISCV, RELA, {NAMED(R_RISCV_64), RISCV_DYNAMIC, RISCV_CODE}, PADS_AND_SHADOW_STACK},
    {RISCV, 4, EM_RISCV, RELA, {NAMED(R_RISCV_32), RISCV_DYNAMIC, RISCV_CODE}, PADS_AND_SHADOW_STACK},
    {POWERPC, 4, EM_PPC, RELA, {NAMED(R_PPC_ADDR32), R_PPC_UADDR32, DYNAMIC(R_PPC)}},
    {POWERPC, 8, EM_PPC64, RELA, {NAMED(R_PPC64_ADDR64), R_PPC64_UADDR64, DYNAMIC(R_PPC64), .distances = {R_PPC64_REL32}}},
    {S390X, 8, EM_S390, RELA, {NAMED(R_390_64), DYNAMIC(R_390), .distances = {R_390_PC32, R_390_PLT32}}},
    {MIPS32, 4, EM_MIPS, REL, {NAMED(R_MIPS_32), MIPS_DYNAMIC}, .abi_flag = EF_MIPS_ABI2},
    {MIPS64, 4, EM_MIPS, RELA, {NAMED(R_MIPS_32), MIPS_DYNAMIC}, .abi_flag = EF_MIPS_ABI2},
    {MIPS64, 8, EM_MIPS, RELA, {NAMED(R_MIPS_64), MIPS_DYNAMIC}},
    {SPARC, 8, EM_SPARCV9, RELA, {NAMED(R_SPARC_64), R_SPARC_UA64, DYNAMIC(R_SPARC), .call = R_SPARC_JMP_SLOT}},
    {SPARC, 4, EM_SPARC, RELA, {NAMED(R_SPARC_32), R_SPARC_UA32, DYNAMIC(R_SPARC), .call = R_SPARC_JMP_SLOT}},
    {ALPHA, 8, EM_ALPHA, RELA, {NAMED(R_ALPHA_REFQUAD), DYNAMIC(R_ALPHA)}},
    {ARC, 4, MACHINE_ARCV2, RELA, {"R_ARC_32", 4, .copy = 53, .got = 54, .relative = 56}, .relative_in_place = true},
    /* As on MIPS, the absolute type with symbol 0 is the relative one. */
    {HPPA, 4, EM_PARISC, RELA, {NAMED(R_PARISC_DIR32), R_PARISC_PLABEL32, .copy = R_PARISC_COPY, .call = R_PARISC_IPLT}, .addend_home = ADDEND_IN_BOTH, .osabi = ELFOSABI_GNU},
    {M68K, 4, EM_68K, RELA, {NAMED(R_68K_32), DYNAMIC(R_68K)}},
    /* SH objects say RELA, yet keep their addends in the section, as REL would. */
    {SUPERH, 4, EM_SH, RELA, {NAMED(R_SH_DIR32), DYNAMIC(R_SH)}, .addend_home = ADDEND_IN_WORD, .word_adds_to_rela = true},
    {LOONGARCH, 8, MACHINE_LOONGARCH, RELA, {"R_LARCH_64", 2, .relative = 3, .copy = 4}},
    {HEXAGON, 4, MACHINE_HEXAGON, RELA, {"R_HEX_32", 6, .copy = 32, .got = 33, .relative = 35}},
    {XTENSA, 4, EM_XTENSA, RELA, {"R_XTENSA_32", 1, .got = 3, .relative = 5}, .word_adds_to_rela = true},
    {AVR, 2, EM_AVR, RELA, {"R_AVR_16", 4, AVR_16_PM}},
    /* The attributes say: the base ISA, with the small code and data models. */
    {MSP430, 2, EM_MSP430, RELA, {"R_MSP430_16_BYTE", 5, 3}, .osabi = ELFOSABI_STANDALONE,
     .attributes = {"A\x16\0\0\0mspabi\0\1\x0b\0\0\0\4\1\6\1\x08\1", 23}},
    {AMDGCN, 8, EM_AMDGPU, RELA, {"R_AMDGPU_ABS64", 3, .relative = 13}, AMDHSA, .osabi = OSABI_AMDHSA},
    {AMDGCN, 8, EM_AMDGPU, REL, {"R_AMDGPU_ABS64", 3, .relative = 13}},
    {R600, 4, EM_AMDGPU, REL, {"R_AMDGPU_ABS32", 6}},
};
// clang-format on

const struct machine *machine_of(const struct target_row *row)
{
    const struct machine *machine = machines;
    while (machine + 1 < machines + COUNT_OF(machines) &&
           !(machine->processor == row->processor &&
             machine->pointer_size == row->model.pointer_size &&
             (!machine->systems || (machine->systems & row->systems))))
        machine++;
    return machine;
}

static uint8_t class_of(const struct target_row *row)
{
    return row->model.pointer_size == 8 ? 64 : 32;
}

static bool row_fits(const struct target_row *row, const struct machine *machine,
                     struct elf_identity identity)
{
    return row->processor == machine->processor && row->format == FORMAT_ELF &&
           row->big_endian == identity.big_endian && class_of(row) == identity.elf_class &&
           row->model.pointer_size == machine->pointer_size &&
           !((row->variant ^ identity.flags) & machine->abi_flag) &&
           same(row->abi, "hf") == identity.hard_float;
}

/* The row of that system, or failing that any other, whose flags differ least. */
static const struct target_row *nearest_row(struct elf_identity identity, enum system system)
{
    enum { OTHER_SYSTEM = 64 };
    const unsigned number = identity.machine == EM_SPARC32PLUS ? EM_SPARC : identity.machine;
    const struct target_row *best = nullptr;
    int least_distance = 0;
    for (const struct machine *machine = machines; machine < machines + COUNT_OF(machines);
         machine++)
        for (size_t i = 0; machine->number == number && i < target_row_count; i++) {
            const struct target_row *row = &target_rows[i];
            if (!row_fits(row, machine, identity))
                continue;
            const int distance = __builtin_popcount(row->variant ^ identity.flags) +
                                 (row->systems & system ? 0 : OTHER_SYSTEM);
            if (!best || distance < least_distance) {
                best = row;
                least_distance = distance;
            }
        }
    return best;
}

/* Renames a general row, such as s390x-linux-gnu, for a system that has no row of its own. */
static void name_for_system(zti_target *target)
{
    const struct target_row *row = target->row;
    const bool is_arm = row->processor == ARM;
    const char *ending = target->system == MUSL      ? (is_arm ? "linux-musleabi" : "linux-musl")
                         : target->system == ANDROID ? "linux-android"
                         : target->system == FREEBSD ? (is_arm ? "freebsd-gnueabi" : "freebsd")
                                                     : nullptr;
    if (ending && !strstr(row->triple, ending))
        snprintf(target->triple, sizeof target->triple, "%.*s-%s%s%s",
                 (int)strcspn(row->triple, "-"), row->triple, ending,
                 same(row->abi, "n32") ? "abi" : "", row->abi ? row->abi : "");
}

bool target_from_elf(zti_target *target, struct elf_identity identity, enum system system)
{
    const struct target_row *row = nearest_row(identity, system);
    if (!row)
        return false;
    target_from_row(target, row, system);
    name_for_system(target);
    target->markings.machine = identity.machine;
    /* The rest of ARM's flags describe a linked image, and linkers refuse them in an object. */
    target->variant = identity.flags & (row->processor == ARM ? EF_ARM_EABIMASK : UINT32_MAX);
    gpu_select_by_variant(target);
    return true;
}

struct elf_identity identity_of_target(const zti_target *target)
{
    const struct target_row *row = target->row;
    return (struct elf_identity){
        .machine = target->markings.machine ? target->markings.machine : machine_of(row)->number,
        .elf_class = class_of(row),
        .big_endian = row->big_endian,
        .flags = target->variant,
    };
}

uint8_t osabi_of_target(const zti_target *target)
{
    /* An AMD GPU has several loaders, and a linker will not mix their objects. */
    if (target->markings.from_file && target_is_amdgpu(target))
        return target->markings.system;
    return target->system == FREEBSD ? ELFOSABI_FREEBSD : machine_of(target->row)->osabi;
}
