#include "nm.h"

#include "baseline.h"
#include "record_json.h"

#include <stdlib.h>

enum { LOOKAHEAD = 16 };

struct listing {
    const struct arguments *arguments;
    struct filter filter;
    struct summary summary;
};

static void print_heading(const struct arguments *arguments, const zti_module *module,
                          bool is_first, bool has_siblings)
{
    if (given(arguments, OPT_FILE_NAME) || given(arguments, OPT_JUST_SYMBOLS) ||
        given(arguments, OPT_JSON))
        return;
    if ((is_first && arguments->operands.count > 1) || (has_siblings && !module->member))
        printf("\n%s:\n", shown(module->path));
    if (module->member)
        printf("\n%s:\n", shown(module->member));
}

static void reverse(const zti_typeinfo **entries, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const zti_typeinfo *first = entries[i];
        entries[i] = entries[count - 1 - i];
        entries[count - 1 - i] = first;
    }
}

/* Gives the number of entries shown. */
static size_t list_module(struct listing *listing, const zti_module *module, bool is_first,
                          bool has_siblings)
{
    const struct arguments *arguments = listing->arguments;
    const zti_typeinfo **entries = allocate(module->typeinfo_count, sizeof(zti_typeinfo *));
    size_t count = 0;
    for (size_t i = 0; i < module->typeinfo_count; i++) {
        const zti_typeinfo *record = &module->typeinfos[i];
        if (!filter_accepts(&listing->filter, record))
            continue;
        if (given(arguments, OPT_SUMMARY))
            summary_add(&listing->summary, record);
        else
            entries[count++] = record;
    }
    const bool sorts = !given(arguments, OPT_NO_SORT);
    if (sorts && !zti_sort(entries, count, given(arguments, OPT_NUMERIC), NULL))
        must(NULL);
    if (sorts && given(arguments, OPT_REVERSE))
        reverse(entries, count);
    if (count) {
        progress_clear();
        print_heading(arguments, module, is_first, has_siblings);
    }
    if (given(arguments, OPT_JSON))
        print_typeinfos_json(module, entries, count);
    for (size_t i = 0; !given(arguments, OPT_JSON) && i < count; i++) {
        /* Sorting has scattered them, so each is fetched ahead of its turn, and then its name. */
        if (i + LOOKAHEAD < count) {
            __builtin_prefetch(entries[i + LOOKAHEAD]);
            __builtin_prefetch(entries[i + LOOKAHEAD / 2]->symbol);
        }

        print_entry(arguments, module, entries[i]);
    }
    free(entries);
    return count;
}

static void list_file(struct listing *listing, const zti_file *file)
{
    const zti_module *module = NULL;
    size_t listed = 0;
    for (size_t i = 0; (module = zti_file_module(file, i)); i++)
        listed += list_module(listing, module, !listed, zti_file_module(file, 1) != NULL);
}

static unsigned read_flags(const struct arguments *arguments)
{
    static const enum option_id need_contents[] = {OPT_LONG, OPT_KIND,    OPT_TREE,
                                                   OPT_DOT,  OPT_SUMMARY, OPT_JSON};
    for (size_t i = 0; i < COUNT_OF(need_contents); i++)
        if (given(arguments, need_contents[i]))
            return ZTI_READ_MAPPED;
    return ZTI_READ_MAPPED | ZTI_READ_SHALLOW;
}

static enum exit_status run(const struct arguments *arguments)
{
    const zti_strings paths = arguments->operands;
    const bool as_json = given(arguments, OPT_JSON);
    const int drawings = given(arguments, OPT_TREE) + given(arguments, OPT_DOT);
    struct listing listing = {.arguments = arguments};
    if (given(arguments, OPT_BASELINE))
        return print_baseline(arguments);
    if (drawings && drawings + as_json + given(arguments, OPT_SUMMARY) > 1)
        return usage_error(arguments,
                           "--tree and --dot do not go with each other, --summary or --json");
    if (given(arguments, OPT_AROUND) && !drawings)
        return usage_error(arguments, "--around needs --tree or --dot");
    if (!filter_init(&listing.filter, arguments))
        return EXIT_TROUBLE;
    if (as_json) {
        document_open();
        list_open(given(arguments, OPT_SUMMARY) ? "summary" : "typeinfos");
    }
    enum exit_status status = EXIT_CLEAN;
    /* A drawing spans all the files, so they are kept until the end. */
    zti_file **kept = allocate(paths.count, sizeof(zti_file *));
    size_t kept_count = 0;
    for (size_t i = 0; i < paths.count && !ferror(stdout); i++) {
        progress_show(i, paths);
        zti_error error;
        zti_file *file = zti_file_read_arch(paths.items[i], value_of(arguments, OPT_ARCH),
                                            read_flags(arguments), &error);
        if (!file) {
            status = complain(error.message);
        } else if (drawings) {
            kept[kept_count++] = file;
        } else {
            list_file(&listing, file);
            zti_file_free(file);
        }
    }
    progress_clear();
    if (given(arguments, OPT_SUMMARY))
        print_summary(&listing.summary, as_json);
    if (as_json) {
        list_close();
        document_close();
    }
    if (kept_count)
        status = worse(status, print_hierarchy(&listing.filter, kept, kept_count));
    for (size_t i = 0; i < kept_count; i++)
        zti_file_free(kept[i]);
    free(kept);
    return status;
}

const struct command nm_command = {
    "nm",
    "[OPTION]... FILE...",
    "List every type_info in a file, with a symbol or without",
    "  zti nm -C -l libfoo.so\n"
    "  zti nm --tree --around std::exception libstdc++.so.6\n"
    "  zti nm --summary app\n",
    {OPT_DEMANGLE,  OPT_LONG,     OPT_DYNAMIC, OPT_EXTERN,  OPT_UNDEFINED, OPT_DEFINED,
     OPT_FILE_NAME, OPT_SIZE,     OPT_NUMERIC, OPT_NO_SORT, OPT_REVERSE,   OPT_JUST_SYMBOLS,
     OPT_KIND,      OPT_MATCH,    OPT_TREE,    OPT_DOT,     OPT_AROUND,    OPT_SUMMARY,
     OPT_JSON,      OPT_BASELINE, OPT_ARCH},
    1,
    SIZE_MAX,
    run,
};
