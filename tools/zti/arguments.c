#include "arguments.h"

#include "terminal.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LONG = 256 };

enum option_flags { REPEATS = 1, VALUE_OPTIONAL = 2 };

static const struct {
    const char *name;
    int letter;
    const char *value, *help;
    size_t flags;
} options[OPT_COUNT] = {
    [OPT_OUTPUT] = {"output", 'o', "OUT", "the file to write; - is standard output"},
    [OPT_FORMAT] = {"format", 0, "FORM",
                    "o, a, c, map (version script) or txt; by default OUT's ending"},
    [OPT_STRONG] = {"strong", 0, nullptr, "global binding, not weak and COMDAT"},
    [OPT_HIDDEN] = {"hidden", 0, nullptr, "hidden visibility"},
    [OPT_VERSION_NODE] = {"version-node", 0, "NAME", "name the node of a version script"},
    [OPT_SET] = {"set", 0, "SET", "core, abi, gcc, clang or all"},
    [OPT_TYPES] = {"types", 0, "A,B", "types, as C++ spellings or mangled codes"},
    [OPT_TARGET] = {"target", 0, "TRIPLE", "the target; zti targets lists them"},
    [OPT_LIKE] = {"like", 0, "FILE", "take the target from an object or linked file"},
    [OPT_ARCH] = {"arch", 0, "NAME", "one slice of a universal file, such as arm64"},
    [OPT_CPU] = {"cpu", 0, "NAME", "an AMD GPU processor"},
    [OPT_CODE_OBJECT] = {"code-object-version", 0, "N", "on AMDHSA, 4, 5 or 6; by default 6"},
    [OPT_AUX_TARGET] = {"aux-target", 0, "TRIPLE", "the host of an offload device"},
    [OPT_LONG_DOUBLE] = {"long-double", 0, "FORMAT", "64, ibm or ieee"},
    [OPT_EXACT] = {"exact", 0, nullptr, "a fundamental type outside the set is an error"},
    [OPT_WITH] = {"with", 0, "FILE", "a support object, linked ahead of each file", REPEATS},
    [OPT_ALLOW] = {"allow", 0, "WHAT", "accept a finding's code, a type or a symbol", REPEATS},
    [OPT_STRICT] = {"strict", 0, nullptr, "warnings are errors"},
    [OPT_JSON] = {"json", 0, nullptr, "print JSON"},
    [OPT_JUNIT] = {"junit", 0, "FILE", "print JUnit XML, or also write it to FILE", VALUE_OPTIONAL},
    [OPT_CXX] = {"cxx", 0, "COMMAND", "ask this compiler, with its flags, for its runtime"},
    [OPT_RUNTIME] = {"runtime", 0, "FILE", "the C++ runtime, or a list of its symbols", REPEATS},
    [OPT_SYSROOT] = {"sysroot", 0, "DIR", "the root of a foreign target's libraries"},
    [OPT_PLUGIN] = {"plugin", 0, "LIB...", "libraries, or folders of them, opened with RTLD_LOCAL",
                    REPEATS},
    [OPT_GLOBAL] = {"global", 0, "LIB...", "the same, with RTLD_GLOBAL", REPEATS},
    [OPT_PRELOAD] = {"preload", 0, "LIB", "a library in LD_PRELOAD", REPEATS},
    [OPT_QUIET] = {"quiet", 'q', nullptr, "print only what could not be mended"},
    [OPT_NO_MEND] = {"no-mend", 0, nullptr, "only explain what the link lacks"},
    [OPT_SHARE] = {"share", 0, "DIR", "keep what the runtime lacks in one shared library in DIR"},
    [OPT_SUPPORT_ONLY] = {"support-only", 0, nullptr,
                          "do not link: write what would be added instead"},
    [OPT_SYMBOL] = {"symbol", 0, nullptr, "print the _ZTI symbol, as typeid would name it"},
    [OPT_MACROS] = {"macros", 0, nullptr, "print a GPU's floating-point macros"},
    [OPT_DEMANGLE] = {"demangle", 'C', nullptr, "demangle names"},
    [OPT_DYNAMIC] = {"dynamic", 'D', nullptr, "only dynamic symbols"},
    [OPT_EXTERN] = {"extern-only", 'g', nullptr, "only global symbols"},
    [OPT_UNDEFINED] = {"undefined-only", 'u', nullptr, "only undefined symbols"},
    [OPT_DEFINED] = {"defined-only", 'U', nullptr, "only defined symbols"},
    [OPT_FILE_NAME] = {"print-file-name", 'A', nullptr, "put the file's name on each line"},
    [OPT_SIZE] = {"print-size", 'S', nullptr, "print sizes"},
    [OPT_NUMERIC] = {"numeric-sort", 'n', nullptr, "sort by address"},
    [OPT_NO_SORT] = {"no-sort", 'p', nullptr, "do not sort"},
    [OPT_REVERSE] = {"reverse-sort", 'r', nullptr, "reverse the order"},
    [OPT_JUST_SYMBOLS] = {"just-symbols", 'j', nullptr, "print only the names"},
    [OPT_LONG] = {"long", 'l', nullptr, "decode each entry"},
    [OPT_VTABLES] = {"vtables", 0, nullptr, "list vtables and VTTs in place of type_info"},
    [OPT_KIND] = {"kind", 0, "A,B", "only these kinds, such as class, enum or pointer"},
    [OPT_MATCH] = {"match", 0, "PATTERN", "only names with this text, or this shell pattern",
                   REPEATS},
    [OPT_EXCLUDE] = {"exclude", 0, "PATTERN", "leave out the names that --match would take",
                     REPEATS},
    [OPT_TREE] = {"tree", 0, nullptr, "draw the class hierarchy"},
    [OPT_DOT] = {"dot", 0, nullptr, "print the class hierarchy for Graphviz"},
    [OPT_AROUND] = {"around", 0, "CLASS",
                    "draw only this class or pattern, its bases and derived classes", REPEATS},
    [OPT_SUMMARY] = {"summary", 0, nullptr, "count objects and bytes by kind"},
    [OPT_BASELINE] = {"baseline", 0, nullptr, "print all that diff compares, as JSON to commit"},
    [OPT_BREAKING] = {"breaking", 0, nullptr, "only what can break a program built against OLD"},
    [OPT_HELP] = {"help", 'h', nullptr, "print this help"},
};

