#include "toolchain/compiler_line.h"

#include "base/path.h"
#include "base/str.h"
#include "toolchain/linker_line.h"

#define COMPILERS "*++ *++-* *cc *cc-* *clang* *cxx icpx zig *fortran *fortran-* *flang*"
#define LINKERS "ld ld.* *-ld *-ld.* *-ld-* ld64* mold gold *-gold"
#define SOURCES "*.c *.cc *.cp *.cpp *.cxx *.c++ *.C *.CPP *.i *.ii *.m *.mm *.s *.S *.cu *.hip"
#define BINARIES "*.o *.obj *.a *.so *.so.* *.dylib *.dll *.lo"

/* Options of GCC and Clang whose value is the next word. */
#define PARTICULAR_WITH_VALUE                                                                      \
    "-o --output -x -l -T -u -z -e -Xlinker -MF -MT -MQ -MJ -rpath -soname -framework "            \
    "-weak_framework -install_name -bundle_loader -undefined -force_load -filelist "               \
    "-exported_symbols_list -unexported_symbols_list -compatibility_version -current_version"
#define GENERAL_WITH_VALUE                                                                         \
    "-L -B -D -U -I -F -include -imacros -isystem -iquote -idirafter -isysroot -iprefix "          \
    "-stdlib++-isystem -cxx-isystem -arch -target --sysroot --param -specs --specs --config "      \
    "-Xassembler -Xpreprocessor -Xclang -mllvm -resource-dir -dumpbase -dumpdir -wrapper"

#define MAKE_LIBRARY "-shared --shared -dynamiclib -bundle -dylib -mdll"
#define DO_NOT_LINK                                                                                \
    "-c -S -E -M -MM -r -### -dlink -fsyntax-only --precompile --analyze --relocatable --version " \
    "--help --help=* -dumpversion -dumpfullversion -dumpmachine -dumpspecs -print-* --print-*"

/* A link may have many thousand objects, and patterns are slow. */
static bool is_source(const char *word)
{
    return !ends_with(word, ".o") && matches_any(SOURCES, word);
}

static bool is_named(const char *word, const char *patterns)
{
    return word[0] != '-' && word[0] != '@' && matches_any(patterns, path_base(word)) &&
           !matches_any(SOURCES " " BINARIES " *=*", word);
}

static bool is_compilers_argument(const char *word)
{
    return matches_any("@* -[oBDILOWfl]* " SOURCES " " BINARIES, word);
}

/* No name is known, as in "ccache ./compile": the words before the first option or file. */
static size_t count_plain_words(zti_strings words)
{
    size_t at = 1;
    while (at < words.count && words.items[at][0] != '-' && !is_compilers_argument(words.items[at]))
        at++;
    return at;
}

/* Wrappers such as ccache, env and xcrun come before the compiler, some with options. */
static size_t count_program_words(zti_strings words)
{
    size_t at = 0;
    for (; at < words.count && !is_named(words.items[at], COMPILERS " " LINKERS); at++)
        if (at && is_compilers_argument(words.items[at]) && !strchr(words.items[at], '='))
            return count_plain_words(words);
    if (at == words.count)
        return count_plain_words(words);
    while (at < words.count && is_named(words.items[at], COMPILERS " " LINKERS))
        at++;
    return at;
}

static bool takes_value(const char *word)
{
    return word[0] == '-' && (has_word(PARTICULAR_WITH_VALUE " " GENERAL_WITH_VALUE, word) ||
                              starts_with(word, "-Xarch_"));
}

/* The value of a one-letter option, joined to it or not. NULL for any other argument. */
static const char *value_of(struct argument argument, const char *option)
{
    if (!starts_with(argument.word, option))
        return nullptr;
    return argument.value ? argument.value : argument.word + strlen(option);
}

static void note_output(struct compiler_line *line, struct argument argument)
{
    if (equal(argument.word, "--output"))
        line->output = argument.value ? argument.value : line->output;
    else if (starts_with(argument.word, "--output="))
        line->output = argument.word + strlen("--output=");
    else if (value_of(argument, "-o") && !matches_any("-obj* -order_file", argument.word))
        line->output = value_of(argument, "-o");
}

static void classify(struct compiler_line *line)
{
    bool has_language = false;
    bool has_input = false;
    for (size_t i = 0; i < line->arguments.count; i++) {
        const struct argument argument = line->arguments.items[i];
        const char *word = argument.word;
        has_input = has_input || is_operand(argument) ||
                    matches_any("-l* -Wl,* -Xlinker -T* -filelist", word);
        if (is_operand(argument)) {
            line->compiles |= has_language || is_source(word);
            line->reads_stdin |= has_word("- /dev/stdin", word);
            continue;
        }
        note_output(line, argument);
        if (!line->is_linker && value_of(argument, "-x"))
            has_language = !equal(value_of(argument, "-x"), "none");
        line->is_shared |= has_word(MAKE_LIBRARY, word);
        line->links &= !matches_any(line->is_linker ? "-r --version --help" : DO_NOT_LINK, word);
    }
    line->links &= has_input || line->is_linker;
}

static bool passes_to_linker(const struct compiler_line *line)
{
    for (size_t i = 0; i < line->arguments.count; i++)
        if (starts_with(line->arguments.items[i].word, "-Wl,") ||
            equal(line->arguments.items[i].word, "-Xlinker"))
            return true;
    return false;
}

