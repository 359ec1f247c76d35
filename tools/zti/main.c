/* The list of commands, and the choice of one. Each has a file of its name. */
#include "heap.h"
#include "terminal.h"

#include <string.h>

static const struct command *const commands[] = {
    &link_command,     &fix_command,   &audit_command,   &verify_command,
    &emit_command,     &nm_command,    &diff_command,    &mangle_command,
    &demangle_command, &types_command, &targets_command,
};

static void print_help(FILE *stream)
{
    fputs("Usage: zti COMMAND [OPTION]... [ARGUMENT]...\n\n"
          "Mend, audit and inspect C++ RTTI (Itanium ABI) in ELF, Mach-O and PE/COFF.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nOptions:\n"
          "  -h, --help     print this help; after a command, print that command's\n"
          "  -V, --version  print the version\n\n"
          "Examples:\n"
          "  zti link c++ app.cc -o app\n"
          "  c++ app.cc 2>&1 | zti fix -o rtti.o -\n"
          "  zti verify --cxx c++\n"
          "  zti nm -C --tree libfoo.so\n\n"
          "Exit status: 0 no error found; 1 errors, or for diff a difference; 2 trouble.\n"
          "That of link is the compiler's.\n",
          stream);
}

static const struct command *find_command(const char *name)
{
    const char *names[COUNT_OF(commands) + 2] = {"--help", "--version"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        names[i + 2] = commands[i]->name;
    }
    const char *nearest = zti_suggest(name, (zti_strings){names, COUNT_OF(names)});
    fprintf(stderr, "zti: unknown %s '%s'", name[0] == '-' ? "option" : "command", shown(name));
    if (nearest)
        fprintf(stderr, "; did you mean '%s'?", nearest);
    fputs("\nSee 'zti --help'.\n", stderr);
    return nullptr;
}

static bool is_one_of(const char *word, const char *a, const char *b, const char *c)
{
    return strcmp(word, a) == 0 || strcmp(word, b) == 0 || strcmp(word, c) == 0;
}

static enum exit_status dispatch(int count, char **words)
{
    if (count < 2) {
        print_help(stderr);
        return EXIT_TROUBLE;
    }
    if (is_one_of(words[1], "--version", "-V", "version")) {
        printf("zti %s\n", zti_version());
        return EXIT_CLEAN;
    }
    const bool wants_help = is_one_of(words[1], "--help", "-h", "help");
    if (wants_help && count == 2) {
        print_help(stdout);
        return EXIT_CLEAN;
    }
    const struct command *command = find_command(words[wants_help ? 2 : 1]);
    if (!command)
        return EXIT_TROUBLE;
    if (!wants_help)
        return run_command(command, count - 1, words + 1);
    print_command_help(command);
    return EXIT_CLEAN;
}

int main(int argc, char **argv)
{
    prepare_heap(argc, argv);
    terminal_open();
    return (int)terminal_close(dispatch(argc, argv));
}