static void print_option(const struct command *command, enum option_id id)
{
    enum { HELP_COLUMN = 28, LEAST_GAP = 2 }; /* the completions know the text by the gap */
    const char *value = options[id].value;
    int width = options[id].letter ? printf("  -%c, ", options[id].letter) : printf("      ");
    width += printf("--%s", options[id].name);
    if (value)
        width += printf(options[id].flags & VALUE_OPTIONAL ? "[=%s]" : " %s", value);
    printf("%*s%s\n", width + LEAST_GAP < HELP_COLUMN ? HELP_COLUMN - width : LEAST_GAP, "",
           command->own_help[id] ? command->own_help[id] : options[id].help);
}

void print_command_help(const struct command *command)
{
    printf("Usage: zti %s %s\n\n%s.\n\nOptions:\n", command->name, command->usage,
           command->summary);
    for (const enum option_id *id = command->options; *id; id++)
        print_option(command, *id);
    print_option(command, OPT_HELP);
    printf("\nExamples:\n%s", command->examples);
}

enum exit_status usage_error(const struct arguments *arguments, const char *format, ...)
{
    const struct command *command = arguments->command;
    va_list values;
    va_start(values, format);
    fputs("zti: ", stderr);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\nUsage: zti %s %s\nSee 'zti %s --help'.\n", command->name, command->usage,
            command->name);
    return EXIT_TROUBLE;
}

struct getopt_tables {
    struct option longs[OPT_COUNT];
    const char *names[OPT_COUNT];
    size_t count;
    char shorts[2 * OPT_COUNT];
};

