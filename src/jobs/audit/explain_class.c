#include "jobs/audit/explain_class.h"

#include "abi/dialect.h"
#include "base/str.h"

#define KEY_FUNCTION "first virtual function that is neither inline nor pure"
#define RUN_MOC "run moc on the class's header, and compile and link what it writes"

static bool is_only_sanitizers(const struct unmet_need *unmet)
{
    const struct evidence *evidence = unmet->evidence;
    return evidence->last_user && !evidence->has_plain_use && !evidence->lacks_vtable &&
           evidence->mangled;
}

static zti_finding with_sanitizer(const struct unmet_need *unmet, zti_finding finding)
{
    struct report *report = unmet->diagnosis->report;
    if (is_only_sanitizers(unmet)) {
        finding.message = SAY(report,
                              "%s; its users were built with -fsanitize=vptr, which needs the "
                              "type_info of every class whose members they touch",
                              finding.message);
        finding.cure = SAY(report, "%s; or compile them with -fno-sanitize=vptr", finding.cure);
    }
    return finding;
}

const struct loaded_module *built_without_rtti(const struct unmet_need *unmet)
{
    const struct need *need = unmet->need;
    const char *type = unmet->evidence->mangled;
    const struct copies *vtables =
        need->letter == 'I' && type ? copies_named(unmet->diagnosis->map, 'V', type) : nullptr;
    /* A log may be of another machine, so it says nothing of how this one's runtime was built. */
    if (!vtables || (is_only_in_log(need) && vtables->items->loaded->role == ROLE_RUNTIME))
        return nullptr;
    return vtables->items->loaded;
}

zti_finding explain_no_rtti(const struct unmet_need *unmet, const struct loaded_module *owner)
{
    struct report *report = unmet->diagnosis->report;
    const char *name = name_of(unmet->diagnosis, owner);
    const zti_finding finding = {
        .code = "no-rtti",
        .message =
            SAY(report,
                "%s has the class's vtable and no type_info, so it was built with -fno-rtti", name),
        .cure = SAY(report, "build %s with -frtti, or the code that uses it with -fno-rtti", name),
    };
    return with_sanitizer(unmet, finding);
}

/* Ends a sentence about the key function. */
static const char *suspects(const struct unmet_need *unmet)
{
    const struct evidence *evidence = unmet->evidence;
    struct report *report = unmet->diagnosis->report;
    if (!evidence->suspect_count)
        return "";
    const char *list = evidence->suspects[0];
    for (size_t i = 1; i < evidence->suspect_count; i++)
        list = SAY(report, "%s or %s", list, evidence->suspects[i]);
    return SAY(report, "; that is likely %s%s, which is undefined too", list,
               evidence->has_more_suspects ? " or another" : "");
}

/* Where the library cannot be seen, a name is all that hints at how it may differ. */
static const char *hint_of_dialect(const struct unmet_need *unmet)
{
    const char *built = dialect_shown_by(unmet->need->type);
    return built ? SAY(unmet->diagnosis->report,
                       "; its user was built %s, and a library that was not has it under another "
                       "name",
                       built)
                 : "";
}

/* A template has no key function: only a promise to instantiate it elsewhere keeps it away. */
static const char *way_to_define(const struct unmet_need *unmet)
{
    const struct evidence *evidence = unmet->evidence;
    struct report *report = unmet->diagnosis->report;
    if (evidence->moc == MOC_UNDEFINED)
        return RUN_MOC " (with CMake: AUTOMOC, and the header among the sources)";
    if (!evidence->home && ends_with(unmet->need->type, ">"))
        return "instantiate the template that is declared extern, or define the "
               "specialisation's " KEY_FUNCTION;
    const bool may_be_qt =
        evidence->moc == MOC_UNSEEN &&
        (unmet->diagnosis->evidence.has_meta_objects || is_only_in_log(unmet->need));
    return SAY(report, "define the class's " KEY_FUNCTION "%s",
               may_be_qt ? " (for a Qt class with Q_OBJECT, " RUN_MOC ")" : "");
}

static zti_finding no_key_function(const struct unmet_need *unmet, const char *why)
{
    struct report *report = unmet->diagnosis->report;
    const bool is_mocs = unmet->evidence->moc == MOC_UNDEFINED;
    return (zti_finding){
        .code = "no-key-function",
        .message = SAY(report, "%s%s", why,
                       is_mocs ? "; it is a Qt class, and what moc writes for it is undefined too"
                               : suspects(unmet)),
        .cure = SAY(report, "%s, or link the file that does", way_to_define(unmet)),
    };
}

static zti_finding undecided(const struct unmet_need *unmet, const char *why)
{
    struct report *report = unmet->diagnosis->report;
    const zti_finding finding = {
        .code = "undefined",
        .message = SAY(report, "%s%s", why, suspects(unmet)),
        .cure = SAY(report, "link the library that implements the class; if there is none, %s",
                    way_to_define(unmet)),
    };
    return with_sanitizer(unmet, finding);
}

