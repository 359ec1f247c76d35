#include "input/module.h"

#include "base/str.h"
#include "elf/identify.h"
#include "elf/symbols.h"
#include "input/decoder.h"

enum { LONGEST_PATH_LIST = 64 << 10 };

static const char *copy_or_null(struct arena *arena, const char *text)
{
    return text ? arena_copy_n(arena, text, strnlen(text, LONGEST_PATH_LIST)) : NULL;
}

static void copy_linkage(struct module *module, struct arena *arena, const struct image *image)
{
    const char **needed = arena_array(arena, image->needed.count, sizeof *needed);
    for (size_t i = 0; needed && i < image->needed.count; i++)
        needed[i] = copy_or_null(arena, image->needed.items[i]);
    module->needed = (zti_strings){needed, needed ? image->needed.count : 0};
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
    copy_linkage(module, arena, &image);
    const bool decoded = decode(module, arena, &image, flags, error);
    image_close(&image);
    return decoded;
}

static bool read_text(struct module *module, struct arena *arena, struct span text, unsigned flags,
                      zti_error *error)
{
    module->info.address_digits = 16;
    struct mention mention;
    const bool names_rtti = find_mention(text, &mention);
    const bool may_be_log = (flags & READ_LOGS) || span_contains(text, "ndefined ");
    if (may_be_log && !log_read(arena, text, &module->records, &module->log, error))
        return false;
    if (!(flags & READ_LOGS) && module->records.count)
        return bad_input(error, "a linker's log; give it to zti fix or zti audit");
    if ((flags & READ_LOGS) && module->log.unclear && !module->log.complains)
        return bad_input(error, "a log in words that zti does not know; link again with LC_ALL=C");
    /* A link that succeeded says nothing, and that is a log too. */
    if ((flags & READ_LOGS) && (module->log.complains || !names_rtti)) {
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

const char *module_name(struct arena *arena, const struct module *module)
{
    const zti_module *info = &module->info;
    return info->member ? arena_format(arena, "%s(%s)", info->path, info->member)
                        : arena_copy(arena, info->path);
}
