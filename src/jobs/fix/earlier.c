#include "jobs/fix/earlier.h"

#include "abi/layout.h"
#include "base/output.h"
#include "base/str.h"
#include "format/archive.h"
#include "jobs/fix/earlier_text.h"

enum { LARGEST_OUTPUT = 64 << 20 }; /* far more than the most types take, in any form */

/* `ld -r` keeps zti's mark, so the symbols must bear it out. */
static bool note_stranger(void *context, const struct symbol *symbol)
{
    const bool is_rtti =
        starts_with(symbol->name, INFO_PREFIX) || starts_with(symbol->name, NAME_PREFIX);
    const bool is_ours = is_rtti ? fundamental_code(name_in(symbol->name), nullptr) != nullptr
                                 : strstr(symbol->name, VTABLE_PREFIX ABI_NAMESPACE) != nullptr;
    *(bool *)context |= (symbol->traits & ZTI_GLOBAL) && !is_ours;
    return true;
}

/* The reader passes over a member that is no object. */
static size_t count_members(struct span bytes)
{
    struct archive archive = archive_open(bytes);
    struct member member;
    size_t count = 0;
    for (bool found = true; found && archive_next(&archive, &member, &found, nullptr);)
        count += found;
    return count;
}

static bool take_module(struct earlier_output *earlier, const struct module *module, bool *is_ours,
                        zti_error *error)
{
    bool has_stranger = !module->ours || module->info.kind != ZTI_MODULE_OBJECT;
    if (!has_stranger && !module_symbols(module, note_stranger, &has_stranger, error))
        return false;
    *is_ours = !has_stranger;
    for (size_t i = 0; *is_ours && i < module->records.count; i++) {
        const char *code = fundamental_code(name_in(module->records.items[i].symbol), nullptr);
        if (code && !set_add(&earlier->types, code, error))
            return false;
    }
    return true;
}

static bool take_objects(struct earlier_output *earlier, const char *path, struct span bytes,
                         bool *is_ours, zti_error *error)
{
    zti_error cause;
    earlier->file =
        file_read_bytes(path, bytes, (struct read_options){DEPTH_LINKAGE, READ_KEEP_OPEN}, &cause);
    if (!earlier->file)
        return cause.status != ZTI_NO_MEMORY || no_memory(error);
    const size_t count = earlier->file->modules.count;
    *is_ours = count == (span_starts(bytes, ARCHIVE_MAGIC) ? count_members(bytes) : 1);
    for (size_t i = 0; *is_ours && i < count; i++)
        if (!take_module(earlier, &earlier->file->modules.items[i], is_ours, error))
            return false;
    return true;
}

/* Every slice must be zti's, and only the one in hand has types to keep. */
static bool take_slices(struct earlier_output *earlier, const zti_fix_options *options,
                        bool *is_ours, zti_error *error)
{
    const char *arch = options->target.arch;
    struct slices slices;
    bool ok = true;
    *is_ours = slices_of(earlier->source.bytes, true, &slices, nullptr);
    for (size_t i = 0; ok && *is_ours && i < slices.count; i++) {
        struct earlier_output other = {};
        const bool is_kept = !earlier->file && (!arch || equal(arch, slices.items[i].arch));
        *is_ours = false;
        ok = take_objects(is_kept ? earlier : &other, options->output, slices.items[i].bytes,
                          is_ours, error);
        zti_file_free(other.file);
        set_free(&other.types);
    }
    return ok;
}

static bool take_types(struct earlier_output *earlier, const zti_fix_options *options,
                       bool *is_ours, zti_error *error)
{
    const char *path = options->output;
    if (earlier->status.st_size > LARGEST_OUTPUT)
        return true;
    if (!source_open(&earlier->source, path, SOURCE_REGULAR, error))
        return false;
    const struct span bytes = earlier->source.bytes;
    if (has_slices(bytes))
        return take_slices(earlier, options, is_ours, error);
    return span_starts(bytes, ARCHIVE_MAGIC) || format_of_bytes(bytes)
               ? take_objects(earlier, path, bytes, is_ours, error)
               : take_types_of_text(&earlier->types, bytes, is_ours, error);
}

bool earlier_output_read(struct earlier_output *earlier, const zti_fix_options *options,
                         zti_error *error)
{
    const char *path = options->output;
    const zti_link *link = &options->link;
    const zti_strings like = {&options->target.like, options->target.like != nullptr};
    *earlier = (struct earlier_output){};
    if (!path)
        return true;
    earlier->exists = output_replaces(path, &earlier->status) && earlier->status.st_size;
    bool is_ours = false;
    if (!zti_check_output(path, link->runtimes, 0, error) ||
        !zti_check_output(path, link->plugins, 0, error) ||
        !zti_check_output(path, like, 0, error) ||
        (earlier->exists && !take_types(earlier, options, &is_ours, error)))
        return false;
    return is_ours ||
           (zti_check_output(path, link->inputs, 0, error) &&
            (!earlier->exists ||
             fail(error, ZTI_BAD_OUTPUT,
                  "%s holds something that zti did not write, so fix will not replace it; remove "
                  "it, or name another output",
                  path)));
}

void earlier_output_free(struct earlier_output *earlier)
{
    zti_file_free(earlier->file);
    source_close(&earlier->source);
    set_free(&earlier->types);
}

zti_strings inputs_beside(struct earlier_output *earlier, zti_strings inputs)
{
    if (!earlier->exists)
        return inputs;
    const char **others = arena_array(&earlier->types.arena, inputs.count, sizeof *others);
    size_t count = 0;
    struct stat status;
    for (size_t i = 0; others && i < inputs.count; i++)
        if (equal(inputs.items[i], "-") || stat(inputs.items[i], &status) != 0 ||
            !same_file(&status, &earlier->status))
            others[count++] = inputs.items[i];
    return (zti_strings){others, count};
}