/* No constructor is a key function, so more than that is missing. */
static zti_finding absent()
{
    return (zti_finding){
        .code = "undefined",
        .message = "the class's constructor is undefined too, so its code is not linked",
        .cure = "link the object or library that implements the class, after the files that use it",
    };
}

/* A library that was left out would leave names without the mark undefined too, if it has any. */
static zti_finding likely_mismatch(const struct unmet_need *unmet, struct mismatch mismatch)
{
    struct report *report = unmet->diagnosis->report;
    return (zti_finding){
        .code = "abi-mismatch",
        .message = SAY(report,
                       "its library probably has it under another name: %s; but a log cannot rule "
                       "out that the library is left out",
                       mismatch.why),
        .cure = SAY(report, "%s; to be sure of the cause, give zti audit the library too",
                    mismatch.cure),
    };
}

/* There are no files to look at: only a log, or a link of objects that zti cannot read. */
static zti_finding from_words_alone(const struct unmet_need *unmet)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    struct report *report = diagnosis->report;
    const struct mismatch mismatch = guess_mismatch(&report->arena, unmet->need->type);
    if (mismatch.why && !diagnosis->linker_run && !diagnosis->evidence.lacks_plain_name)
        return likely_mismatch(unmet, mismatch);
    const char *hint = hint_of_dialect(unmet);
    if (unmet->evidence->lacks_vtable && !hint[0])
        return no_key_function(
            unmet, is_at_load_time(unmet)
                       ? "the vtable goes with the class's key function, which is not "
                         "defined, or is in a library that is not loaded"
                       : "the vtable goes with the class's key function, which is not "
                         "defined, or is in a file that the link lacks or has too early");
    if (diagnosis->linker_run)
        return undecided(unmet, "zti cannot read the code that needs it, so it cannot tell "
                                "whether the class's library is absent, was built with "
                                "-fno-rtti, or lacks the key function");
    return (zti_finding){
        .code = "undefined",
        .message =
            SAY(report,
                "a log cannot tell why: the class's library is left out, hides it or was "
                "built with -fno-rtti, which -fsanitize=vptr also brings to light; or its key "
                "function is not defined%s%s",
                suspects(unmet), hint),
        .cure = is_at_load_time(unmet)
                    ? "give zti audit the program, and the library that does not load"
                    : "put zti link before the link command, or give zti audit its objects and "
                      "libraries",
    };
}

static zti_finding from_home(const struct unmet_need *unmet, const struct loaded_module *home)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    struct report *report = diagnosis->report;
    const char *name = name_of(diagnosis, home);
    if (module_is_linked(module_of(home)) && !module_of(home)->has_symtab &&
        !unmet->evidence->is_home_a_user)
        return (zti_finding){
            .code = "undefined",
            .message = SAY(report,
                           "%s implements the class, and is stripped, so zti cannot tell whether "
                           "it hides this, was built with -fno-rtti, or lacks the key function",
                           name),
            .cure = "audit an unstripped build of it",
        };
    if (is_only_sanitizers(unmet) || (diagnosis->map->is_link && !diagnosis->is_complete))
        return undecided(unmet, SAY(report,
                                    "%s defines members of the class, and its key function is "
                                    "not here",
                                    name));
    return no_key_function(
        unmet,
        SAY(report, "%s defines members of the class, but nothing defines its key function", name));
}

zti_finding explain_class(const struct unmet_need *unmet)
{
    const struct diagnosis *diagnosis = unmet->diagnosis;
    const struct evidence *evidence = unmet->evidence;
    if (diagnosis->map->missing.count &&
        (is_at_load_time(unmet) || !(evidence->home || diagnosis->linker_run)))
        return (zti_finding){
            .code = "undefined",
            .message = "zti cannot tell why, since a library was not found",
            .cure = diagnosis->map->loader->cures->missing_library,
        };
    if (evidence->home)
        return from_home(unmet, evidence->home);
    if (evidence->moc == MOC_UNDEFINED && !evidence->lacks_constructor && diagnosis->is_complete &&
        evidence->lacks_vtable)
        return no_key_function(unmet, "nothing defines the class's key function");
    if (evidence->lacks_constructor)
        return absent();
    if (is_only_in_log(unmet->need))
        return from_words_alone(unmet);
    const char *unread =
        diagnosis->linker_run && diagnosis->linker_run->unread.count
            ? SAY(diagnosis->report, " (%s cannot be read)", diagnosis->linker_run->unread.items[0])
            : "";
    return undecided(unmet, SAY(diagnosis->report,
                                "nothing here defines any part of the class%s, so zti cannot tell "
                                "whether its library is absent, or it lacks its key function",
                                unread));
}
