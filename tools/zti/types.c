/* `zti types`: the table of a target's fundamental types. */
#include "json.h"
#include "terminal.h"

static void print_json(const zti_type_list *types, const char *triple)
{
    document_open();
    json_object *record = record_new();
    put_text(record, "target", triple);
    document_add_fields(record);
    list_open("types");
    for (const zti_type *type = types->items; type < types->items + types->count; type++) {
        record = record_new();
        put_text(record, "spelling", type->spelling);
        put_text(record, "code", type->code);
        put_number(record, "size", type->size);
        put_number(record, "alignment", type->alignment);
        put_text(record, "format", type->format);
        put_flag(record, "storage_only", type->storage_only);
        put_flag(record, "available", type->available);
        put_texts(record, "sets", until_null(type->sets));
        list_add(record);
    }
    list_close();
    document_close();
}

static void print_table(const zti_type_list *types)
{
    printf("%-20s%-18s%4s%7s  %-17s%-14s%s\n", "TYPE", "CODE", "SIZE", "ALIGN", "FORMAT", "NOTE",
           "SETS");
    for (const zti_type *type = types->items; type < types->items + types->count; type++) {
        printf("%-20s%-18s", type->spelling, type->code);
        if (type->size)
            printf("%4u%7u", type->size, type->alignment);
        else
            printf("%4s%7s", "-", "-");
        printf("  %-17s%-14s", type->format ? type->format : "-",
               !type->available     ? "name-only"
               : type->storage_only ? "storage-only"
                                    : "-");
        for (const char *const *set = type->sets; *set; set++)
            printf("%s%s", set == type->sets ? "" : ",", *set);
        puts(type->sets[0] ? "" : "-");
    }
}

static enum exit_status run(const struct arguments *arguments)
{
    zti_target *target = target_of(arguments);
    if (!target)
        return EXIT_TROUBLE;
    zti_error error;
    zti_type_list *types = zti_types(target, value_of(arguments, OPT_SET), &error);
    const enum exit_status status = types ? EXIT_CLEAN : complain(error.message);
    if (types && given(arguments, OPT_JSON))
        print_json(types, zti_target_describe(target).triple);
    else if (types)
        print_table(types);
    zti_type_list_free(types);
    zti_target_free(target);
    return status;
}

const struct command types_command = {
    "types",
    "[--target TRIPLE] [--set SET] [OPTION]...",
    "List the fundamental types of a target",
    "  zti types --set abi\n"
    "  zti types --target powerpc64le-linux-gnu --long-double ieee\n",
    {OPT_SET, OPT_JSON, TARGET_OPTIONS},
    0,
    0,
    run,
};
