/* `zti nm`: reads each file, and hands the chosen records to one way of showing them. */
#include "baseline.h"
#include "nm_draw.h"
#include "nm_entry.h"
#include "nm_summary.h"
#include "nm_vtable.h"
#include "record_json.h"
#include "records.h"
#include "terminal.h"
#include "vtable_json.h"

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
    if (module->arch && !given(arguments, OPT_ARCH)) {
        printf("\n%s%s%s%s (for architecture %s):\n", shown(module->path),
               module->member ? "(" : "", module->member ? shown(module->member) : "",
               module->member ? ")" : "", shown(module->arch));
        return;
    }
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

static void print_typeinfos(const struct arguments *arguments, const zti_module *module,
                            const zti_typeinfo *const *entries, size_t count)
{
    const zti_vtable **vtables = given(arguments, OPT_LONG) ? vtables_by_class(module) : nullptr;
    for (size_t i = 0; i < count; i++) {
        /* Sorting has scattered them, so each is fetched ahead of its turn, and then its name. */
        if (i + LOOKAHEAD < count) {
            __builtin_prefetch(entries[i + LOOKAHEAD]);
            __builtin_prefetch(entries[i + LOOKAHEAD / 2]->symbol);
        }
        char *name = given(arguments, OPT_DEMANGLE) ? demangled(entries[i]->symbol, 0) : nullptr;
        print_entry(arguments, module, entries[i], name);
        free(name);
        if (vtables)
            print_decoding(entries[i]);
        if (vtables && vtables[entries[i] - module->typeinfos])
            print_vtable_place(vtables[entries[i] - module->typeinfos]);
    }
    free(vtables);
}

static void print_entries(const struct arguments *arguments, const zti_module *module,
                          const zti_typeinfo *const *entries, size_t count)
{
    if (!given(arguments, OPT_JSON))
        (given(arguments, OPT_VTABLES) ? print_vtables : print_typeinfos)(arguments, module,
                                                                          entries, count);
    else if (!given(arguments, OPT_VTABLES))
        print_typeinfos_json(module, entries, count);
    else
        for (size_t i = 0; i < count; i++)
            print_vtable_json(module, vtable_of(entries[i]), false);
}

static size_t count_vtables(const zti_module *module)
{
    size_t count = 0;
    while (zti_module_vtable(module, count))
        count++;
    return count;
}

/* Gives the number of entries shown. */
static size_t list_module(struct listing *listing, const zti_module *module, bool is_first,
                          bool has_siblings)
{
    const struct arguments *arguments = listing->arguments;
    const bool of_vtables = given(arguments, OPT_VTABLES);
    const size_t total = of_vtables ? count_vtables(module) : module->typeinfo_count;
    const zti_typeinfo **entries = allocate(total, sizeof(zti_typeinfo *));
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        const zti_typeinfo *record =
            of_vtables ? &zti_module_vtable(module, i)->head : &module->typeinfos[i];
        if (!filter_accepts(&listing->filter, record))
            continue;
        if (given(arguments, OPT_SUMMARY))
            summary_add(&listing->summary, record);
        else
            entries[count++] = record;
    }
    const bool sorts = !given(arguments, OPT_NO_SORT);
    if (sorts && !zti_sort(entries, count, given(arguments, OPT_NUMERIC), nullptr))
        must(nullptr);
    if (sorts && given(arguments, OPT_REVERSE))
        reverse(entries, count);
    if (count) {
        progress_clear();
        print_heading(arguments, module, is_first, has_siblings);
        print_entries(arguments, module, entries, count);
    }
    free(entries);
    return count;
}

static void list_file(struct listing *listing, const zti_file *file)
{
    const zti_module *module = nullptr;
    size_t listed = 0;
    for (size_t i = 0; (module = zti_file_module(file, i)); i++)
        listed += list_module(listing, module, !listed, zti_file_module(file, 1) != nullptr);
}

static unsigned read_flags(const struct arguments *arguments)
{
    const bool is_listing = !given(arguments, OPT_JSON) && !given(arguments, OPT_SUMMARY) &&
                            !given(arguments, OPT_TREE) && !given(arguments, OPT_DOT);
    const bool of_vtables = given(arguments, OPT_VTABLES);
    const bool is_long = given(arguments, OPT_LONG);
    if (!is_listing)
        return of_vtables ? ZTI_READ_VTABLES : 0U;
    /* A long listing of classes says where the vtable of each is. */
    if (of_vtables || is_long)
        return ZTI_READ_VTABLES | (of_vtables && is_long ? 0U : ZTI_READ_NO_ENTRIES);
    return given(arguments, OPT_KIND) ? 0U : ZTI_READ_SHALLOW;
}

static zti_file *read_file(const struct arguments *arguments, const char *path, zti_error *error)
{
    return zti_file_read_arch(path, value_of(arguments, OPT_ARCH),
                              ZTI_READ_MAPPED | read_flags(arguments), error);
}

static enum exit_status run(const struct arguments *arguments)
{
    const zti_strings paths = arguments->operands;
    const bool as_json = given(arguments, OPT_JSON);
    const int drawings = given(arguments, OPT_TREE) + given(arguments, OPT_DOT);
    struct listing listing = {arguments, .summary.of_vtables = given(arguments, OPT_VTABLES)};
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
        list_open(given(arguments, OPT_SUMMARY)   ? "summary"
                  : given(arguments, OPT_VTABLES) ? "vtables"
                                                  : "typeinfos");
    }
    enum exit_status status = EXIT_CLEAN;
    /* A drawing spans all the files, so they are kept until the end. */
    zti_file **kept = allocate(paths.count, sizeof(zti_file *));
    size_t kept_count = 0;
    for (size_t i = 0; i < paths.count && !ferror(stdout); i++) {
        progress_show(i, paths);
        zti_error error;
        zti_file *file = read_file(arguments, paths.items[i], &error);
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
    "List every type_info or vtable in a file, with a symbol or without",
    "  zti nm -C -l libfoo.so\n"
    "  zti nm --vtables -C -l --match Widget libfoo.so\n"
    "  zti nm --tree --around std::exception libstdc++.so.6\n"
    "  zti nm --summary app\n",
    {OPT_VTABLES,      OPT_DEMANGLE,  OPT_LONG,  OPT_DYNAMIC,  OPT_EXTERN,  OPT_UNDEFINED,
     OPT_DEFINED,      OPT_FILE_NAME, OPT_SIZE,  OPT_NUMERIC,  OPT_NO_SORT, OPT_REVERSE,
     OPT_JUST_SYMBOLS, OPT_KIND,      OPT_MATCH, OPT_EXCLUDE,  OPT_TREE,    OPT_DOT,
     OPT_AROUND,       OPT_SUMMARY,   OPT_JSON,  OPT_BASELINE, OPT_ARCH},
    1,
    SIZE_MAX,
    run,
};
