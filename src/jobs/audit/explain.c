/* Chooses the cause. The files explain_*.c word each family of causes. */
#include "jobs/audit/explain.h"

#include "abi/dialect.h"
#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"
#include "jobs/audit/explain_class.h"
#include "jobs/audit/explain_definition.h"
#include "jobs/audit/explain_order.h"
#include "jobs/audit/explain_runtime.h"

static bool is_from_missing_library(const struct link_map *map, const struct need *need)
{
    for (size_t i = 0; only_library(need) && i < map->missing.count; i++)
        if (equal(map->missing.items[i].name, only_library(need)))
            return true;
    return false;
}

static zti_finding under_other_name(const struct unmet_need *unmet)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    struct arena *arena = &diagnosis->report->arena;
    const struct need *need = unmet->need;
    const struct occurrence *other = unmet->evidence->other_name;
    const char *spelling = spell_type(arena, nullptr, name_in(other->record->symbol));
    const char *owner = name_of(diagnosis, other->loaded);
    const struct loaded_module *user = unmet->evidence->last_user;
    const struct mismatch mismatch = explain_mismatch(
        arena, (struct name_in_file){need->type, user ? name_of(diagnosis, user) : "its user"},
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
static const struct loaded_module *hides_vtable(const struct unmet_need *unmet)
{
    const struct evidence *evidence = unmet->evidence;
    const struct copies *typeinfo =
        unmet->need->letter == 'I' || !evidence->mangled
            ? nullptr
            : copies_named(unmet->diagnosis->map, 'I', evidence->mangled);
    for (size_t i = 0; typeinfo && !evidence->is_home_a_user && i < typeinfo->count; i++) {
        const struct occurrence *copy = &typeinfo->items[i];
        const struct module *module = module_of(copy->loaded);
        /* A mere user has a copy too on MinGW, or if it throws the class under -fno-rtti. */
        const bool is_home = evidence->home ? evidence->home == copy->loaded
                                            : !module->has_symtab && !unmet->unlinked->path;
        if (is_home && module_is_linked(module) && copy->loaded != unmet->need->at.loaded &&
            !is_useless(unmet->need, copy))
            return copy->loaded;
    }
    return nullptr;
}

static zti_finding exports_only_members(const struct diagnosis *diagnosis,
                                        const struct loaded_module *stub)
{
    return (zti_finding){
        .code = "not-exported",
        .message = SAY(diagnosis->report,
                       "the library behind %s exports members of the class, but not this",
                       stub->cached->file->path),
        .cure = diagnosis->map->loader->cures->export_from_library,
    };
}

static zti_finding without_definition(const struct unmet_need *unmet)
{
    const struct loaded_module *hider = hides_vtable(unmet);
    if (hider)
        return explain_not_exported(unmet->diagnosis, hider);
    if (unmet->evidence->other_name)
        return under_other_name(unmet);
    const struct loaded_module *without_rtti = built_without_rtti(unmet);
    if (without_rtti)
        return explain_no_rtti(unmet, without_rtti);
    if (is_runtimes_job(unmet->need))
        return explain_runtime_gap(unmet, nullptr);
    if (unmet->evidence->stub && unmet->need->letter != 'I' && !unmet->unlinked->path)
        return exports_only_members(unmet->diagnosis, unmet->evidence->stub);
    return unmet->unlinked->path ? explain_unlinked(unmet->diagnosis, unmet->need, unmet->unlinked)
                                 : explain_class(unmet);
}

zti_finding explain(const struct unmet_need *unmet)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    const struct link_map *map = diagnosis->map;
    const struct need *need = unmet->need;
    if (need->is_hidden)
        return explain_hidden_by_link(unmet);
    /* Only a log can need what is there to be had. */
    const struct occurrence *present =
        need->log && need_symbol(need)[0] ? resolve(map, &need->at) : nullptr;
    if (present && is_too_early(unmet, present->loaded))
        return explain_order(diagnosis, present->loaded, unmet->evidence->last_user);
    if (is_from_missing_library(map, need))
        return explain_class(unmet);
    if (lacks_runtime(map, need))
        return map->missing.count ? explain_class(unmet) : explain_no_runtime(diagnosis);
    if (is_of_other_library(unmet))
        return explain_other_library(unmet);
    if (present)
        return is_runtimes_job(need) ? explain_runtime_gap(unmet, present->loaded)
                                     : explain_unused_definition(unmet, present);
    const struct occurrence *unseen = nullptr;
    const struct occurrence *each =
        need_symbol(need)[0] ? definitions_of(map, need_symbol(need)) : nullptr;
    for (; each; each = each->next) {
        if (!is_own(each->record))
            continue;
        if (only_library(need) && (each->record->traits & ZTI_EXPORTED))
            return explain_in_other_library(unmet, each);
        if (is_visible_to(map, each, &need->at))
            return explain_wrong_version(unmet, each);
        if (!is_useless(need, each) && (!unseen || (each->record->traits & ZTI_EXPORTED)))
            unseen = each;
    }
    return unseen ? explain_out_of_sight(unmet, unseen) : without_definition(unmet);
}

zti_severity report_need(const struct diagnosis *diagnosis, const struct need *need,
                         zti_finding finding)
{
    finding.file = name_of(diagnosis, need->at.loaded);
    finding.symbol = need_symbol(need);
    finding.kind = kind_of_letter(need->letter);
    finding.type = needed_code(need) ? nullptr : SAY(diagnosis->report, "%s", need->type);
    return report_add(diagnosis->report, finding);
}
