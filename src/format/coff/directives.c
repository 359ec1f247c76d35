#include "format/coff/directives.h"

#include "base/str.h"

#include <strings.h>

static bool take_option(struct span *word, const char *option)
{
    const size_t length = strlen(option);
    if (word->size <= length || (word->data[0] != '-' && word->data[0] != '/') ||
        strncasecmp(word->data + 1, option, length) != 0)
        return false;
    *word = span_from(*word, 1 + length);
    return true;
}

/* Names have no prefix here. An export has one, and then attributes; an exclusion is a list. */
static bool add_names(struct coff_image *image, struct names *names, struct span list, size_t most)
{
    struct span name;
    for (size_t count = 0; count < most && next_field(&list, "\",=", &name);
         count += name.size != 0)
        if (name.size &&
            names_add(names, arena_copy_n(&image->names, name.data, name.size)) == NOT_FOUND)
            return false;
    return true;
}

static bool read_words(struct coff_image *image, struct span text)
{
    bool ok = true;
    for (struct span word; ok && next_field(&text, " \t\r\n", &word);)
        if (take_option(&word, "export:"))
            ok = add_names(image, &image->exported, word, 1);
        else if (take_option(&word, EXCLUDE_DIRECTIVE))
            ok = add_names(image, &image->excluded, word, SIZE_MAX);
    return ok;
}

bool coff_read_directives(struct coff_image *image, zti_error *error)
{
    for (size_t i = 0; i < image->sections.count; i++)
        if (span_is(image->sections.items[i].name, DIRECTIVES_SECTION) &&
            !read_words(image, image->base.regions.items[i].bytes))
            return no_memory(error);
    return arena_ok(&image->names, error);
}
