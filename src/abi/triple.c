/* From a triple, as anyone spells it, to a row of the table. */
#include "abi/apple.h"
#include "base/buffer.h"
#include "base/str.h"

#include <stdlib.h>

/* Words that may follow the processor. A later word outranks an earlier one. */
static const struct {
    const char *patterns;
    enum system system;
} system_words[] = {
    {"linux uclibc uclibceabi uclibceabihf", GLIBC},
    {"musl musleabi musleabihf muslx32 muslabi64 muslabin32", MUSL},
    {"android android[0-9]* androideabi*", ANDROID},
    {"freebsd*", FREEBSD},
    {"netbsd* openbsd* dragonfly*", OTHER_BSD},
    {"fuchsia", FUCHSIA},
    {"elf none rtems* zephyr", BARE},
    {"amdhsa", AMDHSA},
    {"darwin* macos* ios* tvos* watchos* xros* visionos* driverkit*", DARWIN},
    {"mingw32 mingw64 windows", MINGW},
    {"wasi wasip[0-9]", WASI},
    {"emscripten", EMSCRIPTEN},
    {"gnu gnueabi gnueabihf gnux32 gnuabi64 gnuabin32 gnuf64 eabi eabihf", 0},
    {"unknown pc amd simulator macabi threads", 0},
};

struct parsed_triple {
    char name[TRIPLE_SIZE];
    enum system system;
    const char *abi;
};

static bool read_system_word(const char *word, enum system *system)
{
    for (size_t i = 0; i < COUNT_OF(system_words); i++) {
        if (!matches_any(system_words[i].patterns, word))
            continue;
        /* "none" and "elf" also fill the places of a vendor and an object format. */
        if (system_words[i].system && !(system_words[i].system == BARE && *system))
            *system = system_words[i].system;
        return true;
    }
    return false;
}

static const char *abi_of(const char *triple, const char *name)
{
    if (ends_with(triple, "hf") || matches_any("armhf armv*hl armv*hnl", name))
        return "hf";
    if (ends_with(triple, "x32"))
        return "x32";
    return ends_with(triple, "n32") || starts_with(name, "mipsn32") ? "n32" : nullptr;
}

static bool parse_triple(const char *triple, struct parsed_triple *parsed)
{
    char text[TRIPLE_SIZE];
    if (!copy_text(text, sizeof text, span_of(triple)))
        return false;
    for (const char *c = text; *c; c++)
        if (!is_identifier_char(*c) && *c != '-' && *c != '.')
            return false;
    if (starts_with(text, "x86-64"))
        text[strlen("x86")] = '_';
    struct span rest = span_of(text);
    struct span field;
    if (!next_field(&rest, "-", &field))
        return false;
    copy_text(parsed->name, sizeof parsed->name, field);
    bool has_unknown_vendor = false;
    for (unsigned place = 1; next_field(&rest, "-", &field); place++) {
        char word[TRIPLE_SIZE];
        copy_text(word, sizeof word, field);
        if (!field.size || read_system_word(word, &parsed->system))
            continue;
        if (place > 1)
            return false;
        has_unknown_vendor = true;
    }
    parsed->abi = abi_of(text, parsed->name);
    if (parsed->system)
        return true;
    parsed->system = BARE;
    return !has_unknown_vendor;
}

static bool unknown_target(const char *triple, zti_error *error)
{
    struct buffer list = {};
    const char *candidates[128];
    size_t count = 0;
    for (; count < COUNT_OF(candidates) && count < target_row_count; count++) {
        candidates[count] = target_rows[count].triple;
        buffer_add_item(&list, ", ", candidates[count]);
    }
    const char *nearest = zti_suggest(triple, (zti_strings){candidates, count});
    char *known = buffer_finish(&list, error);
    if (known)
        error_set(error, ZTI_BAD_ARGUMENT, "unknown target '%.200s'%s%s%s The targets are: %s",
                  triple, nearest ? "; did you mean " : "", nearest ? nearest : "",
                  nearest ? "?" : ".", known);
    free(known);
    return false;
}

bool target_from_triple(zti_target *target, const char *triple, zti_error *error)
{
    struct parsed_triple wanted = {};
    /* To Clang, Windows with no environment is Microsoft's. */
    if (matches_any("*-windows *-win32 *-msvc *-msvc[0-9]*", triple))
        return bad_argument(error,
                            "%.200s has Microsoft's C++ ABI, not the Itanium one; MinGW is "
                            "%.*s-w64-mingw32",
                            triple, (int)strcspn(triple, "-"), triple);
    if (!parse_triple(triple, &wanted))
        return unknown_target(triple, error);
    const struct target_row *row = target_rows;
    const struct target_row *const end = target_rows + target_row_count;
    while (row < end && !((row->systems & wanted.system) && same(row->abi, wanted.abi) &&
                          matches_any(row->names, wanted.name)))
        row++;
    if (row == end)
        return unknown_target(triple, error);
    target_from_row(target, row, wanted.system);
    struct parsed_triple canonical = {};
    if (wanted.system == DARWIN)
        apple_read_triple(target, triple);
    else if (parse_triple(row->triple, &canonical) && canonical.system != wanted.system)
        copy_text(target->triple, sizeof target->triple, span_of(triple));
    return true;
}
