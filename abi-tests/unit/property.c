/*
 * Random types for a random target verify cleanly, and then one changed field gives one finding.
 * The change is made through libelf, by the ABI's layout, with none of zti's own code.
 */
#include "base/buffer.h"
#include "suites.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 25, SEEDS = 16 };

struct victim {
    Elf *elf;
    Elf_Data *symbols;
    int index; /* of _ZTIPK<X> */
    GElf_Sym symbol;
    size_t word;
    const char *code;
};

static int find_symbol(const struct victim *victim, const char *prefix, GElf_Sym *symbol)
{
    char name[256];
    snprintf(name, sizeof name, "%s%s", prefix, victim->code);
    size_t strings = 0;
    elf_getshdrstrndx(victim->elf, &strings);
    int index = 1;
    while (gelf_getsym(victim->symbols, index, symbol) &&
           strcmp(elf_strptr(victim->elf, strings, symbol->st_name), name) != 0)
        index++;
    return index;
}

static Elf_Data *data_of(Elf *elf, GElf_Word type, size_t info)
{
    Elf_Scn *section = nullptr;
    GElf_Shdr header;
    while ((section = elf_nextscn(elf, section)))
        if (gelf_getshdr(section, &header)->sh_type == type && (!info || header.sh_info == info))
            break;
    Elf_Data *data = elf_getdata(section, nullptr);
    elf_flagdata(data, ELF_C_SET, ELF_F_DIRTY);
    return data;
}

static char *bytes_of(const struct victim *victim, const GElf_Sym *symbol)
{
    Elf_Data *data = elf_getdata(elf_getscn(victim->elf, symbol->st_shndx), nullptr);
    elf_flagdata(data, ELF_C_SET, ELF_F_DIRTY);
    return (char *)data->d_buf + symbol->st_value;
}

/* Makes the relocation at `offset` name the type_info itself. */
static void misdirect(const struct victim *victim, size_t offset)
{
    Elf_Data *rela = data_of(victim->elf, SHT_RELA, victim->symbol.st_shndx);
    Elf_Data *rel = data_of(victim->elf, SHT_REL, victim->symbol.st_shndx);
    GElf_Ehdr header;
    gelf_getehdr(victim->elf, &header);
    const bool symbol_is_low = header.e_machine == EM_MIPS &&
                               header.e_ident[EI_CLASS] == ELFCLASS64 &&
                               header.e_ident[EI_DATA] == ELFDATA2LSB;
    const unsigned shift = symbol_is_low ? 0 : 32;
    GElf_Rela entry;
    GElf_Rel plain;
    for (int i = 0;
         rela ? gelf_getrela(rela, i, &entry) != nullptr : gelf_getrel(rel, i, &plain) != nullptr;
         i++) {
        GElf_Xword *info = rela ? &entry.r_info : &plain.r_info;
        if ((rela ? entry.r_offset : plain.r_offset) != offset)
            continue;
        *info = (*info & ~((uint64_t)UINT32_MAX << shift)) | (uint64_t)victim->index << shift;
        ck_assert(rela ? gelf_update_rela(rela, i, &entry) : gelf_update_rel(rel, i, &plain));
    }
}

static const char *const faults[] = {"missing", "hidden", "size",   "vptr",
                                     "name",    "flags",  "pointee"};

static void corrupt(struct victim *victim, const char *fault)
{
    GElf_Sym name;
    find_symbol(victim, "_ZTSPK", &name);
    if (strcmp(fault, "missing") == 0)
        victim->symbol.st_name++;
    else if (strcmp(fault, "hidden") == 0)
        victim->symbol.st_other = STV_HIDDEN;
    else if (strcmp(fault, "size") == 0)
        victim->symbol.st_size += victim->index % 4 ? victim->word : -victim->word;
    else if (strcmp(fault, "vptr") == 0)
        misdirect(victim, 0);
    else if (strcmp(fault, "name") == 0)
        bytes_of(victim, &name)[1] = 'V';
    else if (strcmp(fault, "flags") == 0)
        bytes_of(victim, &victim->symbol)[2 * victim->word] ^= 2;
    else
        misdirect(victim, 3 * victim->word);
    ck_assert(gelf_update_sym(victim->symbols, victim->index, &victim->symbol));
}

static void corrupt_file(const char *path, const char *code, const char *fault)
{
    const int fd = open(path, O_RDWR);
    struct victim victim = {.elf = elf_begin(fd, ELF_C_RDWR, nullptr), .code = code};
    victim.symbols = data_of(victim.elf, SHT_SYMTAB, 0);
    victim.index = find_symbol(&victim, "_ZTIPK", &victim.symbol);
    victim.word = victim.symbol.st_size / 4;
    corrupt(&victim, fault);
    elf_flagelf(victim.elf, ELF_C_SET, ELF_F_LAYOUT);
    ck_assert_int_gt(elf_update(victim.elf, ELF_C_WRITE), 0);
    elf_end(victim.elf);
    close(fd);
}

static zti_target *random_target(uint64_t *seed)
{
    uint32_t count = 1;
    while (zti_target_triple_at(count))
        count++;
    for (;;) {
        zti_target *target = target_named(zti_target_triple_at(random_below(seed, count)));
        /* The faults are put in with libelf. */
        if (!zti_target_describe(target).no_object && zti_target_describe(target).elf_class)
            return target;
        zti_target_free(target);
    }
}

static void play_round(uint64_t *seed)
{
    zti_target *target = random_target(seed);
    const char *triple = zti_target_describe(target).triple;
    zti_type_list *types = zti_types(target, nullptr, nullptr);
    const char *code = types->items[random_below(seed, (uint32_t)types->count)].code;
    struct buffer list = {};
    buffer_add_text(&list, code);
    for (size_t i = 0; i < types->count; i++)
        if (random_below(seed, 3) == 0)
            buffer_add_item(&list, ",", types->items[i].code);
    const zti_emit_options emit = {.selection.types = list.items, .strong = random_below(seed, 2)};
    size_t size = 0;
    void *object = zti_emit(target, &emit, &size, nullptr);
    char *path = temporary_file(object, size);

    const zti_verify_options options = {.selection = emit.selection, .exact = true};
    zti_report *sound = zti_verify(path, &options, nullptr);
    ck_assert_msg(sound && sound->finding_count == 0, "%s: %s", triple, list.items);
    ck_assert_str_eq(sound->triple, triple);

    const char *fault = faults[random_below(seed, COUNT_OF(faults))];
    corrupt_file(path, code, fault);
    zti_report *broken = zti_verify(path, &options, nullptr);
    ck_assert_msg(broken && broken->finding_count == 1 && broken->errors == 1, "%s: %s of %s",
                  triple, fault, code);
    ck_assert_str_eq(broken->findings[0].code, fault);
    ck_assert_str_eq(broken->findings[0].symbol + strlen("_ZTIPK"), code);

    zti_report_free(sound);
    zti_report_free(broken);
    free(path);
    zti_free(object);
    free(list.items);
    zti_type_list_free(types);
    zti_target_free(target);
}

START_TEST(one_fault_gives_one_finding)
{
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < ROUNDS; round++)
        play_round(&seed);
}
END_TEST

void add_property_tests(TCase *cases)
{
    tcase_add_loop_test(cases, one_fault_gives_one_finding, 0, SEEDS);
}
