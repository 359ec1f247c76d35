#include "input/file.h"

#include "abi/apple.h"
#include "base/path.h"
#include "base/str.h"
#include "format/archive.h"
#include "format/archive_index.h"
#include "input/choose_slices.h"
#include "input/read_text.h"
#include "input/script_inputs.h"
#include "input/traits.h"
#include "input/visits.h"

struct reader {
    zti_file *file;
    struct read_options options;
    const struct search *search;
    zti_error *error;
    struct visits visits;
    const struct stat *sought; /* if set, files are only followed, in search of this one */
    bool found;
};

/* What the module will be called. */
struct origin {
    const char *path, *member;
    const char *real; /* the file on disk, which for a thin archive's member is neither */
    const char *arch; /* of the slice */
    struct partial_copy *partial; /* if the bytes are yet to be fetched */
};

static bool read_path(struct reader *reader, struct origin origin);
static bool read_bytes(struct reader *reader, struct origin origin, struct span bytes);

/* `format` is NULL for text. */
static bool add_module(struct reader *reader, struct origin origin, const struct format *format,
                       struct span bytes)
{
    zti_file *file = reader->file;
    if (reader->sought)
        return true;
    const struct module empty = {
        .info = {.path = origin.path, .member = origin.member, .arch = origin.arch}};
    if (!VEC_PUSH(&file->modules, empty))
        return no_memory(reader->error);
    struct module *module = &file->modules.items[file->modules.count - 1];
    struct read_options options = reader->options;
    if (format)
        return module_read_image(
                   module, format,
                   &(struct image_input){bytes, &file->arena, origin.arch, origin.partial}, options,
                   reader->error) &&
               check_arch(&module->target, options.arch, reader->error);
    /* Only a file that the user named can be a log. */
    if (reader->visits.depth > 1)
        options.flags &= ~(unsigned)READ_LOGS;
    return module_read_text(module, &file->arena, bytes, options, reader->error) &&
           (!(options.flags & READ_VTABLES) || module_load_vtables(module, reader->error));
}

static bool read_archive(struct reader *reader, struct origin origin, struct span bytes)
{
    struct arena *arena = &reader->file->arena;
    struct archive archive = archive_open(bytes);
    if (reader->sought && !archive.thin)
        return true;
    for (;;) {
        struct member member;
        bool found = false;
        if (!archive_next(&archive, &member, &found, reader->error))
            return false;
        if (!found)
            return !archive_lacks_members(bytes) || truncated_archive(reader->error);
        struct origin inner = {origin.path, arena_copy_n(arena, member.name.data, member.name.size),
                               nullptr, origin.arch};
        if (archive.thin)
            inner.real = path_beside(arena, path_real(arena, origin.real), inner.member);
        if (!(archive.thin ? read_path(reader, inner) : read_bytes(reader, inner, member.bytes)))
            return archive.thin
                       ? false
                       : fail_in(reader->error, arena_format(arena, "member %s", inner.member));
    }
}

static bool read_universal(struct reader *reader, struct origin origin, struct span bytes)
{
    const char *arch = reader->options.arch;
    struct slices slices;
    if (!choose_universal_slices(bytes, arch, &slices, reader->error))
        return false;
    for (size_t i = 0; i < slices.count; i++) {
        origin.arch = slices.items[i].arch;
        if (!read_bytes(reader, origin, slices.items[i].bytes))
            return fail_in(reader->error,
                           arena_format(&reader->file->arena, "its %s slice%s", origin.arch,
                                        arch ? "" : " (--arch picks another)"));
    }
    return true;
}

/* A list or a log is one module. A stub, or a universal file's baseline, has one for each slice. */
static bool read_text(struct reader *reader, struct origin origin, const struct format *format,
                      struct span text)
{
    struct slices slices;
    if (!choose_text_slices(text, format, reader->options, &slices, reader->error))
        return false;
    for (size_t i = 0; i < slices.count; i++) {
        origin.arch = slices.items[i].arch;
        if (!add_module(reader, origin, format, text))
            return false;
    }
    return true;
}

