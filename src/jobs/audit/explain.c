/* The causes that a definition shows. Where there is none, the runtime or the class must tell. */
#include "jobs/audit/explain.h"

#include "abi/dialect.h"
#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"
#include "jobs/audit/explain_class.h"
#include "jobs/audit/explain_runtime.h"
#include "link/loaders/system_v.h"

static const char *cure_for_order(const struct scene *scene, const char *provider,
                                  const struct loaded_module *user)
{
    struct report *report = scene->report;
    if (!user)
        return SAY(report, "name %s again at the end of the link line", provider);
    const char *cure =
        SAY(report, "move %s after %s on the link line", provider, loaded_path(user));
    return is_archive_member(user)
               ? SAY(report, "%s; if they need each other, %s", cure, scene->cures->group)
               : cure;
}

static zti_finding too_early(const struct scene *scene, const char *provider, bool is_shared,
                             const struct loaded_module *user)
{
    return (zti_finding){
        .code = "link-order",
        .message = SAY(scene->report, "%s defines it, but comes before %s, and %s", provider,
                       user ? loaded_path(user) : "the code that needs it",
                       is_shared ? "--as-needed drops a library that nothing before it needs"
                                 : "an archive gives only what the files before it need"),
        .cure = cure_for_order(scene, provider, user),
    };
}

zti_finding explain_order(const struct scene *scene, const struct loaded_module *provider,
                          const struct loaded_module *user)
{
    return too_early(scene, provider->cached->file->path, module_is_linked(module_of(provider)),
                     user);
}

zti_finding explain_offer(const struct scene *scene, const struct need *need,
                          const struct offer *offer)
{
    struct report *report = scene->report;
    if (offer->is_on_line)
        return too_early(scene, offer->path, false, NULL);
    const bool is_linked = !scene->map->is_link;
    const char *user = loaded_path(need->at.loaded);
    const char *word = offer->name ? SAY(report, "-l%s", offer->name) : offer->path;
    return (zti_finding){
        .code = "undefined",
        .message =
            is_linked
                ? SAY(report, "%s defines it, but %s does not depend on it", offer->path, user)
                : SAY(report, "%s defines it, but is not on the link line", offer->path),
        .cure = is_linked
                    ? SAY(report, "link %s with %s", user, word)
                    : SAY(report, "add %s to the link line, after the files that use it", word),
    };
}

/* The linker has said that it is undefined, and yet these files would resolve it. */
static zti_finding despite(const struct inquiry *inquiry, const struct occurrence *definition)
{
    const struct scene *scene = inquiry->scene;
    struct report *report = scene->report;
    const char *owner = SAY(report, "%s", definition->loaded->cached->file->path);
    zti_finding finding = {
        .code = "undefined",
        .message = SAY(report,
                       "%s defines it, so that link lacked this file, had it too early on its "
                       "line, or had another build of it",
                       owner),
        .cure = SAY(report, "add %s to the link line, after the files that use it", owner),
    };
    if (is_loaders(inquiry)) {
        finding.message = SAY(report,
                              "%s defines it, so that process had not loaded this file, or had "
                              "another build of it",
                              owner);
        finding.cure = SAY(report, "link the library that needs it with %s", owner);
    } else if (scene->told) {
        finding.message = SAY(report, "%s defines it, but the linker did not take it", owner);
        finding.cure = "if that is an archive, bring its index up to date with ranlib; else see "
                       "that no option or linker script discards it";
    }
    return finding;
}

static bool is_too_early(const struct inquiry *inquiry, const struct loaded_module *provider)
{
    const struct scene *scene = inquiry->scene;
    const struct loaded_module *user = inquiry->evidence->last_user;
    if (!scene->cures->group || is_loaders(inquiry) ||
        !(is_archive_member(provider) || module_is_linked(module_of(provider))))
        return false;
    /* Even if the user cannot be read, the linker had this very file and passed it by. */
    return user ? comes_before(&scene->order, provider, user) : scene->told != NULL;
}

static zti_finding wrong_version(const struct inquiry *inquiry, const struct occurrence *definition)
{
    struct report *report = inquiry->scene->report;
    const char *owner = name_of(inquiry->scene, definition->loaded);
    const char *wanted = inquiry->need->at.record->version;
    const char *library = inquiry->need->at.record->library;
    const struct loaded_module *named =
        library ? library_named(inquiry->scene->map, library) : NULL;
    const char *offered = definition->record->version;
    zti_finding finding = {.code = "version",
                           .found = offered ? SAY(report, "%s", offered) : "no version"};
    if (wanted) {
        finding.expected = SAY(report, "%s", wanted);
        finding.message = named && named != definition->loaded && !defines_version(named, wanted)
                              ? SAY(report,
                                    "version %s is needed from %s, which has no such version, "
                                    "whatever %s defines",
                                    wanted, loaded_path(named), owner)
                              : SAY(report, "version %s is needed, and %s has it with %s", wanted,
                                    owner, finding.found);
        finding.cure = "link again against that library, or run with the one it was linked against";
    } else {
        finding.expected = "a default version";
        finding.message =
            SAY(report, "%s has only the non-default version %s", owner, finding.found);
        finding.cure =
            "make that version the default (name@@VERSION), or use a library where it is";
    }
    return needed_code(inquiry->need) ? with_gap_cure(inquiry->scene, finding) : finding;
}

