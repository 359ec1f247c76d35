#include "toolchain/linker_line.h"

#include "base/path.h"
#include "base/str.h"
#include "input/search.h"

/* Options, without their dashes, whose value may be the next word and look like a file. */
#define WITH_VALUE                                                                                 \
    "T script e entry z h soname R rpath rpath-link plugin Map "                                   \
    "dynamic-linker version-script dynamic-list out-implib retain-symbols-file mllvm "             \
    "arch lto_library install_name final_output bundle_loader exported_symbols_list framework "    \
    "unexported_symbols_list order_file object_path_lto map"

/* Options that start like -oFILE. */
#define NOT_OUTPUT                                                                                 \
    "-obj* -oformat* -omagic -opt-* -optimize* -orphan-* -oso_prefix -out-implib=* -output-def*"

struct reader {
    zti_strings words;
    size_t at;
    const char *word;                           /* the option or operand in hand */
    uint64_t is_static, is_whole, is_as_needed; /* stacks of bits, for --push-state */
};

/* Linkers take most long options with one dash or two. */
static const char *without_dashes(const char *word)
{
    return word + (word[1] == '-' ? 2 : 1);
}

static const char *next_word(struct reader *reader)
{
    return reader->at + 1 < reader->words.count ? reader->words.items[++reader->at] : "";
}

/* The value of the option `name`, after "=" or as the next word. NULL for any other word. */
static const char *long_value(struct reader *reader, const char *name)
{
    const char *option = without_dashes(reader->word);
    if (equal(option, name))
        return next_word(reader);
    return starts_with(option, name) && option[strlen(name)] == '=' ? option + strlen(name) + 1
                                                                    : nullptr;
}

static const char *short_value(struct reader *reader, char letter, const char *long_name)
{
    const char *word = reader->word;
    const char *value = long_value(reader, long_name);
    if (value || word[1] != letter)
        return value;
    return word[2] ? word + 2 : next_word(reader);
}

static void move_stack(uint64_t *bits, const char *option, const char *setting,
                       const char *clearing)
{
    if (has_word(setting, option))
        *bits |= 1;
    else if (has_word(clearing, option))
        *bits &= ~UINT64_C(1);
    else if (equal(option, "push-state"))
        *bits = *bits << 1 | (*bits & 1);
    else if (equal(option, "pop-state"))
        *bits >>= 1;
}

static void read_state(struct linker_line *line, struct reader *reader, const char *option)
{
    move_stack(&reader->is_static, option, "static Bstatic dn non_shared",
               "Bdynamic dy call_shared");
    move_stack(&reader->is_whole, option, "whole-archive all_load", "no-whole-archive noall_load");
    move_stack(&reader->is_as_needed, option, "as-needed", "no-as-needed");
    if (has_word("gc-sections dead_strip no-gc-sections", option))
        line->collector = starts_with(option, "no-") ? nullptr : reader->word;
    else if (has_word("shared Bshareable dylib bundle", option))
        line->is_shared = true;
    else if (matches_any("Bsymbolic* Bno-symbolic", option))
        line->is_symbolic = equal(option, "Bsymbolic");
}

static bool read_setting(struct reader *reader, const char *name, const char **setting)
{
    const char *value = long_value(reader, name);
    *setting = value ? value : *setting;
    return value != nullptr;
}

static bool add_input(struct linker_line *line, const struct reader *reader, const char *word,
                      bool is_static)
{
    return VEC_PUSH(&line->inputs, ((struct linker_input){word, is_static, reader->is_whole & 1,
                                                          reader->is_as_needed & 1}));
}