static bool read_script(struct reader *reader, const char *path, struct span text)
{
    struct script_inputs inputs;
    bool ok = script_inputs_open(&inputs, &reader->file->arena, path, text, reader->search,
                                 reader->error);
    for (size_t i = 0; ok && i < inputs.script.inputs.count; i++) {
        /* The first library read tells which machine the rest must be for. */
        if (!inputs.search.target)
            script_inputs_set_target(&inputs, file_target(reader->file));
        const char *found = script_inputs_find(&inputs, i, reader->error);
        ok = found && read_path(reader, (struct origin){found, nullptr, found});
    }
    script_inputs_close(&inputs);
    return ok;
}

static bool read_bytes(struct reader *reader, struct origin origin, struct span bytes)
{
    const struct format *format =
        reader->options.flags & READ_LTO ? format_or_lto(bytes) : format_of_bytes(bytes);
    if (format)
        return add_module(reader, origin, format, bytes);
    if (has_slices(bytes))
        return read_universal(reader, origin, bytes);
    const char *unreadable = unreadable_format(bytes);
    if (unreadable && memchr(bytes.data, '\0', bytes.size))
        return bad_input(reader->error, "%s", unreadable);
    if (is_archive(bytes))
        return origin.real
                   ? read_archive(reader, origin, bytes)
                   : bad_input(reader->error, "an archive within an archive; extract it first");
    /* Linkers pass over a member that is no object, such as a list of dependencies. */
    if (origin.member)
        return true;
    if (!text_decode(&reader->file->arena, &bytes, reader->error))
        return false;
    const struct format *stub = format_of_text(bytes);
    return !stub && is_script(bytes) ? read_script(reader, origin.path, bytes)
                                     : read_text(reader, origin, stub, bytes);
}

static bool read_copy(struct reader *reader, struct origin origin, const struct source *source)
{
    const struct span start =
        fetched(source->partial, span_upto(source->bytes, LONGEST_FORMAT_START));
    const struct format *format = source->partial ? format_of_bytes(start) : nullptr;
    if (!format || !format->fetches) {
        if (source->partial)
            partial_copy_complete(source->partial);
        return read_bytes(reader, origin, source->bytes);
    }
    origin.partial = source->partial;
    return add_module(reader, origin, format, source->bytes);
}

static unsigned source_flags_for(const struct reader *reader)
{
    const unsigned flags = reader->options.flags;
    if (flags & READ_MAPPED)
        return SOURCE_MAP;
    /* A file that is kept open may tie up one descriptor, if it is let. */
    const bool is_let = (flags & READ_KEEP_DESCRIPTOR) && !reader->visits.depth;
    return (flags & READ_LTO) || ((flags & READ_KEEP_OPEN) && !is_let) ? 0U : SOURCE_PARTIAL;
}

static bool read_source(struct reader *reader, struct origin origin, const struct source *source)
{
    bool is_new = false;
    reader->found |= reader->sought && same_file(reader->sought, &source->status);
    if (!visits_enter(&reader->visits, &source->status, &is_new, reader->error))
        return false;
    if (!is_new)
        return true;
    const bool ok = read_copy(reader, origin, source);
    visits_leave(&reader->visits);
    return ok;
}

static bool read_path(struct reader *reader, struct origin origin)
{
    zti_file *file = reader->file;
    const bool named_by_user = reader->visits.depth == 0 && !(reader->options.flags & READ_REGULAR);
    const unsigned flags = source_flags_for(reader) | (named_by_user ? 0U : SOURCE_REGULAR);
    struct source source;
    if (!arena_ok(&file->arena, reader->error) ||
        !source_open(&source, origin.real, flags, reader->error))
        return false;
    if (reader->visits.depth == 0)
        file->status = source.status;
    bool ok = read_source(reader, origin, &source) ||
              fail_in(reader->error, origin.member ? origin.real : origin.path);
    /* This is the better reason, if reading failed too. */
    ok = source_check_unchanged(&source, origin.real, reader->error) && ok;
    if (ok && (reader->options.flags & READ_KEEP_OPEN) && VEC_PUSH(&file->sources, source))
        return true;
    /* Images that are still open on these bytes are closed without reading them. */
    source_close(&source);
    return ok && (!(reader->options.flags & READ_KEEP_OPEN) || no_memory(reader->error));
}