/* The library that an import is bound in, where the loader looks in no other; else NULL. */
static const char *only_library(const struct need *need)
{
    return need->at.record->version ? NULL : need->at.record->library;
}

static zti_finding in_other_library(const struct inquiry *inquiry,
                                    const struct occurrence *definition)
{
    struct report *report = inquiry->scene->report;
    const char *owner = name_of(inquiry->scene, definition->loaded);
    const char *user = loaded_path(inquiry->need->at.loaded);
    return (zti_finding){
        .code = "undefined",
        .message = SAY(report, "%s defines it, but %s imports it from %.500s, which does not",
                       owner, user, only_library(inquiry->need)),
        .cure = SAY(report,
                    "link %s again, or run it with the libraries that it was linked against", user),
    };
}

static bool is_from_missing_library(const struct link_map *map, const struct need *need)
{
    for (size_t i = 0; only_library(need) && i < map->missing.count; i++)
        if (equal(map->missing.items[i].name, only_library(need)))
            return true;
    return false;
}

static zti_finding not_exported(const struct scene *scene, const struct loaded_module *owner)
{
    const struct loader_cures *cures = scene->map->loader->cures;
    return (zti_finding){
        .code = "not-exported",
        .message =
            SAY(scene->report, "%s defines it, but does not export it", name_of(scene, owner)),
        .cure = module_of(owner)->info.kind == ZTI_MODULE_PROGRAM ? cures->export_from_program
                                                                  : cures->export_from_library,
    };
}

static zti_finding hidden_by_link(const struct inquiry *inquiry)
{
    const struct scene *scene = inquiry->scene;
    const char *symbol = need_symbol(inquiry->need);
    const struct occurrence *each = symbol[0] ? definitions_of(scene->map, symbol) : NULL;
    while (each && module_of(each->loaded)->info.kind != ZTI_MODULE_OBJECT)
        each = each->next;
    return (zti_finding){
        .code = "not-exported",
        .message = SAY(scene->report,
                       "%s defines it, but the link hides it from a shared library that needs it",
                       each ? name_of(scene, each->loaded) : "an object"),
        .cure = is_runtimes_job(inquiry->need)
                    ? "let _ZT* through any version script, and leave out --exclude-libs, and "
                      "--hidden if zti wrote it"
                    : scene->map->loader->cures->export_from_library,
    };
}

static zti_finding out_of_sight(const struct inquiry *inquiry, const struct occurrence *definition)
{
    const struct scene *scene = inquiry->scene;
    struct report *report = scene->report;
    const struct loaded_module *user = inquiry->need->at.loaded;
    const char *owner = name_of(scene, definition->loaded);
    if (lacks_import_slot(scene->map, definition, &inquiry->need->at) &&
        (definition->record->traits & ZTI_GLOBAL))
        return (zti_finding){
            .code = "undefined",
            .message = SAY(
                report,
                "%s defines it and is no DLL, but the class is declared __declspec(dllimport) here",
                owner),
            .cure = "compile without dllimport, which a library's headers usually allow with a "
                    "macro such as NAME_STATIC; or link its DLL's import library instead",
        };
    if (!(definition->record->traits & ZTI_EXPORTED))
        return not_exported(scene, definition->loaded);
    if (inquiry->need->at.record->traits & ZTI_RESTRICTED)
        return (zti_finding){
            .code = "not-exported",
            .message = SAY(report,
                           "%s exports it, but it is declared hidden here, so it must be in this "
                           "link's own objects",
                           owner),
            .cure = scene->cures->see_import,
        };
    if (!module_is_linked(module_of(user)))
        return (zti_finding){
            .code = "undefined",
            .message = SAY(report, "%s defines it, but is not on the link line", owner),
            .cure = SAY(report, "link against %s", owner),
        };
    return (zti_finding){
        .code = "undefined",
        .message = SAY(report, "%s defines it, but %s does not depend on it, and it is loaded %s",
                       owner, loaded_path(user),
                       definition->loaded->scope > user->scope ? "later" : "with RTLD_LOCAL"),
        .cure = SAY(report, "link %s against %s", loaded_path(user), owner),
    };
}

static zti_finding under_other_name(const struct inquiry *inquiry)
{
    const struct scene *scene = inquiry->scene;
    struct arena *arena = &scene->report->arena;
    const struct need *need = inquiry->need;
    const struct occurrence *other = inquiry->evidence->other_name;
    const char *spelling = spell_type(arena, NULL, name_in(other->record->symbol));
    const char *owner = name_of(scene, other->loaded);
    const struct loaded_module *user = inquiry->evidence->last_user;
    const struct mismatch mismatch = explain_mismatch(
        arena, (struct name_in_file){need->type, user ? name_of(scene, user) : "its user"},
        (struct name_in_file){spelling, owner});
    return (zti_finding){
        .code = "abi-mismatch",
        .message =
            arena_format(arena, "%s has it under another name, because %s", owner, mismatch.why),
        .expected = arena_copy(arena, need->type),
        .found = spelling,
        .cure = mismatch.cure,
    };
}

