#include "json.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

static void print_change(const zti_change *change, bool as_json)
{
    char *type = demangled(change->symbol, ZTI_DEMANGLE_TYPE);
    if (as_json) {
        json_object *record = record_new();
        put_text(record, "change", change->change);
        put_text(record, "symbol", change->symbol);
        put_text(record, "type", type);
        put_optional(record, "field", change->field);
        put_optional(record, "before", change->before);
        put_optional(record, "after", change->after);
        list_add(record);
    } else {
        print_styled(stdout,
                     change->field                     ? STYLE_YELLOW
                     : strcmp(change->change, "added") ? STYLE_RED
                                                       : STYLE_GREEN,
                     change->change);
        printf("%*s%s (%s)", (int)(sizeof "removed " - strlen(change->change)), "", shown(type),
               shown(change->symbol));
        if (change->field)
            printf(": %s was %s, is %s", change->field, shown(change->before),
                   shown(change->after));
        putchar('\n');
    }
    free(type);
}

static void print_changes(const zti_changes *changes, bool as_json)
{
    if (as_json) {
        document_open();
        json_object *record = record_new();
        put_flag(record, "names_only", changes->names_only);
        document_add_fields(record);
        list_open("changes");
    }
    for (size_t i = 0; i < changes->count; i++)
        print_change(&changes->items[i], as_json);
    if (as_json) {
        list_close();
        document_close();
    } else {
        printf("%zu difference%s%s\n", changes->count, plural(changes->count),
               changes->names_only ? "; a list was compared by name only" : "");
    }
}

static enum exit_status run(const struct arguments *arguments)
{
    const zti_strings paths = arguments->operands;
    zti_error error;
    zti_file *files[2] = {NULL, NULL};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        progress_show(i, paths);
        files[i] = zti_file_read(paths.items[i], ZTI_READ_MAPPED, &error);
        if (!files[i])
            complain(error.message);
    }
    zti_changes *changes = files[0] && files[1] ? zti_diff(files[0], files[1], &error) : NULL;
    if (changes)
        print_changes(changes, given(arguments, OPT_JSON));
    else if (files[0] && files[1])
        complain(error.message);
    const enum exit_status status = !changes         ? EXIT_TROUBLE
                                    : changes->count ? EXIT_FINDINGS
                                                     : EXIT_CLEAN;
    zti_changes_free(changes);
    zti_file_free(files[0]);
    zti_file_free(files[1]);
    return status;
}

const struct command diff_command = {
    "diff",
    "[--json] OLD NEW",
    "Compare the RTTI of two files or symbol lists",
    "  zti diff libfoo.so.1 build/libfoo.so\n"
    "  zti diff baseline_symbols.txt libstdc++.so.6\n",
    {OPT_JSON},
    2,
    2,
    run,
};
