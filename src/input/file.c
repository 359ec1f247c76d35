#include "input/file.h"

#include "abi/apple.h"
#include "base/index.h"
#include "base/path.h"
#include "base/str.h"
#include "format/archive.h"
#include "input/lto/lto_format.h"
#include "input/read_baseline.h"
#include "input/read_text.h"
#include "input/traits.h"
#include "text/script.h"

enum { MOST_NESTING = 32, MOST_FILES = 1 << 16 };

struct reader {
    zti_file *file;
    struct read_options options;
    const struct search *search;
    zti_error *error;
    VEC(struct stat) seen; /* so that a file named twice is read once */
    struct index seen_index;
    struct stat open[MOST_NESTING]; /* the scripts and thin archives being followed */
    size_t depth;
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

/* A file for one of Apple's architectures is no answer to a question about another. */
static bool check_arch(const struct reader *reader, const struct module *module)
{
    const struct apple_arch *own = apple_arch_of(&module->target);
    const char *wanted = reader->options.arch;
    const struct slices slices = {{{own ? own->name : ""}}, 1};
    return !own || !wanted || slice_for(&slices, wanted) ||
           no_slice_for(&slices, wanted, reader->error);
}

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
               check_arch(reader, module);
    /* Only a file that the user named can be a log. */
    if (reader->depth > 1)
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
            return true;
        struct origin inner = {origin.path, arena_copy_n(arena, member.name.data, member.name.size),
                               NULL, origin.arch};
        if (archive.thin)
            inner.real = path_beside(arena, path_real(arena, origin.real), inner.member);
        if (!(archive.thin ? read_path(reader, inner) : read_bytes(reader, inner, member.bytes)))
            return archive.thin
                       ? false
                       : fail_in(reader->error, arena_format(arena, "member %s", inner.member));
    }
}

/* `format` is that of a stub, or NULL for a universal file. */
static bool read_slice(struct reader *reader, struct origin origin, const struct format *format,
                       const struct slice *slice)
{
    origin.arch = slice->arch;
    if (format)
        return add_module(reader, origin, format, slice->bytes);
    const bool is_readable = format_of_bytes(slice->bytes) || unreadable_format(slice->bytes) ||
                             span_starts(slice->bytes, ARCHIVE_MAGIC);
    if (has_slices(slice->bytes) || !is_readable)
        return bad_input(reader->error,
                         "damaged universal file: its %s slice is no object, "
                         "linked file or archive",
                         slice->arch);
    return read_bytes(reader, origin, slice->bytes) ||
           fail_in(reader->error,
                   arena_format(&reader->file->arena, "its %s slice%s", slice->arch,
                                reader->options.arch ? "" : " (--arch picks another)"));
}

static bool read_slices(struct reader *reader, struct origin origin, const struct format *format,
                        struct span bytes)
{
    const char *arch = reader->options.arch;
    struct slices slices;
    if (format && arch)
        return read_slice(reader, origin, format, &(struct slice){arch, bytes});
    if (!(format ? format->list_slices(bytes, &slices, reader->error)
                 : slices_of(bytes, true, &slices, reader->error)))
        return false;
    if (arch)
        return slice_for(&slices, arch) ? read_slice(reader, origin, NULL, slice_for(&slices, arch))
                                        : no_slice_for(&slices, arch, reader->error);
    for (size_t i = 0; i < slices.count; i++)
        if (!read_slice(reader, origin, format, &slices.items[i]))
            return false;
    return true;
}

/* A list or a log is one module. The baseline of a universal file has one for each slice. */
static bool read_plain_text(struct reader *reader, struct origin origin, struct span text)
{
    const char *arch = reader->options.arch;
    struct slices slices = {0};
    if (is_baseline(text, reader->options))
        baseline_slices(text, &slices);
    if (arch && slices.count && !slice_for(&slices, arch))
        return no_slice_for(&slices, arch, reader->error);
    for (const struct slice *slice = slices.items; slice < slices.items + slices.count; slice++) {
        origin.arch = slice->arch;
        if ((!arch || slice == slice_for(&slices, arch)) && !add_module(reader, origin, NULL, text))
            return false;
    }
    return slices.count || add_module(reader, origin, NULL, text);
}

