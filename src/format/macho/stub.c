#include "format/macho/stub.h"

#include "abi/apple.h"
#include "base/str.h"
#include "format/macho/stub_yaml.h"

#include <json-c/json_tokener.h>

/*
 * The versions give the same things different names, and none gives a name another meaning. So one
 * reader serves them all, by asking for every name.
 */
static const char *const symbol_sections[] = {"exports", "reexports", "exported_symbols",
                                              "reexported_symbols"};
static const char *const reexport_lists[][2] = {{"exports", "re-exports"},
                                                {"reexported-libraries", "libraries"},
                                                {"reexported_libraries", "names"}};
static const struct {
    const char *key;
    bool is_weak;
} symbol_lists[] = {
    {"symbols"}, {"weak-def-symbols", true}, {"weak-symbols", true}, {"global"}, {"weak", true}};

struct reader {
    struct stub *stub;
    json_object *own;             /* the library that it is the stub of */
    VEC(json_object *) libraries; /* that one, and the others that it describes */
    struct names install_names;   /* numbered as they are */
    const char *arch;
    bool is_damaged; /* a list is something else */
    zti_error *error;
};

/* Past comments, and YAML's directives. */
static struct span body_of(struct span text)
{
    text = trim(text);
    while (span_starts(text, "#") || span_starts(text, "%"))
        text = trim(span_find(text, "\n"));
    return text;
}

bool is_stub(struct span text)
{
    text = body_of(text);
    /* LLVM writes the version last, so a stub that was cut short is known by its first key. */
    if (span_starts(text, "{")) {
        const struct span key = trim(span_from(text, 1));
        return span_starts(key, "\"main_library\"") || span_starts(key, "\"libraries\"") ||
               span_contains(text, "\"tapi_tbd_version\"");
    }
    const struct span rest = body_of(span_from(text, strlen("---")));
    return span_starts(text, "---") &&
           (span_starts(rest, "!tapi-tbd") || span_starts(rest, "archs:") ||
            span_contains(rest, "\ninstall-name:"));
}

static json_object *field(json_object *object, const char *key)
{
    return json_object_is_type(object, json_type_object) ? json_object_object_get(object, key)
                                                         : nullptr;
}

static const char *text_of(json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : nullptr;
}

/* NULL past the end. YAML's empty value stands for an empty list. */
static json_object *item(struct reader *reader, json_object *list, size_t index)
{
    if (json_object_is_type(list, json_type_array))
        return json_object_array_get_idx(list, index);
    reader->is_damaged |= list && !same(text_of(list), "");
    return nullptr;
}

/* "arm64" or "arm64-macos", of a library or of one of its sections. NULL past the end. */
static const char *target_at(struct reader *reader, json_object *owner, size_t index)
{
    json_object *list = field(owner, "archs");
    list = list ? list : field(owner, "targets");
    list = list ? list : field(owner, "target_info");
    json_object *target = item(reader, list, index);
    return text_of(field(target, "target") ? field(target, "target") : target);
}

static struct span arch_in(const char *target)
{
    return (struct span){target, strcspn(target, "-")};
}

static const char *target_for(struct reader *reader, json_object *owner, const char *arch)
{
    const char *target = nullptr;
    for (size_t i = 0; (target = target_at(reader, owner, i)) && !span_is(arch_in(target), arch);)
        i++;
    return target;
}

/* A section that names no target is for all. */
static bool applies(struct reader *reader, json_object *section)
{
    return !target_at(reader, section, 0) || target_for(reader, section, reader->arch);
}

static const char *install_name_of(struct reader *reader, json_object *library)
{
    const char *name = text_of(field(library, "install-name"));
    return name ? name : text_of(field(item(reader, field(library, "install_names"), 0), "name"));
}

static bool add_library(struct reader *reader, json_object *library)
{
    const char *name = install_name_of(reader, library);
    if (!name || !target_at(reader, library, 0))
        return bad_input(reader->error, "damaged stub: a library has no install name or no target");
    return names_has(&reader->install_names, name) ||
           (names_add(&reader->install_names, name) != NOT_FOUND &&
            VEC_PUSH(&reader->libraries, library)) ||
           no_memory(reader->error);
}