/* A runtime's private copy is not the user's to export, nor is a stand-in for an incomplete type.
 */
static bool is_useless(const struct need *need, const struct occurrence *definition)
{
    return (definition->record->traits & ZTI_INCOMPLETE) ||
           (is_runtimes_job(need) && is_in_runtime(definition->loaded));
}

/* Stripping takes a hidden vtable's name, and leaves the type_info beside it to be found. */
static const struct loaded_module *hides_vtable(const struct inquiry *inquiry)
{
    const struct evidence *evidence = inquiry->evidence;
    const struct copies *typeinfo = inquiry->need->letter == 'I' || !evidence->mangled
                                        ? NULL
                                        : copies_named(inquiry->scene->map, 'I', evidence->mangled);
    for (size_t i = 0; typeinfo && !evidence->is_home_a_user && i < typeinfo->count; i++) {
        const struct occurrence *copy = &typeinfo->items[i];
        const struct module *module = module_of(copy->loaded);
        /* A mere user has a copy too on MinGW, or if it throws the class under -fno-rtti. */
        const bool is_home = evidence->home ? evidence->home == copy->loaded
                                            : !module->has_symtab && !inquiry->offer->path;
        if (is_home && module_is_linked(module) && copy->loaded != inquiry->need->at.loaded &&
            !is_useless(inquiry->need, copy))
            return copy->loaded;
    }
    return NULL;
}

static zti_finding exports_only_members(const struct scene *scene, const struct loaded_module *stub)
{
    return (zti_finding){
        .code = "not-exported",
        .message =
            SAY(scene->report, "the library behind %s exports members of the class, but not this",
                stub->cached->file->path),
        .cure = scene->map->loader->cures->export_from_library,
    };
}

static zti_finding without_definition(const struct inquiry *inquiry)
{
    const struct loaded_module *hider = hides_vtable(inquiry);
    if (hider)
        return not_exported(inquiry->scene, hider);
    if (inquiry->evidence->other_name)
        return under_other_name(inquiry);
    const struct loaded_module *without_rtti = built_without_rtti(inquiry);
    if (without_rtti)
        return explain_no_rtti(inquiry, without_rtti);
    if (is_runtimes_job(inquiry->need))
        return explain_runtime_gap(inquiry, NULL);
    if (inquiry->evidence->stub && inquiry->need->letter != 'I' && !inquiry->offer->path)
        return exports_only_members(inquiry->scene, inquiry->evidence->stub);
    return inquiry->offer->path ? explain_offer(inquiry->scene, inquiry->need, inquiry->offer)
                                : explain_class(inquiry);
}

zti_finding explain(const struct inquiry *inquiry)
{
    const struct scene *scene = inquiry->scene;
    const struct link_map *map = scene->map;
    const struct need *need = inquiry->need;
    if (need->is_hidden)
        return hidden_by_link(inquiry);
    /* Only a log can need what is there to be had. */
    const struct occurrence *present =
        need->log && need_symbol(need)[0] ? resolve(map, &need->at) : NULL;
    if (present && is_too_early(inquiry, present->loaded))
        return explain_order(scene, present->loaded, inquiry->evidence->last_user);
    if (is_from_missing_library(map, need))
        return explain_class(inquiry);
    if (lacks_runtime(map, need))
        return map->missing.count ? explain_class(inquiry) : explain_no_runtime(scene);
    if (is_of_other_library(inquiry))
        return explain_other_library(inquiry);
    if (present)
        return is_runtimes_job(need) ? explain_runtime_gap(inquiry, present->loaded)
                                     : despite(inquiry, present);
    const struct occurrence *unseen = NULL;
    const struct occurrence *each =
        need_symbol(need)[0] ? definitions_of(map, need_symbol(need)) : NULL;
    for (; each; each = each->next) {
        if (!is_own(each->record))
            continue;
        if (only_library(need) && (each->record->traits & ZTI_EXPORTED))
            return in_other_library(inquiry, each);
        if (is_visible_to(map, each, &need->at))
            return wrong_version(inquiry, each);
        if (!is_useless(need, each) && (!unseen || (each->record->traits & ZTI_EXPORTED)))
            unseen = each;
    }
    return unseen ? out_of_sight(inquiry, unseen) : without_definition(inquiry);
}

void report_need(const struct scene *scene, const struct need *need, zti_finding finding)
{
    finding.file = name_of(scene, need->at.loaded);
    finding.symbol = need_symbol(need);
    finding.kind = kind_of_letter(need->letter);
    finding.type = needed_code(need) ? NULL : SAY(scene->report, "%s", need->type);
    report_add(scene->report, finding);
}
