#include "record_json.h"

#include "records.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

static void put_symbol_and_type(json_object *object, const char *symbol)
{
    char *type = demangled(symbol, ZTI_DEMANGLE_TYPE);
    set_text(object, "symbol", symbol);
    set_text(object, "type", type);
    free(type);
}

static bool has_own_name(const zti_typeinfo *record)
{
    return record->name && strcmp(record->name, record->symbol + strlen("_ZTI")) != 0;
}

void put_linkage(json_object *object, const zti_typeinfo *record)
{
    put_flag(object, "defined", is_defined_here(record));
    put_text(object, "letter", (char[]){record->letter, '\0'});
    put_optional(object, "version", record->version);
    if (record->traits & ZTI_OLD_VERSION)
        put_flag(object, "default_version", false);
    if (record->traits & ZTI_OPTIONAL)
        put_flag(object, "optional", true);
    if (record->traits & ZTI_FORWARDED)
        put_flag(object, "forwarded", true);
    if (!is_defined_here(record))
        put_text(object, "import", record->traits & ZTI_COPIED ? "copy-relocation" : "undefined");
    else
        put_text(object, "visibility",
                 record->traits & ZTI_EXPORTED  ? "exported"
                 : record->traits & ZTI_UNNAMED ? "no-symbol"
                                                : "hidden");
}

/* All but the names and the place. */
static void put_details(json_object *object, const zti_typeinfo *record)
{
    put_text(object, "kind", zti_kind_name(record->kind));
    put_linkage(object, record);
    if (record->traits & ZTI_PRIVATE)
        put_flag(object, "private", true);
    if (record->flags || record->pointee.symbol || record->kind == ZTI_KIND_VMI_CLASS)
        put_number(object, "flags", record->flags);
    put_optional(object, "pointee", record->pointee.symbol);
    put_optional(object, "member_of", record->member_of);
    json_object *bases = put_array(object, "bases");
    for (uint32_t i = 0; i < record->base_count; i++) {
        json_object *base = append_record(bases);
        put_symbol_and_type(base, record->bases[i].symbol);
        put_signed(base, "offset", record->bases[i].offset);
        put_flag(base, "virtual", record->bases[i].is_virtual);
        put_flag(base, "public", record->bases[i].is_public);
    }
}

/* Most classes have the same details as some other: the same base, version and linkage. */
struct known_details {
    const zti_typeinfo *record;
    char *text;
};

static const char *first_base(const zti_typeinfo *record)
{
    return record->base_count ? record->bases[0].symbol : nullptr;
}

/* Equal strings at different addresses only cost a second serialisation. */
static bool same_details(const zti_typeinfo *a, const zti_typeinfo *b)
{
    const uint32_t unshown = ZTI_INTERPOSABLE | ZTI_NAME_INTERPOSABLE | ZTI_LAMBDA;
    return a->kind == b->kind && !((a->traits ^ b->traits) & ~unshown) && a->letter == b->letter &&
           a->version == b->version && a->flags == b->flags && a->kind != ZTI_KIND_VMI_CLASS &&
           a->base_count <= 1 && b->base_count <= 1 && first_base(a) == first_base(b) &&
           a->pointee.symbol == b->pointee.symbol && a->member_of == b->member_of;
}

static const char *details_of(struct known_details *known, size_t count, const zti_module *module,
                              const zti_typeinfo *record)
{
    const uint32_t hash = (uint32_t)(uintptr_t)first_base(record) ^ (record->traits & ZTI_PRIVATE) ^
                          (uint32_t)record->letter;
    known += (hash * UINT32_C(0x9e3779b1) >> 8) % count;
    if (known->record && same_details(known->record, record))
        return known->text;
    json_object *object = record_new();
    put_text(object, "file", module->path);
    put_optional(object, "member", module->member);
    put_optional(object, "arch", module->arch);
    put_details(object, record);
    free(known->text);
    *known = (struct known_details){record, serialise_fields(object)};
    return known->text;
}

void print_typeinfos_json(const zti_module *module, const zti_typeinfo *const *records,
                          size_t count)
{
    struct known_details *known = allocate(count, sizeof *known);
    json_object *objects[4] = {}; /* one for each set of keys */
    for (size_t i = 0; i < count; i++) {
        const zti_typeinfo *record = records[i];
        const bool has_name = has_own_name(record);
        json_object **object = &objects[2 * has_place(module, record) + has_name];
        *object = *object ? *object : record_new();
        put_symbol_and_type(*object, record->symbol);
        if (has_place(module, record)) {
            set_number(*object, "address", record->address);
            set_number(*object, "size", record->size);
        }
        if (has_name)
            set_text(*object, "name", record->name);
        list_add_with(json_object_get(*object), details_of(known, count, module, record));
    }
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        json_object_put(objects[i]);
    for (size_t i = 0; i < count; i++)
        free(known[i].text);
    free(known);
}

void print_portable_typeinfo(const zti_module *module, const zti_typeinfo *record)
{
    json_object *object = record_new();
    put_symbol_and_type(object, record->symbol);
    put_optional(object, "arch", module->arch);
    if (module->triple || record->size)
        put_number(object, "size", record->size);
    if (has_own_name(record) || (!record->name && module->triple && is_defined_here(record)))
        put_text(object, "name", record->name);
    put_details(object, record);
    if (record->traits & ZTI_INCOMPLETE)
        put_flag(object, "incomplete", true);
    if (record->pointee.offset)
        put_signed(object, "pointee_offset", record->pointee.offset);
    if (record->traits & ZTI_ODD_VPTR) {
        put_optional(object, "vptr", record->vptr.symbol);
        put_signed(object, "vptr_offset", record->vptr.offset);
    }
    list_add(object);
}