static json_object *parse_json(struct span text, zti_error *error)
{
    json_tokener *tokener = json_tokener_new_ex(DEEPEST_STUB);
    json_object *tree =
        tokener ? json_tokener_parse_ex(tokener, text.data, (int)text.size) : nullptr;
    if (!tree && tokener && json_tokener_get_error(tokener) != json_tokener_success)
        error_set(error, ZTI_BAD_INPUT, "damaged stub: at byte %zu: %s",
                  json_tokener_get_parse_end(tokener),
                  json_tokener_get_error(tokener) == json_tokener_continue
                      ? "it ends too soon"
                      : json_tokener_error_desc(json_tokener_get_error(tokener)));
    else if (!tree)
        (void)no_memory(error);
    if (tokener)
        json_tokener_free(tokener);
    return tree;
}

static bool parse(struct reader *reader, struct span text)
{
    if (text.size > LARGEST_STUB)
        return bad_input(reader->error, "a stub past the limit of %d MiB", LARGEST_STUB >> 20);
    const bool is_json = span_starts(body_of(text), "{");
    json_object *tree = reader->stub->tree =
        is_json ? parse_json(body_of(text), reader->error) : parse_yaml(text, reader->error);
    if (!tree)
        return false;
    json_object *own = reader->own = is_json ? field(tree, "main_library") : item(reader, tree, 0);
    json_object *version = is_json ? field(tree, "tapi_tbd_version") : field(own, "tbd-version");
    if (version && json_object_get_int(version) != (is_json ? 5 : 4))
        return bad_input(reader->error, "a stub of version %d; zti reads versions 1 to 5",
                         (int)json_object_get_int(version));
    bool ok = add_library(reader, own);
    json_object *other = nullptr;
    for (size_t i = 0; ok && (other = item(reader, is_json ? field(tree, "libraries") : tree, i));
         i++)
        ok = add_library(reader, other);
    return ok;
}

static bool list_archs(struct reader *reader, struct span text, struct slices *slices)
{
    const char *name = nullptr;
    slices->count = 0;
    for (size_t i = 0; (name = target_at(reader, reader->own, i)); i++) {
        const struct apple_arch *arch = apple_arch_by_name(arch_in(name));
        zti_target target;
        if (arch && apple_target(&target, arch, NO_PLATFORM, 0) && !slice_for(slices, arch->name))
            slices->items[slices->count++] = (struct slice){arch->name, text};
    }
    return slices->count || bad_input(reader->error, "a stub for no architecture that zti knows");
}

static bool add_symbols(struct reader *reader, json_object *section)
{
    struct stub *stub = reader->stub;
    for (size_t i = 0; i < COUNT_OF(symbol_lists); i++) {
        json_object *list = field(section, symbol_lists[i].key);
        const char *name = nullptr;
        for (size_t j = 0; (name = text_of(item(reader, list, j))); j++) {
            const size_t number = names_add(&stub->symbols, name);
            if (number == NOT_FOUND || (number == stub->is_weak.count &&
                                        !VEC_PUSH(&stub->is_weak, symbol_lists[i].is_weak)))
                return no_memory(reader->error);
        }
    }
    return true;
}

static bool add_reexports(struct reader *reader, json_object *list)
{
    const char *name = nullptr;
    for (size_t i = 0; (name = text_of(item(reader, list, i))); i++)
        if (names_add(&reader->stub->reexports, name) == NOT_FOUND)
            return no_memory(reader->error);
    return true;
}

static bool read_library(struct reader *reader, json_object *library)
{
    bool ok = true;
    json_object *section = nullptr;
    for (size_t i = 0; i < COUNT_OF(symbol_sections); i++)
        for (size_t j = 0; ok && (section = item(reader, field(library, symbol_sections[i]), j));
             j++)
            ok = !applies(reader, section) ||
                 (add_symbols(reader, section) && add_symbols(reader, field(section, "data")) &&
                  add_symbols(reader, field(section, "text")));
    for (size_t i = 0; i < COUNT_OF(reexport_lists); i++)
        for (size_t j = 0; ok && (section = item(reader, field(library, reexport_lists[i][0]), j));
             j++)
            ok = !applies(reader, section) ||
                 add_reexports(reader, field(section, reexport_lists[i][1]));
    return ok;
}