static const char *find_script_input(struct arena *arena, struct search *search, const char *name)
{
    if (starts_with(name, "-l"))
        return search_library(arena, search, name + strlen("-l"), false);
    name += name[0] == '=' ? 1 : starts_with(name, "$SYSROOT") ? strlen("$SYSROOT") : 0;
    if (name[0] != '/') {
        const char *found = search_file(arena, search, name, NULL);
        return found || !is_regular_file(name) ? found : name;
    }
    const char *rooted = search_rooted(arena, search, name);
    return is_regular_file(rooted) ? rooted : is_regular_file(name) ? name : NULL;
}

static bool follow_script(struct reader *reader, const char *path, const struct script *script)
{
    struct arena *arena = &reader->file->arena;
    struct search search = {0};
    string_vec directories = {0};
    bool ok = VEC_PUSH(&directories, path_directory(arena, path)) &&
              VEC_PUSH(&directories, path_directory(arena, path_real(arena, path)));
    for (size_t i = 0; ok && i < script->directories.count; i++)
        ok = VEC_PUSH(&directories, script->directories.items[i]);
    for (size_t i = 0; ok && reader->search && i < reader->search->first.count; i++)
        ok = VEC_PUSH(&directories, reader->search->first.items[i]);
    ok = ok || no_memory(reader->error);
    search.first = (zti_strings){directories.items, directories.count};
    search.sysroot = reader->search ? reader->search->sysroot : NULL;
    zti_target target;
    for (size_t i = 0; ok && i < script->inputs.count; i++) {
        /* The first library read tells which machine the rest must be for. */
        if (!search.target && file_target(reader->file)) {
            target = *file_target(reader->file);
            search.target = &target;
        }
        const char *found = find_script_input(arena, &search, script->inputs.items[i]);
        ok = arena_ok(arena, reader->error) &&
             (found ? read_path(reader, (struct origin){found, NULL, found})
                    : bad_input(reader->error,
                                "a linker script that names '%.500s', which was not found",
                                script->inputs.items[i]));
    }
    search_free(&search);
    free(directories.items);
    return ok;
}

static bool read_bytes(struct reader *reader, struct origin origin, struct span bytes)
{
    const bool is_lto = (reader->options.flags & READ_LTO) && is_lto_object(bytes);
    const struct format *format = is_lto ? &lto_format : format_of_bytes(bytes);
    if (format)
        return add_module(reader, origin, format, bytes);
    if (has_slices(bytes))
        return read_slices(reader, origin, NULL, bytes);
    const char *unreadable = unreadable_format(bytes);
    if (unreadable && memchr(bytes.data, '\0', bytes.size))
        return bad_input(reader->error, "%s", unreadable);
    if (span_starts(bytes, ARCHIVE_MAGIC) || span_starts(bytes, THIN_ARCHIVE_MAGIC))
        return origin.real
                   ? read_archive(reader, origin, bytes)
                   : bad_input(reader->error, "an archive within an archive; extract it first");
    /* Linkers pass over a member that is no object, such as a list of dependencies. */
    if (origin.member)
        return true;
    if (!text_decode(&reader->file->arena, &bytes, reader->error))
        return false;
    if (format_of_text(bytes))
        return read_slices(reader, origin, format_of_text(bytes), bytes);
    if (!is_script(bytes))
        return read_plain_text(reader, origin, bytes);
    struct script script = {0};
    const bool ok = script_read(&reader->file->arena, bytes, &script, reader->error) &&
                    follow_script(reader, origin.path, &script);
    script_free(&script);
    return ok;
}

static bool was_seen(const struct reader *reader, const struct stat *status)
{
    struct probe probe = index_probe(hash_number(status->st_ino));
    for (uint32_t i = 0; index_next(&reader->seen_index, &probe, &i);)
        if (same_file(&reader->seen.items[i], status))
            return true;
    return false;
}

static bool read_copy(struct reader *reader, struct origin origin, const struct source *source)
{
    const struct span start =
        fetched(source->partial, span_upto(source->bytes, LONGEST_FORMAT_START));
    const struct format *format = source->partial ? format_of_bytes(start) : NULL;
    if (!format || !format->fetches)
        return read_bytes(reader, origin, fetched(source->partial, source->bytes));
    origin.partial = source->partial;
    return add_module(reader, origin, format, source->bytes);
}

static unsigned source_flags_for(struct read_options options)
{
    if (options.flags & READ_MAPPED)
        return SOURCE_MAP;
    /* A file that is kept open must not tie up a descriptor. */
    return options.flags & (READ_KEEP_OPEN | READ_LTO) ? 0U : SOURCE_PARTIAL;
}

