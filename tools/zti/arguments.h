/* The command line. Every option is one row of one table, which also gives the help. */
#ifndef ZTI_TOOL_ARGUMENTS_H
#define ZTI_TOOL_ARGUMENTS_H

#include <zti/zti.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum exit_status { EXIT_CLEAN, EXIT_FINDINGS, EXIT_TROUBLE };

enum option_id {
    OPT_END,
    OPT_OUTPUT,
    OPT_FORMAT,
    OPT_STRONG,
    OPT_HIDDEN,
    OPT_VERSION_NODE,
    OPT_SET,
    OPT_TYPES,
    OPT_TARGET,
    OPT_LIKE,
    OPT_ARCH,
    OPT_CPU,
    OPT_CODE_OBJECT,
    OPT_AUX_TARGET,
    OPT_LONG_DOUBLE,
    OPT_EXACT,
    OPT_WITH,
    OPT_ALLOW,
    OPT_STRICT,
    OPT_JSON,
    OPT_JUNIT,
    OPT_CXX,
    OPT_RUNTIME,
    OPT_SYSROOT,
    OPT_PLUGIN,
    OPT_GLOBAL,
    OPT_PRELOAD,
    OPT_QUIET,
    OPT_NO_MEND,
    OPT_SHARE,
    OPT_SUPPORT_ONLY,
    OPT_SYMBOL,
    OPT_MACROS,
    OPT_DEMANGLE,
    OPT_DYNAMIC,
    OPT_EXTERN,
    OPT_UNDEFINED,
    OPT_DEFINED,
    OPT_FILE_NAME,
    OPT_SIZE,
    OPT_NUMERIC,
    OPT_NO_SORT,
    OPT_REVERSE,
    OPT_JUST_SYMBOLS,
    OPT_LONG,
    OPT_VTABLES,
    OPT_KIND,
    OPT_MATCH,
    OPT_EXCLUDE,
    OPT_TREE,
    OPT_DOT,
    OPT_AROUND,
    OPT_SUMMARY,
    OPT_BASELINE,
    OPT_BREAKING,
    OPT_HELP,
    OPT_COUNT
};

#define TARGET_OPTIONS                                                                             \
    OPT_TARGET, OPT_LIKE, OPT_ARCH, OPT_CPU, OPT_CODE_OBJECT, OPT_AUX_TARGET, OPT_LONG_DOUBLE
#define REPORT_OPTIONS OPT_ALLOW, OPT_STRICT, OPT_JSON, OPT_JUNIT

struct arguments {
    const struct command *command;
    zti_strings values[OPT_COUNT]; /* "" for each use of an option that takes none */
    zti_strings operands;
    const bool *is_global; /* for each value of OPT_PLUGIN, among which are those of OPT_GLOBAL */
};

struct command {
    const char *name, *usage, *summary, *examples;
    enum option_id options[32]; /* ends with OPT_END */
    size_t least_operands, most_operands;
    enum exit_status (*run)(const struct arguments *arguments);
    bool runs_operands;              /* they are a command, so the first of them ends the options */
    const char *own_help[OPT_COUNT]; /* for the options that mean something else to it */
};

extern const struct command emit_command, verify_command, nm_command, diff_command, fix_command,
    link_command, audit_command, mangle_command, demangle_command, types_command, targets_command;

/* Parses the words from the command's name on, and runs it. */
enum exit_status run_command(const struct command *command, int count, char **words);
void print_command_help(const struct command *command);

/* Says what is wrong, and where the help is. */
[[gnu::format(printf, 2, 3)]] enum exit_status usage_error(const struct arguments *arguments,
                                                           const char *format, ...);

static inline bool given(const struct arguments *arguments, enum option_id option)
{
    return arguments->values[option].count != 0;
}

/* NULL if the option was not given. */
static inline const char *value_of(const struct arguments *arguments, enum option_id option)
{
    return given(arguments, option) ? arguments->values[option].items[0] : nullptr;
}

zti_target_options target_options(const struct arguments *arguments);
zti_selection selection_of(const struct arguments *arguments);
zti_policy policy_of(const struct arguments *arguments);
zti_link link_of(const struct arguments *arguments);

/* False after a complaint, if --types is given and empty. */
bool check_types_option(const struct arguments *arguments);

/* NULL after a complaint. */
zti_target *target_of(const struct arguments *arguments);

#endif