static bool read_libraries(struct reader *reader)
{
    struct stub *stub = reader->stub;
    bool ok = read_library(reader, reader->own);
    for (size_t i = 0; ok && i < stub->reexports.list.count; i++) {
        const struct dependency dependency = {stub->reexports.list.items[i], .reexported = true};
        const size_t number = names_find(&reader->install_names, dependency.name);
        if (number != NOT_FOUND)
            ok = read_library(reader, reader->libraries.items[number]);
        else if (stub->dependencies.count == MOST_DEPENDENCIES)
            ok = bad_input(reader->error, "past the limit of %d dependencies", MOST_DEPENDENCIES);
        else
            ok = VEC_PUSH(&stub->dependencies, dependency) || no_memory(reader->error);
    }
    return ok && (!reader->is_damaged ||
                  bad_input(reader->error, "damaged stub: where a list belongs, there is none"));
}

static enum platform platform_named(const char *name)
{
    static const char *const names[PLATFORM_COUNT] = {
        [MACOS] = "macos macosx zippered",
        [IOS] = "ios",
        [TVOS] = "tvos",
        [WATCHOS] = "watchos",
        [CATALYST] = "maccatalyst iosmac ios-macabi",
        [IOS_SIMULATOR] = "ios-simulator",
        [TVOS_SIMULATOR] = "tvos-simulator",
        [WATCHOS_SIMULATOR] = "watchos-simulator",
        [DRIVERKIT] = "driverkit",
        [XROS] = "xros",
        [XROS_SIMULATOR] = "xros-simulator",
    };
    for (enum platform each = MACOS; name && each < PLATFORM_COUNT; each++)
        if (has_word(names[each], name))
            return each;
    return NO_PLATFORM;
}

/* The system's libraries are often built for one flavour of a processor, and serve the others. */
static bool choose_arch(struct reader *reader, const char *arch)
{
    json_object *library = reader->own;
    const char *sibling = equal(arch, "arm64")     ? "arm64e"
                          : equal(arch, "x86_64h") ? "x86_64"
                                                   : arch;
    reader->arch = target_for(reader, library, arch) ? arch : sibling;
    const char *target = target_for(reader, library, reader->arch);
    const char *dash = target ? strchr(target, '-') : nullptr;
    const enum platform platform =
        platform_named(dash ? dash + 1 : text_of(field(library, "platform")));
    struct slices slices;
    return (target &&
            apple_target(&reader->stub->target, apple_arch_by_name(span_of(arch)), platform, 0)) ||
           (list_archs(reader, span_of(""), &slices) && no_slice_for(&slices, arch, reader->error));
}

static void reader_free(struct reader *reader)
{
    free(reader->libraries.items);
    names_free(&reader->install_names);
}

bool stub_slices(struct span text, struct slices *slices, zti_error *error)
{
    struct stub stub = {};
    struct reader reader = {&stub, .error = error};
    const bool ok = parse(&reader, text) && list_archs(&reader, text, slices);
    reader_free(&reader);
    stub_free(&stub);
    return ok;
}

bool stub_read(struct stub *stub, struct span text, const char *arch, zti_error *error)
{
    *stub = (struct stub){};
    struct reader reader = {stub, .error = error};
    const bool ok = parse(&reader, text) && choose_arch(&reader, arch) && read_libraries(&reader);
    stub->install_name = install_name_of(&reader, reader.own);
    reader_free(&reader);
    return ok;
}

void stub_free(struct stub *stub)
{
    names_free(&stub->symbols);
    names_free(&stub->reexports);
    free(stub->is_weak.items);
    free(stub->dependencies.items);
    json_object_put(stub->tree);
}
