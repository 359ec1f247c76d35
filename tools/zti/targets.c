/* `zti targets`: the table of targets, or the facts of one. */
#include "json.h"
#include "terminal.h"

static json_object *facts_as_json(const zti_target *target)
{
    enum { MOST_CPUS = 256 };
    const zti_target_facts facts = zti_target_describe(target);
    json_object *record = record_new();
    put_text(record, "triple", facts.triple);
    put_text(record, "object_format", facts.object_format);
    put_optional(record, "no_object", facts.no_object);
    put_number(record, "pointer_size", facts.pointer_size);
    put_flag(record, "big_endian", facts.big_endian);
    put_number(record, "vptr_offset", facts.vptr_offset);
    put_text(record, "long_double", facts.long_double);
    put_signed(record, "flt_eval_method", facts.flt_eval_method);
    if (facts.relocation) {
        put_number(record, "elf_class", facts.elf_class);
        put_number(record, "elf_machine", facts.elf_machine);
        put_number(record, "elf_osabi", facts.elf_osabi);
        put_number(record, "elf_flags", facts.elf_flags);
        put_text(record, "relocation", facts.relocation);
        put_flag(record, "rela", facts.rela);
    }
    const char *cpus[MOST_CPUS] = {};
    for (size_t i = 0; i + 1 < MOST_CPUS && zti_target_cpu_at(target, i); i++)
        cpus[i] = zti_target_cpu_at(target, i);
    if (cpus[0]) {
        put_text(record, "cpu", facts.cpu);
        put_texts(record, "cpus", until_null(cpus));
        put_texts(record, "macros", until_null(facts.macros));
    }
    return record;
}

static void print_row(const zti_target *target)
{
    const zti_target_facts facts = zti_target_describe(target);
    printf("%-32s%-13s%-9u%-8s%-13s%s\n", facts.triple, facts.object_format, facts.pointer_size,
           facts.big_endian ? "big" : "little", facts.long_double,
           facts.relocation ? facts.relocation : "-");
}

static void print_facts(const zti_target *target)
{
    const zti_target_facts facts = zti_target_describe(target);
    printf("target:           %s\nformat:           %s, %s-endian\n", facts.triple,
           facts.object_format, facts.big_endian ? "big" : "little");
    if (facts.relocation)
        printf("ELF header:       class %u, machine %u, OS ABI %u, flags 0x%x\nrelocation:       "
               "%s, in %s\n",
               facts.elf_class, facts.elf_machine, facts.elf_osabi, facts.elf_flags,
               facts.relocation, facts.rela ? "RELA" : "REL");
    printf("pointer:          %u bytes\nvptr:             vtable + %u\nlong double:      %s\n"
           "FLT_EVAL_METHOD:  %d (_Float16 arithmetic is done in %s, not in half)\n",
           facts.pointer_size, facts.vptr_offset, facts.long_double, facts.flt_eval_method,
           facts.flt_eval_method == 2 ? "long double" : "float");
    if (facts.no_object)
        printf("no objects:       %s\n", facts.no_object);
    if (!zti_target_cpu_at(target, 0))
        return;
    fputs(facts.cpu ? "processor:       " : "processors:      ", stdout);
    for (size_t i = 0; facts.cpu ? i == 0 : zti_target_cpu_at(target, i) != nullptr; i++)
        printf(" %s", facts.cpu ? facts.cpu : zti_target_cpu_at(target, i));
    fputs("\nmacros:          ", stdout);
    for (const char *const *macro = facts.macros; *macro; macro++)
        printf(" %s", *macro);
    puts(facts.macros[0] ? "" : " none");
}

static enum exit_status show(const struct arguments *arguments, const zti_target_options *options)
{
    zti_error error;
    zti_target *target = zti_target_new(options, &error);
    if (!target)
        return complain(error.message);
    const zti_target_facts facts = zti_target_describe(target);
    const bool is_one = arguments->operands.count != 0;
    if (given(arguments, OPT_JSON) && is_one) {
        document_open();
        document_add_fields(facts_as_json(target));
        document_close();
    } else if (given(arguments, OPT_JSON)) {
        list_add(facts_as_json(target));
    } else if (given(arguments, OPT_MACROS)) {
        for (const char *const *macro = facts.macros; *macro; macro++)
            printf("#define %s 1\n", *macro);
    } else {
        (is_one ? print_facts : print_row)(target);
    }
    const bool lacks_macros = given(arguments, OPT_MACROS) && !zti_target_cpu_at(target, 0);
    zti_target_free(target);
    return lacks_macros ? complain("--macros describes AMD GPUs: amdgcn-amd-amdhsa and r600")
                        : EXIT_CLEAN;
}

static enum exit_status run(const struct arguments *arguments)
{
    zti_target_options options = target_options(arguments);
    if (arguments->operands.count) {
        options.triple = arguments->operands.items[0];
        return show(arguments, &options);
    }
    if (options.cpu || options.aux_triple || options.long_double || given(arguments, OPT_MACROS))
        return usage_error(arguments, "that option needs a target to describe");
    if (given(arguments, OPT_JSON)) {
        document_open();
        list_open("targets");
    } else {
        printf("%-32s%-13s%-9s%-8s%-13s%s\n", "TARGET", "FORMAT", "POINTER", "ENDIAN",
               "LONG-DOUBLE", "RELOCATION");
    }
    enum exit_status status = EXIT_CLEAN;
    for (size_t i = 0; (options.triple = zti_target_triple_at(i)); i++)
        status = worse(status, show(arguments, &options));
    if (given(arguments, OPT_JSON)) {
        list_close();
        document_close();
    }
    return status;
}

const struct command targets_command = {
    "targets",
    "[TRIPLE [--cpu NAME] [--macros]]",
    "List all targets, or the facts of one",
    "  zti targets\n"
    "  zti targets mips64el-linux-gnuabi64\n"
    "  zti targets amdgcn-amd-amdhsa --cpu tahiti --macros\n",
    {OPT_CPU, OPT_MACROS, OPT_AUX_TARGET, OPT_LONG_DOUBLE, OPT_JSON},
    0,
    1,
    run,
};
