#include "baseline.h"

#include "record_json.h"
#include "vtable_json.h"

#include <stdlib.h>
#include <string.h>

struct item {
    const zti_module *module;
    const zti_typeinfo *head;
    const zti_vtable *vtable; /* or NULL */
    size_t order;
};

struct items {
    struct item *items;
    size_t count;
    uint32_t required; /* traits */
};

static void add_item(struct items *items, struct item item)
{
    if ((item.head->traits & items->required) != items->required &&
        !(item.head->traits & ZTI_FORWARDED))
        return;
    item.order = items->count++;
    if (items->items)
        items->items[item.order] = item;
}

/* With no room yet, only counts. */
static void collect(struct items *items, const zti_file *file, bool vtables)
{
    const zti_module *module = nullptr;
    const zti_vtable *vtable = nullptr;
    items->count = 0;
    for (size_t i = 0; (module = zti_file_module(file, i)); i++) {
        for (size_t j = 0; !vtables && j < module->typeinfo_count; j++)
            add_item(items, (struct item){module, &module->typeinfos[j]});
        for (size_t j = 0; vtables && (vtable = zti_module_vtable(module, j)); j++)
            add_item(items, (struct item){module, &vtable->head, vtable});
    }
}

static int compare_texts(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_names(const struct item *a, const struct item *b)
{
    int order = strcmp(a->head->symbol, b->head->symbol);
    order = order ? order : compare_texts(a->module->arch, b->module->arch);
    return order ? order : compare_texts(a->head->version, b->head->version);
}

static int compare_items(const void *left, const void *right)
{
    const struct item *a = left;
    const struct item *b = right;
    const int order = compare_names(a, b);
    return order ? order : a->order < b->order ? -1 : 1;
}

static void print_items(const zti_file *file, uint32_t required, bool vtables)
{
    struct items items = {.required = required};
    collect(&items, file, vtables);
    items.items = allocate(items.count, sizeof *items.items);
    collect(&items, file, vtables);
    qsort(items.items, items.count, sizeof *items.items, compare_items);
    list_open(vtables ? "vtables" : "typeinfos");
    const struct item *global = nullptr;
    for (const struct item *item = items.items; item < items.items + items.count; item++) {
        /* Of the definitions in an archive, a linker takes the first. */
        if (global && compare_names(global, item) == 0)
            continue;
        global = item->head->traits & ZTI_GLOBAL ? item : nullptr;
        if (vtables)
            print_vtable_json(item->module, item->vtable, true);
        else
            print_portable_typeinfo(item->module, item->head);
    }
    list_close();
    free(items.items);
}

/* So that diff can tell what was absent from what was not saved. */
static void print_recorded(const zti_file *file, bool exported_only)
{
    bool are_libraries = true;
    const zti_module *module = nullptr;
    for (size_t i = 0; (module = zti_file_module(file, i)); i++)
        are_libraries &= module->kind == ZTI_MODULE_LIBRARY;
    const char *words[4] = {"contents"};
    size_t count = 1;
    if (are_libraries) {
        words[count++] = "versions";
        words[count++] = "default-versions";
    }
    if (!exported_only)
        words[count++] = "unexported";
    json_object *record = record_new();
    put_texts(record, "recorded", (zti_strings){words, count});
    document_add_fields(record);
}

static bool holds_text(const zti_file *file)
{
    const zti_module *module = nullptr;
    for (size_t i = 0; (module = zti_file_module(file, i)); i++)
        if (!module->triple)
            return true;
    return false;
}

static bool has_other_options(const struct arguments *arguments)
{
    for (const enum option_id *id = arguments->command->options; *id != OPT_END; id++)
        if (given(arguments, *id) && *id != OPT_BASELINE && *id != OPT_DYNAMIC &&
            *id != OPT_EXTERN && *id != OPT_DEFINED && *id != OPT_JSON && *id != OPT_ARCH)
            return true;
    return false;
}

enum exit_status print_baseline(const struct arguments *arguments)
{
    if (arguments->operands.count != 1 || has_other_options(arguments))
        return usage_error(arguments, "--baseline saves all of one file, or with -D its exports");
    zti_error error;
    progress_show(0, arguments->operands);
    zti_file *file = zti_file_read_arch(arguments->operands.items[0], value_of(arguments, OPT_ARCH),
                                        ZTI_READ_MAPPED | ZTI_READ_VTABLES, &error);
    if (!file)
        return complain(error.message);
    const bool exported_only = given(arguments, OPT_DYNAMIC) || given(arguments, OPT_EXTERN);
    const uint32_t required = ZTI_DEFINED | (exported_only ? ZTI_EXPORTED : 0U);
    document_open();
    /* What text records is evident from its records. */
    const bool is_text = holds_text(file);
    if (!is_text)
        print_recorded(file, exported_only);
    struct items vtables = {.required = required};
    collect(&vtables, file, true);
    print_items(file, required, false);
    if (!is_text || vtables.count)
        print_items(file, required, true);
    document_close();
    zti_file_free(file);
    return EXIT_CLEAN;
}
