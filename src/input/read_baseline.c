#include "input/read_baseline.h"

#include "abi/apple.h"
#include "abi/layout.h"
#include "base/str.h"
#include "input/recorded.h"
#include "text/json_fields.h"
#include "text/json_walk.h"

struct reading {
    struct module *module;
    struct fields fields;
    bool has_schema;
    unsigned arrays;   /* RECORDS_TYPEINFOS and RECORDS_VTABLES */
    unsigned declared; /* by --baseline, which always declares the oddities */
    unsigned evident;  /* from the records */
    bool has_definitions;
};

bool is_baseline(struct span text, struct read_options options)
{
    if (!span_contains(text, "\"schema\""))
        return false;
    const bool is_json = span_starts(trim(text), "{");
    const bool is_listing =
        span_contains(text, "\"typeinfos\"") || span_contains(text, "\"vtables\"");
    return options.flags & READ_LOGS ? is_json && is_listing : is_json || is_listing;
}

void baseline_slices(struct span text, struct slices *slices)
{
    slices->count = 0;
    while ((text = span_find(text, "\"arch\"")).size) {
        struct span name = {};
        text = span_from(text, strlen("\"arch\""));
        next_field(&text, "\"", &name);
        const bool is_key = span_is(trim(name), ":") && next_field(&text, "\"", &name);
        const struct apple_arch *arch = is_key ? apple_arch_by_name(name) : nullptr;
        add_slice(slices, arch ? arch->name : nullptr);
    }
}

static const char *kind_name(int kind)
{
    return zti_kind_name((zti_kind)kind);
}

static const char *role_name(int role)
{
    return zti_role_name((zti_role)role);
}

static uint32_t traits_in(struct fields *fields, json_object *object, char letter)
{
    const char *visibility = text_field(fields, object, "visibility");
    const bool is_defined = flag_field(fields, object, "defined");
    uint32_t traits = is_defined ? ZTI_DEFINED : 0;
    require_field(fields, "defined", has_field(object, "defined"));
    require_field(fields, "visibility",
                  !visibility || has_word("exported hidden no-symbol", visibility));
    if (letter < 'a' || strchr("iuvw", letter))
        traits |= ZTI_GLOBAL;
    if (strchr("VWvw", letter))
        traits |= ZTI_WEAK;
    if (is_defined && (!visibility || equal(visibility, "exported")))
        traits |= ZTI_EXPORTED | ZTI_GLOBAL;
    if (same(visibility, "no-symbol"))
        traits |= ZTI_UNNAMED;
    if (!is_defined && same(text_field(fields, object, "import"), "copy-relocation"))
        traits |= ZTI_DEFINED | ZTI_COPIED;
    if (has_field(object, "default_version") && !flag_field(fields, object, "default_version"))
        traits |= ZTI_OLD_VERSION;
    return traits | (flag_field(fields, object, "optional") ? ZTI_OPTIONAL : 0U) |
           (flag_field(fields, object, "forwarded") ? ZTI_FORWARDED | ZTI_EXPORTED : 0U);
}

/* What a type_info and a vtable have in common. */
static zti_typeinfo read_head(struct reading *reading, json_object *object, const char *kinds)
{
    struct fields *fields = &reading->fields;
    const char *symbol = text_field(fields, object, "symbol");
    const char *letter = text_field(fields, object, "letter");
    const bool is_sound = symbol && strlen(symbol) > PREFIX_LENGTH &&
                          (starts_with(symbol, "_ZT") ? strchr(kinds, symbol[strlen("_ZT")])
                                                      : strstr(symbol, " for "));
    require_field(fields, "symbol", is_sound);
    zti_typeinfo head = {is_sound ? symbol : INFO_PREFIX, text_field(fields, object, "version"),
                         number_field(fields, object, "address"),
                         number_field(fields, object, "size"),
                         .letter = (char)(letter && letter[0] ? letter[0] : 'D')};
    head.traits = traits_in(fields, object, head.letter);
    if (is_own(&head)) {
        reading->has_definitions = true;
        reading->evident |= (has_field(object, "size") ? RECORDS_CONTENTS : 0U) |
                            (head.version ? RECORDS_VERSIONS : 0U) |
                            (head.traits & ZTI_OLD_VERSION ? RECORDS_DEFAULTS : 0U) |
                            (head.traits & ZTI_GLOBAL ? 0U : RECORDS_UNEXPORTED);
    }
    return head;
}

static size_t length_of(json_object *array)
{
    return array ? json_object_array_length(array) : 0;
}

static void read_bases(struct fields *fields, json_object *array, zti_typeinfo *record)
{
    zti_base *bases = array ? arena_array(fields->arena, length_of(array), sizeof *bases) : nullptr;
    for (size_t i = 0; bases && i < length_of(array); i++) {
        json_object *base = json_object_array_get_idx(array, i);
        const char *symbol = text_field(fields, base, "symbol");
        require_field(fields, "bases", symbol);
        bases[record->base_count++] =
            (zti_base){symbol, nullptr, signed_field(fields, base, "offset"),
                       flag_field(fields, base, "virtual"), flag_field(fields, base, "public")};
    }
    record->bases = bases;
}

