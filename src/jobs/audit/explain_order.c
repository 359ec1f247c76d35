#include "jobs/audit/explain_order.h"

static const char *cure_for_order(const struct diagnosis *diagnosis, const char *provider,
                                  const struct loaded_module *user)
{
    struct report *report = diagnosis->report;
    if (!user)
        return SAY(report, "name %s again at the end of the link line", provider);
    const char *cure =
        SAY(report, "move %s after %s on the link line", provider, loaded_path(user));
    return is_archive_member(user)
               ? SAY(report, "%s; if they need each other, %s", cure, diagnosis->cures->group)
               : cure;
}

static zti_finding too_early(const struct diagnosis *diagnosis, const char *provider,
                             bool is_shared, const struct loaded_module *user)
{
    return (zti_finding){
        .code = "link-order",
        .message = SAY(diagnosis->report, "%s defines it, but comes before %s, and %s", provider,
                       user ? loaded_path(user) : "the code that needs it",
                       is_shared ? "--as-needed drops a library that nothing before it needs"
                                 : "an archive gives only what the files before it need"),
        .cure = cure_for_order(diagnosis, provider, user),
    };
}

zti_finding explain_order(const struct diagnosis *diagnosis, const struct loaded_module *provider,
                          const struct loaded_module *user)
{
    return too_early(diagnosis, provider->cached->file->path, module_is_linked(module_of(provider)),
                     user);
}

zti_finding explain_unlinked(const struct diagnosis *diagnosis, const struct need *need,
                             const struct unlinked_library *unlinked)
{
    struct report *report = diagnosis->report;
    if (unlinked->is_on_line)
        return too_early(diagnosis, unlinked->path, false, nullptr);
    const bool is_linked = !diagnosis->map->is_link;
    const char *user = loaded_path(need->at.loaded);
    const char *word = unlinked->name ? SAY(report, "-l%s", unlinked->name) : unlinked->path;
    return (zti_finding){
        .code = "undefined",
        .message =
            is_linked
                ? SAY(report, "%s defines it, but %s does not depend on it", unlinked->path, user)
                : SAY(report, "%s defines it, but is not on the link line", unlinked->path),
        .cure = is_linked
                    ? SAY(report, "link %s with %s", user, word)
                    : SAY(report, "add %s to the link line, after the files that use it", word),
    };
}

bool is_too_early(const struct unmet_need *unmet, const struct loaded_module *provider)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    const struct loaded_module *user = unmet->evidence->last_user;
    if (!diagnosis->cures->group || is_at_load_time(unmet) ||
        !(is_archive_member(provider) || module_is_linked(module_of(provider))))
        return false;
    /* Even if the user cannot be read, the linker had this very file and passed it by. */
    return user ? comes_before(&diagnosis->order, provider, user)
                : diagnosis->linker_run != nullptr;
}