static void add_option(struct getopt_tables *tables, enum option_id id)
{
    const int takes = !options[id].value                   ? no_argument
                      : options[id].flags & VALUE_OPTIONAL ? optional_argument
                                                           : required_argument;
    tables->names[tables->count] = options[id].name;
    tables->longs[tables->count++] =
        (struct option){options[id].name, takes, nullptr, FIRST_LONG + (int)id};
    char *end = strchr(tables->shorts, '\0');
    end[0] = (char)options[id].letter;
    end[1] = options[id].letter && takes ? ':' : '\0';
}

static enum option_id option_of(int found)
{
    enum option_id id = OPT_END;
    while (id < OPT_HELP && found != FIRST_LONG + (int)id && found != options[id].letter)
        id++;
    return id;
}

static enum exit_status reject_option(const struct arguments *arguments,
                                      const struct getopt_tables *tables, int found,
                                      const char *word)
{
    if (found == ':')
        return usage_error(arguments, "option '%s' needs a value", shown(word));
    if (optopt >= FIRST_LONG)
        return usage_error(arguments, "option '--%s' takes no value",
                           options[option_of(optopt)].name);
    if (optopt)
        return usage_error(arguments, "unknown option '-%s'", shown((char[]){(char)optopt, '\0'}));
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    const char *nearest = zti_suggest(name, (zti_strings){tables->names, tables->count});
    return nearest ? usage_error(arguments, "unknown option '%s'; did you mean '--%s'?",
                                 shown(word), nearest)
                   : usage_error(arguments, "unknown option '%s'", shown(word));
}

/* Each array has room for all the words. */
struct storage {
    size_t word_count;
    const char **values[OPT_COUNT];
    bool *is_global;
};

static void store(struct arguments *arguments, struct storage *storage, enum option_id id,
                  const char *value)
{
    if (!storage->values[id])
        storage->values[id] = allocate(storage->word_count, sizeof value);
    const size_t at = options[id].value ? arguments->values[id].count : 0;
    storage->values[id][at] = value;
    arguments->values[id] = (zti_strings){storage->values[id], at + 1};
}

/* Every word up to the next option. Both kinds go in one list, which keeps their order. */
static void take_plugins(struct arguments *arguments, struct storage *storage, bool is_global,
                         char **words)
{
    if (!storage->is_global)
        arguments->is_global = storage->is_global = allocate(storage->word_count, sizeof(bool));
    for (const char *word = optarg; word;
         word = (size_t)optind < storage->word_count && words[optind][0] != '-' ? words[optind++]
                                                                                : nullptr) {
        storage->is_global[arguments->values[OPT_PLUGIN].count] = is_global;
        store(arguments, storage, OPT_PLUGIN, word);
    }
}

static bool guard(const struct arguments *arguments, const char *path, unsigned flags)
{
    static const enum option_id files[] = {OPT_LIKE, OPT_WITH, OPT_RUNTIME, OPT_PLUGIN,
                                           OPT_PRELOAD};
    zti_error error;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(files); i++)
        ok = zti_check_output(path, arguments->values[files[i]], 0, &error);
    /* Only fix can tell its own earlier output among its operands, and it then calls this guard. */
    const zti_strings none = {};
    ok = ok && zti_check_output(path, flags ? arguments->operands : none, flags, &error);
    return ok || !complain(error.message);
}

/* Before any command runs, so that none can write over what it reads. */
static bool guard_outputs(const struct arguments *arguments)
{
    const char *output = value_of(arguments, OPT_OUTPUT);
    const char *report = value_of(arguments, OPT_JUNIT);
    return (!output || guard(arguments, output, 0)) &&
           (!report || guard(arguments, report, ZTI_OUTPUT_REPORT));
}

