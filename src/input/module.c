#include "input/module.h"

#include "base/path.h"
#include "base/str.h"
#include "decode/decoder.h"
#include "format/elf/identify.h"
#include "format/elf/symbols.h"

#include <limits.h>

enum { LONGEST_PATH_LIST = 64 << 10 };

static const char *copy_or_null(struct arena *arena, const char *text)
{
    return text ? arena_copy_n(arena, text, strnlen(text, LONGEST_PATH_LIST)) : NULL;
}

static zti_strings copy_names(struct arena *arena, const string_vec *names)
{
    const char **copies = arena_array(arena, names->count, sizeof *copies);
    for (size_t i = 0; copies && i < names->count; i++)
        copies[i] = arena_copy_n(arena, names->items[i], strnlen(names->items[i], PATH_MAX));
    return (zti_strings){copies, copies ? names->count : 0};
}

static void copy_linkage(struct module *module, struct arena *arena, const struct image *image,
                         unsigned flags)
{
    module->needed = copy_names(arena, &image->needed);
    if (flags & READ_KEEP_BYTES)
        module->versions = copy_names(arena, &image->defined_versions);
    module->soname = copy_or_null(arena, image->soname);
    module->rpath = copy_or_null(arena, image->rpath);
    module->runpath = copy_or_null(arena, image->runpath);
    const struct span interpreter = span_upto(image->interpreter, LONGEST_PATH_LIST);
    if (interpreter.size)
        module->interpreter = arena_copy_n(arena, interpreter.data, interpreter.size);
    module->no_default_paths = image->no_default_paths;
    module->has_symtab = image->symtab.count != 0;
}

static void copy_target(struct module *module, struct arena *arena, const struct image *image)
{
    enum { LARGEST_ATTRIBUTES = 64 << 10 };
    image_identify(image, &module->target);
    for (size_t i = 0; i < MOST_ATTRIBUTE_SECTIONS; i++) {
        struct span *bytes = &module->target.attributes[i].bytes;
        *bytes = span_upto(*bytes, LARGEST_ATTRIBUTES);
        if (bytes->size)
            bytes->data = arena_copy_n(arena, bytes->data, bytes->size);
    }
    module->info.triple = arena_copy(arena, module->target.triple);
    module->info.address_digits = image->identity.elf_class / 4;
}

static bool read_elf(struct module *module, struct arena *arena, struct span bytes, unsigned flags,
                     zti_error *error)
{
    struct image image;
    if (!image_open(&image, bytes, error))
        return false;
    module->info.kind = image.kind;
    module->ours = (flags & READ_LOGS) && image_is_ours(&image);
    copy_target(module, arena, &image);
    copy_linkage(module, arena, &image, flags);
    const bool decoded = decode(module, arena, &image, flags, error);
    image_close(&image);
    return decoded;
}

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

static bool read_text(struct module *module, struct arena *arena, struct span text, unsigned flags,
                      zti_error *error)
{
    module->info.address_digits = 16;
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
    return !module->list.incomplete || (flags & (READ_FUNDAMENTAL | READ_LINKAGE)) ||
           bad_input(error, "a list of demangled names; make it again without -C");
}

bool module_read(struct module *module, struct arena *arena, struct span bytes, unsigned flags,
                 zti_error *error)
{
    module_free(module);
    *module = (struct module){.info = {.path = module->info.path, .member = module->info.member}};
    if (flags & READ_KEEP_BYTES)
        module->bytes = bytes;
    const bool ok = span_starts(bytes, ELFMAG) ? read_elf(module, arena, bytes, flags, error)
                                               : read_text(module, arena, bytes, flags, error);
    module->info.typeinfos = module->records.items;
    module->info.typeinfo_count = module->records.count;
    return arena_ok(arena, error) && ok;
}

void module_free(struct module *module)
{
    free(module->records.items);
    free(module->vtable_symbols.items);
    free(module->name_strings.items);
}

bool module_symbols(const struct module *module, bool (*visit)(void *, const struct any_symbol *),
                    void *context, zti_error *error)
{
    struct image image;
    if (!image_open(&image, module->bytes, error))
        return false;
    const struct symbol_table *table = image.symtab.count ? &image.symtab : &image.dynsym;
    bool ok = true;
    for (size_t i = 1; ok && i < table->count; i++) {
        const struct symbol symbol = symbol_at(&image, table, i);
        const struct any_symbol seen = {symbol.name, symbol.defined, symbol.binding != STB_LOCAL,
                                        symbol.binding == STB_WEAK};
        ok = visit(context, &seen) || no_memory(error);
    }
    image_close(&image);
    return ok;
}

const char *module_soname(const struct module *module)
{
    return module->soname ? module->soname : path_base(module->info.path);
}

const char *module_name(struct arena *arena, const struct module *module)
{
    const zti_module *info = &module->info;
    return info->member ? arena_format(arena, "%s(%s)", info->path, info->member)
                        : arena_copy(arena, info->path);
}