/* False if memory ran out. */
static bool read_word(struct linker_line *line, struct arena *arena, struct reader *reader)
{
    const char *word = reader->word = reader->words.items[reader->at];
    if (word[0] != '-' || !word[1])
        return add_input(line, reader, word, false);
    if (equal(word, "-force_load"))
        return VEC_PUSH(&line->inputs,
                        ((struct linker_input){next_word(reader), .is_whole = true}));
    if (has_word(WITH_VALUE, without_dashes(word))) {
        reader->at++;
        return true;
    }
    if (read_setting(reader, "sysroot", &line->sysroot) ||
        read_setting(reader, "syslibroot", &line->sysroot) ||
        read_setting(reader, "m", &line->machine) ||
        read_setting(reader, "dependency-file", &line->dependency_file))
        return true;
    const char *output =
        matches_any(NOT_OUTPUT, word) ? nullptr : short_value(reader, 'o', "output");
    line->output = output ? output : line->output;
    if (output)
        return true;
    const char *wanted = short_value(reader, 'u', "undefined");
    if (wanted || read_setting(reader, "require-defined", &wanted))
        return VEC_PUSH(&line->wanted, wanted);
    const char *directory = short_value(reader, 'L', "library-path");
    if (directory)
        return VEC_PUSH(&line->directories, directory);
    const char *library = short_value(reader, 'l', "library");
    if (library)
        return add_input(line, reader, arena_format(arena, "-l%s", library), reader->is_static & 1);
    read_state(line, reader, without_dashes(word));
    return true;
}

bool linker_line_read(struct linker_line *line, struct arena *arena, zti_strings words,
                      zti_error *error)
{
    *line = (struct linker_line){};
    for (struct reader reader = {words}; reader.at < words.count; reader.at++)
        if (!read_word(line, arena, &reader))
            return no_memory(error);
    const bool has_root = line->sysroot && line->sysroot[0] && !equal(line->sysroot, "/");
    line->sysroot = has_root ? path_real(arena, line->sysroot) : nullptr;
    for (size_t i = 0; i < line->directories.count; i++)
        if (line->directories.items[i][0] == '=')
            line->directories.items[i] = arena_format(arena, "%s%s", has_root ? line->sysroot : "",
                                                      line->directories.items[i] + 1);
    return arena_ok(arena, error);
}

static const char *find_in(struct arena *arena, const struct search *search, const char *directory,
                           const struct linker *linker, const struct linker_input *input)
{
    const char *name = input->word + strlen("-l");
    if (name[0] == ':')
        return search_directory(arena, search, directory, name + 1);
    struct span files = span_of(input->is_static ? linker->static_files : linker->files);
    const char *found = nullptr;
    for (struct span ending, start;
         !found && next_field(&files, " ", &ending) && next_field(&ending, "*", &start);)
        found = search_directory(arena, search, directory,
                                 arena_format(arena, "%.*s%s%.*s", (int)start.size, start.data,
                                              name, (int)ending.size, ending.data));
    return found;
}

static const char *find_library(const struct linker_line *line, struct arena *arena,
                                struct search *search, const struct linker *linker,
                                const struct linker_input *input)
{
    const char *found = nullptr;
    for (size_t i = 0; !found && i < line->directories.count; i++)
        found = find_in(arena, search, line->directories.items[i], linker, input);
    if (!found && !linker->directories)
        return search_library(arena, search, input->word + strlen("-l"), input->is_static);
    struct span rest = span_of(found ? "" : linker->directories);
    for (struct span field; !found && next_field(&rest, " ", &field);)
        found = find_in(arena, search,
                        search_rooted(arena, search, arena_copy_n(arena, field.data, field.size)),
                        linker, input);
    return found;
}

void linker_line_resolve(struct linker_line *line, struct arena *arena, const struct linker *linker,
                         const zti_target *target)
{
    struct search search = {.sysroot = line->sysroot, .target = target};
    for (size_t i = 0; i < line->inputs.count; i++) {
        struct linker_input *input = &line->inputs.items[i];
        if (starts_with(input->word, "-l"))
            input->path = find_library(line, arena, &search, linker, input);
        else
            input->path = is_regular_file(input->word) ? input->word : nullptr;
    }
    search_free(&search);
}

void linker_line_free(struct linker_line *line)
{
    free(line->inputs.items);
    free(line->directories.items);
    free(line->wanted.items);
}
