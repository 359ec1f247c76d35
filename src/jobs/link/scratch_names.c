#include "jobs/link/scratch_names.h"

#include "base/path.h"
#include "base/source.h"
#include "base/str.h"

static const char *text_without(struct arena *arena, const char *text, const char *piece)
{
    struct buffer kept = {};
    for (const char *at = nullptr; piece[0] && (at = strstr(text, piece));
         text = at + strlen(piece))
        buffer_add(&kept, text, (size_t)(at - text));
    buffer_add_text(&kept, text);
    return arena_adopt(arena, buffer_finish(&kept, nullptr));
}

bool hide_scratch_in_depfile(struct link_job *job, zti_error *error)
{
    const char *path = job->has_driver ? job->driver.link.dependency_file : nullptr;
    struct source source;
    if (!path || !job->scratch.folder || !is_regular_file(path))
        return true;
    if (!source_open(&source, path, SOURCE_REGULAR, error))
        return false;
    struct arena *arena = job->arena;
    const char *rules = arena_copy_n(arena, source.bytes.data, source.bytes.size);
    source_close(&source);
    for (size_t i = 0; i < job->added.count; i++) {
        const char *file = job->added.items[i];
        if (starts_with(file, job->scratch.folder))
            rules = text_without(
                arena, text_without(arena, rules, arena_format(arena, "\n%s:", file)), file);
    }
    return arena_ok(arena, error) && zti_write_file(path, rules, strlen(rules), error);
}

void hide_scratch_in_findings(struct link_job *job, size_t first_finding)
{
    struct arena *arena = job->arena;
    const char *const prefixes[] = {arena_format(arena, "%s/" KEPT_OUTPUT "-", job->scratch.folder),
                                    arena_format(arena, "%s/", job->scratch.folder)};
    for (size_t i = first_finding; i < job->report->findings.count; i++) {
        zti_finding *finding = &job->report->findings.items[i];
        const char **const texts[] = {&finding->file, &finding->message, &finding->cure};
        if (same(finding->file, arena_format(arena, "%slog", prefixes[1])))
            finding->file = arena_copy(arena, job->line.output);
        for (size_t j = 0; j < COUNT_OF(texts) * COUNT_OF(prefixes); j++) {
            const char **text = texts[j / COUNT_OF(prefixes)];
            *text = *text ? text_without(arena, *text, prefixes[j % COUNT_OF(prefixes)]) : nullptr;
        }
    }
}
