#include "input/read_text.h"

#include "base/str.h"

static bool read_log(struct module *module, struct arena *arena, struct span text, unsigned flags,
                     zti_error *error)
{
    if (!log_read(arena, text, &module->records, &module->log, error))
        return false;
    if (!(flags & READ_LOGS))
        return !module->records.count ||
               bad_input(error, "a linker's log; give it to zti fix or zti audit");
    if (module->log.unclear && !module->log.complains)
        return bad_input(error, "a log in words that zti does not know; link again with LC_ALL=C");
    if (module->log.lacks_version && !module->records.count)
        return bad_input(error,
                         "the loader does not say which symbols are of that version; give the "
                         "program itself, and the old library as --runtime");
    return true;
}

/* A link that succeeded says nothing, so only its name tells its log from a mistake. */
static bool may_be_quiet_log(const struct module *module, struct span text)
{
    struct mention mention;
    return !find_mention(text, &mention) && !span_starts(text, "\177") &&
           !matches_any("*.[oach] *.obj *.lo *.so *.so.* *.cc *.cpp *.cxx *.hh *.hpp",
                        module->info.path);
}

static bool read_text(struct module *module, struct arena *arena, struct span text,
                      struct read_options options, zti_error *error)
{
    const unsigned flags = options.flags;
    if (is_source_code(text))
        return bad_input(error, "source code, which zti does not read; compile it first");
    if (((flags & READ_LOGS) || span_contains(text, "ndefined ")) &&
        !read_log(module, arena, text, flags, error))
        return false;
    if ((flags & READ_LOGS) && (module->log.complains || may_be_quiet_log(module, text))) {
        module->info.kind = ZTI_MODULE_LOG;
        return true;
    }
    if (!text.size)
        return bad_input(error, "the file is empty");
    module->info.kind = ZTI_MODULE_LIST;
    if (!list_read(arena, text, &module->records, &module->list, error))
        return false;
    return !module->list.incomplete || options.depth == DEPTH_FUNDAMENTAL ||
           options.depth == DEPTH_LINKAGE ||
           bad_input(error, "a list of demangled names; make it again without -C");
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
