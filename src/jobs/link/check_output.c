#include "jobs/link/check_output.h"

#include "abi/layout.h"
#include "base/path.h"
#include "base/str.h"
#include "input/file.h"
#include "jobs/audit/real_link.h"
#include "jobs/link/libraries.h"
#include "jobs/link/support.h"

struct output_check {
    struct link_job *job;
    zti_file *output;
    struct linker_line line; /* what the command itself tells the linker */
    struct libraries libraries;
    struct type_set unresolved; /* fundamental types that are left to the loader */
};

/*
 * A need that has a version or a library was met at link time. One that is only in the full symbol
 * table is what --gc-sections left of dead code.
 */
static bool is_left_to_loader(const zti_typeinfo *record)
{
    return (record->traits & (ZTI_DEFINED | ZTI_WEAK | ZTI_DYNAMIC)) == ZTI_DYNAMIC &&
           !record->version && !record->library;
}

static bool note_unresolved(struct output_check *check, const zti_file *file, zti_error *error)
{
    for (size_t i = 0; i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        for (size_t j = 0; module_is_linked(module) && j < module->records.count; j++) {
            const zti_typeinfo *record = &module->records.items[j];
            const char *code = is_left_to_loader(record) && !in_every_runtime(record->symbol)
                                   ? fundamental_code(name_in(record->symbol), nullptr)
                                   : nullptr;
            if (code && !set_add(&check->unresolved, code, error))
                return false;
        }
    }
    return true;
}

/* A link may make or take what zti does not read, such as a ROM image or JavaScript. */
static zti_file *read_if_possible(struct link_job *job, const char *path, enum depth depth)
{
    zti_error cause = {ZTI_OK};
    const unsigned flags = READ_REGULAR | (depth == DEPTH_LINKAGE ? READ_VTABLE_SYMBOLS : 0);
    const struct read_options options = {depth, job->options->read_flags | flags};
    zti_file *file = file_read(path, options, nullptr, &cause);
    job->arena->failed |= cause.status == ZTI_NO_MEMORY;
    return file;
}

static bool read_own_line(struct output_check *check, zti_error *error)
{
    struct link_job *job = check->job;
    /* The system's own folders are left out: their libraries go with its runtime. */
    struct linker linker = *linker_for(check->output->modules.items[0].info.triple);
    linker.directories = "";
    string_vec words = {};
    const bool ok = compiler_line_for_linker(&job->line, job->arena, &words, error) &&
                    linker_line_read(&check->line, job->arena, strings_of(&words), error);
    if (ok)
        linker_line_resolve(&check->line, job->arena, &linker, nullptr);
    free(words.items);
    check->libraries = (struct libraries){job->arena, &check->line};
    return ok && libraries_add_own(&check->libraries, error);
}

/*
 * Only GNU ld asks whether all of a program's libraries have what they need. No linker asks it of a
 * library's.
 */
static bool note_unresolved_in_libraries(struct output_check *check, zti_error *error)
{
    struct libraries *libraries = &check->libraries;
    bool ok = true;
    for (size_t i = 0; ok && i < libraries->paths.list.count; i++) {
        zti_file *file =
            read_if_possible(check->job, libraries->paths.list.items[i], DEPTH_FUNDAMENTAL);
        if (file && file->modules.count)
            ok = note_unresolved(check, file, error) &&
                 libraries_add_needed(libraries, &file->modules.items[0],
                                      &check->output->modules.items[0], error);
        zti_file_free(file);
    }
    return ok;
}

/* The libraries are looked for where the linker found them, since they may not be installed yet. */
static const char *library_path(const struct output_check *check)
{
    struct arena *arena = check->job->arena;
    struct buffer path = {};
    for (size_t i = 0; i < check->libraries.paths.list.count; i++)
        buffer_add_item(&path, ":", path_directory(arena, check->libraries.paths.list.items[i]));
    if (check->job->options->share)
        buffer_add_item(&path, ":", check->job->options->share);
    return arena_adopt(arena, buffer_finish(&path, nullptr));
}