static zti_file *read_either(const char *path, const struct span *bytes, struct reader *reader)
{
    if (reader->options.arch) {
        const struct apple_arch *arch = known_arch(reader->options.arch, reader->error);
        if (!arch)
            return nullptr;
        reader->options.arch = arch->name;
    }
    zti_file *file = reader->file = calloc(1, sizeof *file);
    if (!file) {
        (void)no_memory(reader->error);
        return nullptr;
    }
    file->options = reader->options;
    file->path = equal(path, "-") ? "standard input" : arena_copy(&file->arena, path);
    const struct origin origin = {file->path, nullptr, path};
    const bool ok = (bytes ? read_bytes(reader, origin, *bytes) : read_path(reader, origin)) &&
                    arena_ok(&file->arena, reader->error);
    visits_free(&reader->visits);
    if (ok)
        return file;
    zti_file_free(file);
    return nullptr;
}

zti_file *file_read(const char *path, struct read_options options, const struct search *search,
                    zti_error *error)
{
    return read_either(path, nullptr,
                       &(struct reader){.options = options, .search = search, .error = error});
}

zti_file *file_read_bytes(const char *path, struct span bytes, struct read_options options,
                          zti_error *error)
{
    return read_either(path, &bytes, &(struct reader){.options = options, .error = error});
}

bool file_leads_to(const char *path, const struct stat *sought, bool *leads, zti_error *error)
{
    zti_error cause;
    struct reader reader = {
        .options.flags = READ_MAPPED | READ_REGULAR, .error = &cause, .sought = sought};
    zti_file *file = read_either(path, nullptr, &reader);
    const bool ok = file || cause.status != ZTI_NO_MEMORY || no_memory(error);
    zti_file_free(file);
    *leads = reader.found;
    return ok;
}

zti_file *zti_file_read(const char *path, unsigned read_flags, zti_error *error)
{
    return zti_file_read_arch(path, nullptr, read_flags, error);
}

/* Some were needed to find where vtables end, and a baseline comes with all. */
static void drop_entries(zti_file *file)
{
    file->options.flags &= ~(unsigned)READ_VTABLES;
    for (size_t i = 0; i < file->modules.count; i++)
        for (size_t j = 0; j < file->modules.items[i].vtables.count; j++) {
            zti_vtable *vtable = &file->modules.items[i].vtables.items[j].info;
            vtable->entry_count = 0;
            vtable->flags &= ~(uint32_t)ZTI_VTABLE_HAS_ENTRIES;
        }
}

zti_file *zti_file_read_arch(const char *path, const char *arch, unsigned read_flags,
                             zti_error *error)
{
    struct read_options options = {read_flags & ZTI_READ_SHALLOW ? DEPTH_NAMES : DEPTH_CONTENTS,
                                   read_flags & (READ_MAPPED | READ_NO_ENTRIES)};
    if (read_flags & ZTI_READ_VTABLES)
        options = (struct read_options){DEPTH_CONTENTS,
                                        options.flags | READ_VTABLES | READ_VTABLE_SYMBOLS};
    options.arch = arch;
    zti_file *file = file_read(path, options, nullptr, error);
    for (size_t i = 0; file && options.depth == DEPTH_CONTENTS && i < file->modules.count; i++)
        publish_traits(&file->modules.items[i]);
    if (file && (read_flags & READ_NO_ENTRIES))
        drop_entries(file);
    return file;
}