/*
 * A driver puts its own -o before what it passes on, and a linker obeys the last. A response file
 * that is at fault is left to the linker to refuse.
 */
static bool read_linker_options(struct compiler_line *line, struct arena *arena, zti_error *error)
{
    if (!line->links || !passes_to_linker(line))
        return true;
    string_vec words = {};
    struct linker_line passed = {};
    zti_error cause = {ZTI_OK};
    const bool ok = compiler_line_for_linker(line, arena, &words, &cause) &&
                    linker_line_read(&passed, arena, strings_of(&words), &cause);
    line->is_output_exact |= passed.output != nullptr;
    line->output = passed.output ? passed.output : line->output;
    line->is_shared |= passed.is_shared;
    linker_line_free(&passed);
    free(words.items);
    return ok || cause.status != ZTI_NO_MEMORY || no_memory(error);
}

bool compiler_line_read(struct compiler_line *line, struct arena *arena, zti_strings words,
                        zti_error *error)
{
    *line = (struct compiler_line){.output = "a.out", .links = true};
    if (!words.count)
        return bad_argument(error, "the command is empty");
    const size_t first = count_program_words(words);
    line->is_linker = is_named(words.items[first - 1], LINKERS);
    line->is_output_exact = line->is_linker;
    string_vec rest = {};
    bool ok = command_add(&line->program, words.items, first, error) &&
              command_expand(arena, (zti_strings){words.items + first, words.count - first}, &rest,
                             error);
    for (size_t i = 0; ok && i < rest.count; i++) {
        struct argument argument = {rest.items[i], nullptr};
        if (equal(argument.word, "--")) /* so that options can be added after the rest */
            continue;
        if (takes_value(argument.word) && i + 1 < rest.count &&
            !(line->is_linker && equal(argument.word, "-x")))
            argument.value = rest.items[++i];
        ok = VEC_PUSH(&line->arguments, argument) || no_memory(error);
        if (ok && equal(argument.word, "-arch") && argument.value)
            ok = COMMAND_ADD(&line->architectures, error, argument.value);
    }
    free(rest.items);
    classify(line);
    ok = ok && read_linker_options(line, arena, error);
    line->links &= !matches_any("- /dev/std* /dev/fd/*", line->output);
    return ok;
}

void compiler_line_free(struct compiler_line *line)
{
    free(line->program.items);
    free(line->architectures.items);
    free(line->arguments.items);
}

static bool add_argument(string_vec *words, struct argument argument, zti_error *error)
{
    return command_add(words, (const char *[]){argument.word, argument.value},
                       argument.value ? 2 : 1, error);
}

bool compiler_line_copy(const struct compiler_line *line, bool (*leave_out)(struct argument),
                        string_vec *words, zti_error *error)
{
    bool ok = command_add(words, line->program.items, line->program.count, error);
    for (size_t i = 0; ok && i < line->arguments.count; i++)
        if (!leave_out || !leave_out(line->arguments.items[i]))
            ok = add_argument(words, line->arguments.items[i], error);
    return ok;
}

static bool add_fields(struct arena *arena, const char *text, const char *separators,
                       string_vec *words, zti_error *error)
{
    struct span rest = span_of(text);
    for (struct span field; next_field(&rest, separators, &field);)
        if (!VEC_PUSH(words, arena_copy_n(arena, field.data, field.size)))
            return no_memory(error);
    return true;
}

bool compiler_line_for_linker(const struct compiler_line *line, struct arena *arena,
                              string_vec *words, zti_error *error)
{
    string_vec given = {};
    bool ok = true;
    for (size_t i = 0; ok && i < line->arguments.count; i++) {
        const struct argument argument = line->arguments.items[i];
        if (starts_with(argument.word, "-Wl,"))
            ok = add_fields(arena, argument.word + strlen("-Wl,"), ",", &given, error);
        else if (equal(argument.word, "-Xlinker") && argument.value)
            ok = COMMAND_ADD(&given, error, argument.value);
        else if (is_operand(argument)
                     ? !is_source(argument.word)
                     : line->is_linker || matches_any("-l* -L* -static", argument.word))
            ok = add_argument(&given, argument, error);
    }
    ok = ok && command_expand(arena, strings_of(&given), words, error);
    free(given.items);
    return ok;
}

bool add_linker_options(const struct compiler_line *line, struct arena *arena, const char *options,
                        string_vec *words, zti_error *error)
{
    const size_t first = words->count;
    if (!add_fields(arena, options, " ", words, error))
        return false;
    for (size_t i = first; !line->is_linker && i < words->count; i++)
        words->items[i] = arena_format(arena, "-Wl,%s", words->items[i]);
    return arena_ok(arena, error);
}

bool program_matches(const struct compiler_line *line, const char *patterns)
{
    for (size_t i = 0; i < line->program.count; i++)
        if (matches_any(patterns, path_base(line->program.items[i])))
            return true;
    return false;
}

bool is_particular(struct argument argument)
{
    if (matches_any("-Wl,-z,*page-size=* -Wl,-L* -Wl,--sysroot=*", argument.word))
        return false;
    return is_operand(argument) || has_word(PARTICULAR_WITH_VALUE, argument.word) ||
           matches_any("-o* --output=* -x* -l* -T* -Wl,* -M* -Xarch_* -save-temps* -shared -pie "
                       "-no-pie -rdynamic -symbolic -dynamiclib -bundle -flat_namespace",
                       argument.word);
}