/* Clang reads -lstdc++ as its own library, but not under -nostdlib. */
static const char *likely_runtime(const struct compiler_line *line)
{
    const char *library = "-lstdc++";
    for (size_t i = 0; i < line->arguments.count; i++) {
        const char *word = line->arguments.items[i].word;
        if (starts_with(word, "-stdlib=") || starts_with(word, "--stdlib="))
            library = ends_with(word, "=libc++") ? "-lc++" : "-lstdc++";
    }
    return library;
}

static bool add_types_runtime_lacks(struct output_check *check, const char *arch,
                                    struct type_set *types, zti_error *error)
{
    struct link_job *job = check->job;
    const char *path = library_path(check);
    zti_link link = {
        .inputs = {&job->line.output, 1}, .library_path = path[0] ? path : nullptr, .arch = arch};
    /* The program will bring one, and it is likely the compiler's. */
    const bool assumes_runtime = ask_driver(job, nullptr) && leaves_runtime_to_program(job);
    if (assumes_runtime)
        link.cxx =
            arena_format(job->arena, "%s %s", command_as_cxx(job), likely_runtime(&job->line));
    struct type_set gap = {};
    zti_error cause = {ZTI_NO_MEMORY};
    /* A linker alone, or a toolchain for C, has no runtime to hold the library to. */
    bool ok = find_runtime_gap(job, (zti_fix_options){.link = link}, &gap,
                               assumes_runtime ? &cause : error) ||
              (assumes_runtime && (cause.status != ZTI_NO_MEMORY || no_memory(error)));
    for (size_t i = 0; ok && i < gap.codes.list.count; i++)
        if (set_has(&check->unresolved, gap.codes.list.items[i]))
            ok = set_add(types, gap.codes.list.items[i], error);
    set_free(&gap);
    return ok;
}

static bool check_each_slice(struct output_check *check, struct type_set *types, zti_error *error)
{
    const zti_file *output = check->output;
    bool ok = true;
    for (size_t i = 0; ok && check->unresolved.codes.list.count && i < output->modules.count; i++)
        ok = add_types_runtime_lacks(check, output->modules.items[i].info.arch, types, error);
    return ok;
}

static bool leaves_class_to_loader(struct arena *arena, const record_vec *records)
{
    for (size_t i = 0; i < records->count; i++) {
        const zti_typeinfo *record = &records->items[i];
        if (is_left_to_loader(record) && !fundamental_code(name_in(record->symbol), nullptr) &&
            !is_standard_class(arena_format(arena, INFO_PREFIX "%s", name_in(record->symbol))))
            return true;
    }
    return false;
}

/* A plug-in may leave a class to its program. But if a -L folder has it, a -l was forgotten. */
static bool warn_of_forgotten_library(struct output_check *check, zti_error *error)
{
    struct link_job *job = check->job;
    const struct module *module = &check->output->modules.items[0];
    if (!check->line.directories.count ||
        !(leaves_class_to_loader(job->arena, &module->records) ||
          leaves_class_to_loader(job->arena, &module->vtable_symbols)))
        return true;
    const struct real_link link = {.directories = strings_of(&check->line.directories),
                                   .sysroot = check->line.sysroot,
                                   .read_flags = job->options->read_flags};
    return explain_forgotten_libraries(&link, job->line.output, job->report, error);
}

bool check_output(struct link_job *job, bool seeks_classes, struct type_set *types,
                  zti_error *error)
{
    const enum depth depth = seeks_classes ? DEPTH_LINKAGE : DEPTH_FUNDAMENTAL;
    struct output_check check = {job, read_if_possible(job, job->line.output, depth)};
    const bool is_linked = check.output && check.output->modules.count &&
                           module_is_linked(&check.output->modules.items[0]);
    const bool ok =
        !is_linked ||
        (note_unresolved(&check, check.output, error) && read_own_line(&check, error) &&
         (!seeks_classes || warn_of_forgotten_library(&check, error)) &&
         note_unresolved_in_libraries(&check, error) && check_each_slice(&check, types, error));
    zti_file_free(check.output);
    names_free(&check.libraries.paths);
    linker_line_free(&check.line);
    set_free(&check.unresolved);
    return ok;
}