static bool read_source(struct reader *reader, struct origin origin, const struct source *source)
{
    for (size_t i = 0; i < reader->depth; i++)
        if (same_file(&reader->open[i], &source->status))
            return bad_input(reader->error, "includes itself");
    reader->found |= reader->sought && same_file(reader->sought, &source->status);
    if (was_seen(reader, &source->status))
        return true;
    if (reader->depth == MOST_NESTING || reader->seen.count == MOST_FILES)
        return bad_input(reader->error, "past the limit of %d files, nested %d deep", MOST_FILES,
                         MOST_NESTING);
    if (!VEC_PUSH(&reader->seen, source->status) ||
        !index_add(&reader->seen_index, hash_number(source->status.st_ino), reader->seen.count - 1))
        return no_memory(reader->error);
    reader->open[reader->depth++] = source->status;
    const bool ok = read_copy(reader, origin, source);
    reader->depth--;
    return ok;
}

static bool read_path(struct reader *reader, struct origin origin)
{
    zti_file *file = reader->file;
    const bool named_by_user = reader->depth == 0 && !(reader->options.flags & READ_REGULAR);
    const unsigned flags =
        source_flags_for(reader->options) | (named_by_user ? 0U : SOURCE_REGULAR);
    struct source source;
    if (!arena_ok(&file->arena, reader->error) ||
        !source_open(&source, origin.real, flags, reader->error))
        return false;
    if (reader->depth == 0)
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
            return NULL;
        reader->options.arch = arch->name;
    }
    zti_file *file = reader->file = calloc(1, sizeof *file);
    if (!file) {
        (void)no_memory(reader->error);
        return NULL;
    }
    file->options = reader->options;
    file->path = equal(path, "-") ? "standard input" : arena_copy(&file->arena, path);
    const struct origin origin = {file->path, NULL, path};
    const bool ok = (bytes ? read_bytes(reader, origin, *bytes) : read_path(reader, origin)) &&
                    arena_ok(&file->arena, reader->error);
    free(reader->seen.items);
    free(reader->seen_index.slots);
    if (ok)
        return file;
    zti_file_free(file);
    return NULL;
}

zti_file *file_read(const char *path, struct read_options options, const struct search *search,
                    zti_error *error)
{
    return read_either(path, NULL,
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
    zti_file *file = read_either(path, NULL, &reader);
    const bool ok = file || cause.status != ZTI_NO_MEMORY || no_memory(error);
    zti_file_free(file);
    *leads = reader.found;
    return ok;
}

zti_file *zti_file_read(const char *path, unsigned read_flags, zti_error *error)
{
    return zti_file_read_arch(path, NULL, read_flags, error);
}

zti_file *zti_file_read_arch(const char *path, const char *arch, unsigned read_flags,
                             zti_error *error)
{
    struct read_options options = {read_flags & ZTI_READ_SHALLOW ? DEPTH_NAMES : DEPTH_CONTENTS,
                                   read_flags & READ_MAPPED};
    if (read_flags & ZTI_READ_VTABLES)
        options = (struct read_options){DEPTH_CONTENTS,
                                        options.flags | READ_VTABLES | READ_VTABLE_SYMBOLS};
    options.arch = arch;
    zti_file *file = file_read(path, options, NULL, error);
    for (size_t i = 0; file && options.depth == DEPTH_CONTENTS && i < file->modules.count; i++)
        publish_traits(&file->modules.items[i]);
    return file;
}

const zti_module *zti_file_module(const zti_file *file, size_t index)
{
    return index < file->modules.count ? &file->modules.items[index].info : NULL;
}

const zti_target *file_target(const zti_file *file)
{
    const zti_target *best = NULL;
    for (size_t i = 0; i < file->modules.count && (!best || best->assumed_glibc); i++) {
        const struct module *module = &file->modules.items[i];
        if (module_has_contents(module) && (!best || !module->target.assumed_glibc))
            best = &module->target;
    }
    return best;
}

void zti_file_free(zti_file *file)
{
    if (!file)
        return;
    for (size_t i = 0; i < file->modules.count; i++)
        module_free(&file->modules.items[i]);
    for (size_t i = 0; i < file->sources.count; i++)
        source_close(&file->sources.items[i]);
    free(file->modules.items);
    free(file->sources.items);
    arena_free(&file->arena);
    free(file);
}
