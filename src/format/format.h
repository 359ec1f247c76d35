/*
 * The seam between zti and the object formats. A format is one folder that fills in one of these
 * tables, and one row in formats.c. Nothing else knows how its files are made.
 */
#ifndef ZTI_FORMAT_FORMAT_H
#define ZTI_FORMAT_FORMAT_H

#include "base/buffer.h"
#include "format/image.h"
#include "format/object.h"
#include "format/slices.h"

enum { LONGEST_FORMAT_START = 1024 }; /* all that `recognise` and `is_foreign` may need */

struct new_member;

struct section_extent {
    uint64_t place, size;
    bool has_functions;     /* or the descriptors that stand for them */
    bool has_stubs;         /* some of those only jump to a function that the loader finds */
    bool has_objects;       /* such as vtables, and not only a linker's own tables */
    bool has_small_objects; /* no vtable, but perhaps a VTT of one word */
};

struct format {
    const char *name;
    bool has_symbol_sizes;
    bool fetches; /* it asks for bytes before it reads them, so a file need not be copied whole */

    /* Whether a file that begins so is of this format. */
    bool (*recognise)(struct span start);
    /* Whether such a file is for a processor other than that of `target`, which has its format. */
    bool (*is_foreign)(struct span start, const zti_target *target);

    /* Only where files may be slices: the architecture of one that begins so, or NULL. */
    const char *(*arch_of)(struct span start);
    /* Only for a format whose one image serves several targets. */
    bool (*list_slices)(struct span bytes, struct slices *slices, zti_error *error);

    size_t state_size; /* of the format's own struct, which begins with a struct image */
    /* Checks the file and fills in that state, which is zero but for what `input` tells. */
    bool (*open)(struct image *image, const struct image_input *input, zti_error *error);
    /* Optional. Frees what the state holds, even after a failure. */
    void (*close)(struct image *image);

    bool (*walk_symbols)(struct image *image, const struct symbol_walk *walk, zti_error *error);
    /* The bare name of a symbol that pointers refer to, by its number. */
    struct span (*bound_name)(const struct image *image, uint32_t number);
    /* The letter that nm would give a local symbol at `place`. */
    char (*letter_at)(const struct image *image, uint64_t place);
    /* Optional, and only for GCC's LTO: the name of one of an object's regions. */
    struct span (*section_name)(const struct image *image, size_t number);
    /* Optional, and asked of a file with no RTTI: the other C++ ABI that it is for, or NULL. */
    const char *(*other_abi)(struct image *image);

    /* Called once, before the two questions. Files with no RTTI are spared it. */
    bool (*load_pointers)(struct image *image, zti_error *error);
    struct pointer (*pointer_at)(const struct image *image, uint64_t place);
    /* False if it was stopped. A place may be visited twice. */
    bool (*search_pointers)(const struct image *image, const struct pointer_search *search);

    /* The next four are optional, and only for vtables. Without this, a section is a region. */
    struct section_extent (*section_at)(const struct image *image, uint64_t place);
    /* Lets pointer_at answer for the pointers that stubs jump through. */
    bool (*load_calls)(struct image *image, zti_error *error);
    /* In an object: the four bytes at `place`, or what they are relocated to be the distance to. */
    struct pointer (*distance_at)(const struct image *image, uint64_t place);
    /* Where the POINTER_ADDRESSes from `place` on lead, while it is plainly into `section`. */
    size_t (*addresses_from)(const struct image *image, uint64_t place,
                             struct section_extent section, uint64_t *targets, size_t most);

    /* Optional. Adds what only the format knows, and any reason why it can write no object. */
    void (*describe)(const zti_target *target, zti_target_facts *facts);
    /* Optional. What the format puts before every name, on this target. */
    const char *(*symbol_prefix)(const zti_target *target);
    bool (*write)(struct buffer *out, const struct object *object, zti_error *error);
    /* Optional, where its linkers do not take GNU's archives. */
    void (*write_archive)(struct buffer *out, const struct new_member *members, size_t count);
};

struct image *image_open(const struct format *format, const struct image_input *input,
                         zti_error *error);
void image_close(struct image *image); /* which may be NULL */

/* A format that zti does not read has only its name. */
const struct format *format_of_target(const zti_target *target);

/* The format of a file that begins so, or NULL. */
const struct format *format_of_bytes(struct span start);

/* The same for a whole file, but an LTO object is taken for its symbols alone. */
const struct format *format_or_lto(struct span bytes);

/* The format of a text that stands for a library, or NULL. */
const struct format *format_of_text(struct span text);

/* Whether a file that begins so holds an image or an archive for each of several targets. */
bool has_slices(struct span start);

/* Unless it is whole, only the names of the architectures are filled in. */
bool slices_of(struct span bytes, bool is_whole, struct slices *slices, zti_error *error);
void join_slices(struct buffer *out, const struct slices *slices);

/* What a file is, if it may well hold RTTI and zti cannot read it; else NULL. */
const char *unreadable_format(struct span bytes);

/* Whether a file that begins so is an image that no link for `target` could take. */
bool is_foreign_image(struct span start, const zti_target *target);

bool target_from_host(zti_target *target, zti_error *error);

static inline bool target_is_readable(const zti_target *target)
{
    return format_of_target(target)->open != nullptr;
}

static inline const char *symbol_prefix_of(const zti_target *target)
{
    const struct format *format = format_of_target(target);
    return format->symbol_prefix ? format->symbol_prefix(target) : "";
}

/* Each walk has its own allowance for names: see charge_name. */
static inline bool image_walk_symbols(struct image *image, const struct symbol_walk *walk,
                                      zti_error *error)
{
    image->name_bytes = 0;
    return image->format->walk_symbols(image, walk, error);
}

static inline struct pointer pointer_at(const struct image *image, uint64_t place)
{
    return image->format->pointer_at(image, place);
}

static inline bool search_pointers(const struct image *image, const struct pointer_search *search)
{
    return image->format->search_pointers(image, search);
}

#endif