static bool read_typeinfo(struct reading *reading, json_object *object)
{
    struct fields *fields = &reading->fields;
    zti_typeinfo record = read_head(reading, object, "I");
    record.kind = (zti_kind)named_field(fields, object, "kind", kind_name);
    record.name = text_field(fields, object, "name");
    if (!has_field(object, "name") && has_field(object, "size") && is_own(&record))
        record.name = name_in(record.symbol);
    record.flags = (uint32_t)number_field(fields, object, "flags");
    record.pointee = (zti_ref){text_field(fields, object, "pointee"),
                               signed_field(fields, object, "pointee_offset")};
    record.member_of = text_field(fields, object, "member_of");
    record.vptr =
        (zti_ref){text_field(fields, object, "vptr"), signed_field(fields, object, "vptr_offset")};
    record.traits |= (has_field(object, "vptr_offset") ? ZTI_ODD_VPTR : 0U) |
                     (flag_field(fields, object, "incomplete") ? ZTI_INCOMPLETE : 0U);
    read_bases(fields, field_of(fields, object, "bases", json_type_array), &record);
    return VEC_PUSH(&reading->module->records, record);
}

static zti_entry read_entry(struct fields *fields, json_object *object)
{
    static const struct {
        const char *key;
        uint32_t flag;
    } flags[] = {{"unnamed", ZTI_ENTRY_HAS_ADDRESS}, {"pure", ZTI_ENTRY_PURE},
                 {"deleted", ZTI_ENTRY_DELETED},     {"thunk", ZTI_ENTRY_THUNK},
                 {"folded", ZTI_ENTRY_FOLDED},       {"unsure", ZTI_ENTRY_UNSURE},
                 {"weak", ZTI_ENTRY_WEAK},           {"sole", ZTI_ENTRY_SOLE}};
    require_field(fields, "role", has_field(object, "role"));
    zti_entry entry = {(uint32_t)number_field(fields, object, "offset"),
                       (zti_role)named_field(fields, object, "role", role_name),
                       has_field(object, "address") ? ZTI_ENTRY_HAS_ADDRESS : 0U,
                       text_field(fields, object, "symbol"),
                       number_field(fields, object, "address")};
    entry.value = signed_field(fields, object, entry.role == ZTI_ROLE_VPTR ? "addend" : "value");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        entry.flags |= flag_field(fields, object, flags[i].key) ? flags[i].flag : 0;
    return entry;
}

static bool read_vtable(struct reading *reading, json_object *object)
{
    struct fields *fields = &reading->fields;
    struct module *module = reading->module;
    if (!VEC_PUSH(&module->vtable_symbols, read_head(reading, object, "VTC")) ||
        !module_list_vtables(module, nullptr))
        return false;
    struct vtable *vtable = &module->vtables.items[module->vtables.count - 1];
    json_object *array = field_of(fields, object, "entries", json_type_array);
    zti_entry *entries = arena_array(fields->arena, length_of(array), sizeof *entries);
    for (size_t i = 0; entries && i < length_of(array); i++)
        entries[vtable->info.entry_count++] =
            read_entry(fields, json_object_array_get_idx(array, i));
    vtable->entries = entries;
    vtable->info.flags = (length_of(array) ? ZTI_VTABLE_HAS_ENTRIES : 0U) |
                         (flag_field(fields, object, "open_start") ? ZTI_VTABLE_OPEN_START : 0U) |
                         (flag_field(fields, object, "open_end") ? ZTI_VTABLE_OPEN_END : 0U);
    reading->evident |= length_of(array) ? RECORDS_CONTENTS : 0U;
    return true;
}

static void read_declaration(struct reading *reading, json_object *word)
{
    static const struct {
        const char *word;
        enum recorded what;
    } words[] = {{"contents", RECORDS_CONTENTS},
                 {"versions", RECORDS_VERSIONS},
                 {"default-versions", RECORDS_DEFAULTS},
                 {"unexported", RECORDS_UNEXPORTED}};
    reading->declared |= RECORDS_ODDITIES;
    for (size_t i = 0; json_object_is_type(word, json_type_string) && i < COUNT_OF(words); i++)
        reading->declared |= same(json_object_get_string(word), words[i].word) ? words[i].what : 0;
}

/* Keys that it does not know are those of later releases. */
static bool visit(void *context, const char *key, json_object *value, zti_error *error)
{
    struct reading *reading = context;
    const unsigned array = equal(key, "typeinfos") ? RECORDS_TYPEINFOS
                           : equal(key, "vtables") ? RECORDS_VTABLES
                                                   : 0;
    if (equal(key, "schema")) {
        reading->has_schema = true;
        return (json_object_is_type(value, json_type_int) && json_object_get_int64(value) == 1) ||
               bad_input(error, "JSON of another schema than 1, which this zti cannot read");
    }
    if (equal(key, "recorded"))
        read_declaration(reading, value);
    reading->arrays |= array;
    const char *arch = array && value ? text_field(&reading->fields, value, "arch") : nullptr;
    if (arch && reading->module->info.arch && !equal(arch, reading->module->info.arch))
        return true;
    if (array && value && !(array == RECORDS_VTABLES ? read_vtable : read_typeinfo)(reading, value))
        return no_memory(error);
    return arena_ok(reading->fields.arena, error) &&
           (!reading->fields.bad_key ||
            bad_input(error, "a record whose '%s' is missing or wrong", reading->fields.bad_key));
}

bool module_read_baseline(struct module *module, struct arena *arena, struct span text,
                          struct read_options options, zti_error *error)
{
    struct reading reading = {module, {arena}};
    if (!json_walk(text, visit, &reading, error))
        return false;
    if (!reading.has_schema || !reading.arrays)
        return bad_input(error, "JSON that lists no symbols; save it with zti nm --baseline");
    if (!reading.has_definitions)
        reading.evident = RECORDS_CONTENTS;
    if (!(options.flags & READ_VTABLES))
        module->vtables.count = 0;
    module->saved = reading.arrays | (reading.declared ? reading.declared : reading.evident);
    module->list.has_versions = module->saved & RECORDS_VERSIONS;
    module->list.marks_defaults = module->saved & RECORDS_DEFAULTS;
    module->info.kind = ZTI_MODULE_LIST;
    return true;
}
