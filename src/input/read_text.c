#include "input/read_text.h"

#include "base/str.h"
#include "input/read_baseline.h"

#define SOURCE_NAMES "*.[ch] *.cc *.cpp *.cxx *.hh *.hpp *.sh"
#define BINARY_NAMES "*.[oa] *.obj *.lo *.so *.so.* *.dylib *.dll"

/* A failed link must not pass for want of anything to report. */
static bool check_failure(const struct module *module, zti_error *error)
{
    const struct log_facts *log = &module->log;
    if (!log->failed || module->records.count || module->vtable_symbols.count ||
        log->lacks_runtime || log->truncated)
        return true;
    if (log->lacks_version)
        return bad_input(error,
                         "the loader does not say which symbols are of that version; give the "
                         "program itself, and the old library as --runtime");
    return bad_input(error,
                     "the log has errors of another kind, and none is about an undefined "
                     "type_info or vtable: %s",
                     log->failure);
}

/* A link that succeeded says nothing, so only its name tells its log from a mistake. */
static bool is_log(const struct module *module, struct span text)
{
    const struct log_facts *log = &module->log;
    if (log->failed || log->warned)
        return !matches_any(SOURCE_NAMES, module->info.path) || !has_source_lines(text);
    return !log->mentions && !span_starts(text, "\177") && !has_source_lines(text) &&
           !matches_any(SOURCE_NAMES " " BINARY_NAMES, module->info.path);
}

static bool read_list(struct module *module, struct arena *arena, struct span text,
                      struct read_options options, zti_error *error)
{
    if (has_source_lines(text))
        return bad_input(error, "source code, which zti does not read; compile it first");
    if (!text.size)
        return bad_input(error, "the file is empty");
    module->info.kind = ZTI_MODULE_LIST;
    if (!list_read(arena, text, &module->records, &module->vtable_symbols, &module->list, error))
        return false;
    if (!(options.flags & READ_VTABLE_SYMBOLS))
        module->vtable_symbols.count = 0;
    return !module->list.incomplete || options.depth == DEPTH_FUNDAMENTAL ||
           options.depth == DEPTH_LINKAGE ||
           bad_input(error, "a list of demangled names; make it again without -C");
}

static bool read_text(struct module *module, struct arena *arena, struct span text,
                      struct read_options options, zti_error *error)
{
    if (is_baseline(text, options))
        return module_read_baseline(module, arena, text, options, error);
    if (!(options.flags & READ_LOGS))
        return read_list(module, arena, text, options, error);
    if (!log_read(arena, text, &module->records, &module->vtable_symbols, &module->log, error))
        return false;
    if (module->log.unclear && !module->log.failed && !module->log.warned &&
        !has_source_lines(text))
        return bad_input(error, "it names a type_info or a vtable, but as neither a linker nor a "
                                "list does; give the linker's whole message");
    if (!is_log(module, text))
        return read_list(module, arena, text, options, error);
    module->info.kind = ZTI_MODULE_LOG;
    return check_failure(module, error);
}

bool module_read_text(struct module *module, struct arena *arena, struct span text,
                      struct read_options options, zti_error *error)
{
    const bool ok = read_text(module, arena, text, options, error);
    module->info.address_digits = 16;
    module->info.symbol_prefix = "";
    module->info.typeinfos = module->records.items;
    module->info.typeinfo_count = module->records.count;
    return arena_ok(arena, error) && ok;
}
