#include "jobs/link/probe.h"

#include "abi/layout.h"
#include "base/str.h"
#include "input/file.h"
#include "text/text.h"

static bool is_cut_short(struct span messages)
{
    return span_contains(messages, "too many errors emitted");
}

bool may_concern_rtti(struct span messages)
{
    static const char *const signs[] = {"typeinfo for", "vtable for", "VTT for",
                                        "_ZTI",         "_ZTV",       "_ZTT"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_contains(messages, signs[i]))
            return true;
    return is_cut_short(messages);
}

/* NULL for a class; and for what the link hides, since it would hide another copy too. */
static const char *lacking_code(const zti_typeinfo *record)
{
    return starts_with(record->symbol, INFO_PREFIX) && !(record->traits & ZTI_RESTRICTED)
               ? fundamental_code(name_in(record->symbol), nullptr)
               : nullptr;
}

static bool read_complaints(struct probe_result *result, struct span log, zti_error *error)
{
    zti_error cause;
    const struct read_options options = {DEPTH_LINKAGE, READ_LOGS | READ_VTABLE_SYMBOLS};
    zti_file *file = file_read_bytes("the linker's messages", log, options, &cause);
    bool ok = file || cause.status != ZTI_NO_MEMORY || no_memory(error);
    result->log = log;
    for (size_t i = 0; file && i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        result->lacks_others |= module->vtable_symbols.count || module->log.lacks_runtime;
        for (size_t j = 0; ok && j < module->records.count; j++) {
            const char *code = lacking_code(&module->records.items[j]);
            result->lacks_others |= !code;
            ok = !code || set_add(&result->types, code, error);
        }
    }
    zti_file_free(file);
    return ok && set_sort(&result->types, error);
}

static bool run_probe(struct link_job *job, struct outcome *outcome, zti_error *error)
{
    const struct linker *linker = job->driver.linker;
    const char *limit = is_cut_short(buffer_span(&job->outcome.messages)) ? linker->no_limit : "";
    string_vec options = {};
    const bool ok = add_linker_options(&job->line, job->arena, linker->trace, &options, error) &&
                    add_linker_options(&job->line, job->arena, limit, &options, error) &&
                    attempt_with(job, strings_of(&options), outcome, error);
    free(options.items);
    return ok;
}

bool probe_link(struct link_job *job, struct probe_result *result, zti_error *error)
{
    *result = (struct probe_result){};
    if (job->has_driver &&
        !(run_probe(job, &result->outcome, error) &&
          read_complaints(result, buffer_span(&result->outcome.messages), error)))
        return false;
    /* A driver may refuse the probe's options, as zig does. */
    return result->lacks_others || result->types.codes.list.count ||
           read_complaints(result, buffer_span(&job->outcome.messages), error);
}

void probe_free(struct probe_result *result)
{
    outcome_free(&result->outcome);
    set_free(&result->types);
}
