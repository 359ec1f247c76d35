#include "jobs/link/trace.h"

#include "base/path.h"
#include "base/str.h"
#include "text/text.h"

#define MOLD_PREFIX "trace: "

/* "file", "archive(member)", or GNU ld's "(archive)member". */
static const char *split_entry(struct arena *arena, struct span entry, const char **member)
{
    const char *whole = arena_copy_n(arena, entry.data, entry.size);
    const char *open = strrchr(whole, '(');
    const char *close = strrchr(whole, ')');
    *member = nullptr;
    if (!open || !close || close < open || is_regular_file(whole))
        return whole;
    const char *inside = arena_copy_n(arena, open + 1, (size_t)(close - open - 1));
    *member = open == whole ? close + 1 : inside;
    return open == whole ? inside : arena_copy_n(arena, whole, (size_t)(open - whole));
}

static bool is_on_line(const struct names *paths, struct arena *arena, const char *path)
{
    return names_has(paths, path) || names_has(paths, path_real(arena, path));
}

/* `libraries` gets the files that are no objects, and that the line did not lead to. */
static bool read_entries(struct trace *trace, struct arena *arena, struct span text,
                         const struct names *paths, struct names *libraries)
{
    bool ok = true;
    for (struct span entry; ok && next_line(&text, &entry);) {
        const bool is_molds = span_starts(entry, MOLD_PREFIX); /* it names every member */
        const char *member = nullptr;
        const char *file =
            split_entry(arena, span_from(entry, is_molds ? strlen(MOLD_PREFIX) : 0), &member);
        if (!is_regular_file(file))
            continue;
        const bool is_known = is_on_line(paths, arena, file);
        if (member && !is_molds)
            ok = VEC_PUSH(&trace->taken, arena_format(arena, "%s(%s)", file, member));
        else if (!member && !is_known && ends_with(file, ".o"))
            ok = VEC_PUSH(&trace->taken, file);
        if (ok && !is_known && !ends_with(file, ".o"))
            ok = names_add(libraries, file) != NOT_FOUND;
    }
    return ok;
}

/* The linker has folders of its own, in which it may have found what zti did not. */
static const char *opened_for(const struct linker_input *input, struct arena *arena,
                              const struct names *libraries)
{
    if (input->path || !starts_with(input->word, "-l"))
        return input->path;
    const char *name = input->word + strlen("-l");
    const char *start = name[0] == ':' ? name + 1 : arena_format(arena, "lib%s.", name);
    for (size_t i = 0; i < libraries->list.count; i++)
        if (starts_with(path_base(libraries->list.items[i]), start))
            return libraries->list.items[i];
    return nullptr;
}

bool trace_read(struct trace *trace, struct arena *arena, struct span text,
                const struct linker_line *line, zti_error *error)
{
    *trace = (struct trace){};
    struct names paths = {};
    struct names libraries = {};
    bool ok = true;
    for (size_t i = 0; ok && i < line->inputs.count; i++) {
        const char *path = line->inputs.items[i].path;
        ok = !path || (names_add(&paths, path) != NOT_FOUND &&
                       names_add(&paths, path_real(arena, path)) != NOT_FOUND);
    }
    ok = ok && read_entries(trace, arena, text, &paths, &libraries);
    for (size_t i = 0; ok && i < line->inputs.count; i++) {
        const char *path = opened_for(&line->inputs.items[i], arena, &libraries);
        ok = !path || VEC_PUSH(&trace->files, path);
    }
    names_free(&paths);
    names_free(&libraries);
    return (ok || no_memory(error)) && arena_ok(arena, error);
}

void trace_free(struct trace *trace)
{
    free(trace->files.items);
    free(trace->taken.items);
}