static enum exit_status parse_and_run(struct arguments *arguments, struct storage *storage,
                                      int count, char **words)
{
    const struct command *command = arguments->command;
    struct getopt_tables tables = {};
    snprintf(tables.shorts, sizeof tables.shorts, "%s:", command->runs_operands ? "+" : "");
    for (const enum option_id *id = command->options; *id; id++)
        add_option(&tables, *id);
    add_option(&tables, OPT_HELP);
    for (int found = 0;
         (found = getopt_long(count, words, tables.shorts, tables.longs, nullptr)) != -1;) {
        if (found == '?' || found == ':')
            return reject_option(arguments, &tables, found, words[optind - 1]);
        const enum option_id id = option_of(found);
        if (id == OPT_HELP) {
            print_command_help(command);
            return EXIT_CLEAN;
        }
        if (options[id].value && given(arguments, id) && !(options[id].flags & REPEATS))
            return usage_error(arguments, "option '--%s' is given twice", options[id].name);
        if (id == OPT_PLUGIN || id == OPT_GLOBAL)
            take_plugins(arguments, storage, id == OPT_GLOBAL, words);
        else
            store(arguments, storage, id, options[id].value && optarg ? optarg : "");
    }
    arguments->operands =
        (zti_strings){(const char *const *)words + optind, (size_t)(count - optind)};
    if (arguments->operands.count < command->least_operands)
        return usage_error(arguments, "an argument is missing");
    if (arguments->operands.count > command->most_operands)
        return usage_error(arguments, "unexpected argument '%s'",
                           shown(arguments->operands.items[command->most_operands]));
    return guard_outputs(arguments) ? command->run(arguments) : EXIT_TROUBLE;
}

enum exit_status run_command(const struct command *command, int count, char **words)
{
    struct arguments arguments = {.command = command};
    struct storage storage = {(size_t)count};
    const enum exit_status status = parse_and_run(&arguments, &storage, count, words);
    for (size_t i = 0; i < OPT_COUNT; i++)
        free(storage.values[i]);
    free(storage.is_global);
    return status;
}

zti_target_options target_options(const struct arguments *arguments)
{
    return (zti_target_options){
        .triple = value_of(arguments, OPT_TARGET),
        .like = value_of(arguments, OPT_LIKE),
        .cpu = value_of(arguments, OPT_CPU),
        .code_object_version = value_of(arguments, OPT_CODE_OBJECT),
        .aux_triple = value_of(arguments, OPT_AUX_TARGET),
        .long_double = value_of(arguments, OPT_LONG_DOUBLE),
        .arch = value_of(arguments, OPT_ARCH),
    };
}

zti_target *target_of(const struct arguments *arguments)
{
    const zti_target_options wanted = target_options(arguments);
    zti_error error;
    zti_target *target = zti_target_new(&wanted, &error);
    if (!target)
        complain(error.message);
    return target;
}

zti_selection selection_of(const struct arguments *arguments)
{
    return (zti_selection){value_of(arguments, OPT_SET), value_of(arguments, OPT_TYPES)};
}

bool check_types_option(const struct arguments *arguments)
{
    const char *types = value_of(arguments, OPT_TYPES);
    return !types || types[strspn(types, ", ")] || !usage_error(arguments, "--types names no type");
}

zti_policy policy_of(const struct arguments *arguments)
{
    return (zti_policy){given(arguments, OPT_STRICT), arguments->values[OPT_ALLOW]};
}

zti_link link_of(const struct arguments *arguments)
{
    return (zti_link){
        .inputs = arguments->operands,
        .runtimes = arguments->values[OPT_RUNTIME],
        .cxx = value_of(arguments, OPT_CXX),
        .plugins = arguments->values[OPT_PLUGIN],
        .sysroot = value_of(arguments, OPT_SYSROOT),
        .library_path = getenv("LD_LIBRARY_PATH"),
        .read_flags = ZTI_READ_MAPPED,
        .plugin_is_global = arguments->is_global,
        .preloads = arguments->values[OPT_PRELOAD],
        .progress = progress_draw,
        .arch = value_of(arguments, OPT_ARCH),
    };
}
