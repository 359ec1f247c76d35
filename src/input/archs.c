#include "input/archs.h"

#include "base/path.h"
#include "base/source.h"
#include "format/format.h"
#include "text/text.h"

static struct span start_of(const char *path, char room[LONGEST_FORMAT_START])
{
    /* What is read from a pipe is gone. */
    return is_regular_file(path) ? source_start(path, room, LONGEST_FORMAT_START) : span_of("");
}

bool peek_at_archs(const char *path, struct slices *slices)
{
    char bytes[LONGEST_FORMAT_START];
    const struct span start = start_of(path, bytes);
    const struct format *format = format_of_bytes(start);
    const char *arch = format && format->arch_of ? format->arch_of(start) : nullptr;
    if (!has_slices(start) || !slices_of(start, false, slices, nullptr))
        *slices = (struct slices){{{arch}}, arch != nullptr};
    return !format || format->arch_of;
}

static bool slices_of_text(const char *path, struct slices *slices)
{
    struct source source;
    struct arena arena = {};
    if (!source_open(&source, path, SOURCE_REGULAR, nullptr))
        return false;
    struct span text = source.bytes;
    const struct format *format =
        text_decode(&arena, &text, nullptr) ? format_of_text(text) : nullptr;
    const bool ok = format && format->list_slices(text, slices, nullptr);
    arena_free(&arena);
    source_close(&source);
    return ok;
}

size_t zti_file_archs(const char *path, const char *archs[ZTI_MOST_ARCHS])
{
    char bytes[LONGEST_FORMAT_START];
    const struct span start = start_of(path, bytes);
    const bool is_utf16 = span_starts(start, "\xff\xfe") || span_starts(start, "\xfe\xff");
    const bool is_text = is_utf16 || (start.size && !memchr(start.data, '\0', start.size));
    struct slices slices;
    if (!(has_slices(start) ? slices_of(start, false, &slices, nullptr)
                            : is_text && slices_of_text(path, &slices)))
        return 0;
    for (size_t i = 0; i < slices.count; i++)
        archs[i] = slices.items[i].arch;
    return slices.count;
}
