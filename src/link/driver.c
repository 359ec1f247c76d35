#include "link/driver.h"

#include "base/command.h"
#include "base/path.h"
#include "base/str.h"
#include "text/text.h"

const char *driver_command(const char *command)
{
    const char *chosen = command ? command : getenv("CXX");
    return chosen && (command || trim(span_of(chosen)).size) ? chosen : "c++";
}

bool is_runtime_name(const char *name)
{
    return matches_any("libstdc++[._]* libsupc++.* libc++[._]* libc++abi.* libcxxrt.* libestdc++.*",
                       path_base(name));
}

/* The value of an option, joined to `name` or as the next word. NULL for any other word. */
static const char *option_value(const string_vec *words, size_t *at, const char *name)
{
    const struct span word = span_of(words->items[*at]);
    if (!span_starts(word, name))
        return NULL;
    return span_is(word, name) && *at + 1 < words->count ? words->items[++*at]
                                                         : word.data + strlen(name);
}

static bool read_directories(struct driver *driver, struct arena *arena, const string_vec *words)
{
    for (size_t i = 0; i < words->count; i++) {
        if (matches_any("--sysroot=?*", words->items[i]) && !equal(words->items[i], "--sysroot=/"))
            driver->sysroot = path_real(arena, words->items[i] + strlen("--sysroot="));
        const char *directory = option_value(words, &i, "-L");
        if (directory && !VEC_PUSH(&driver->directories, directory))
            return false;
    }
    return true;
}

static bool read_runtimes(struct driver *driver, struct arena *arena, const string_vec *words)
{
    struct search search = {driver->sysroot,
                            {driver->directories.items, driver->directories.count}};
    /* The linker passes over libraries for other machines, and their directories may come first. */
    zti_target target;
    if (driver->is_triple_exact && driver->triple &&
        target_from_triple(&target, driver->triple, NULL))
        search.target = &target;
    bool is_static = false;
    bool ok = true;
    for (size_t i = 1; ok && i < words->count; i++) {
        const char *word = words->items[i];
        if (has_word("-static -Bstatic -Bdynamic", word))
            is_static = !equal(word, "-Bdynamic");
        const char *library = option_value(words, &i, "-l");
        const char *file = !library            ? word
                           : library[0] == ':' ? library + 1
                                               : arena_format(arena, "lib%s.so", library);
        if (file[0] == '-' || !is_runtime_name(file))
            continue;
        const char *found = library ? search_library(arena, &search, library, is_static) : file;
        if (found)
            ok = VEC_PUSH(&driver->runtimes, path_real(arena, found));
        else
            driver->not_found = file;
    }
    search_free(&search);
    return ok;
}

static void read_flags(struct driver *driver, const string_vec *command)
{
    static const char *const long_doubles[][2] = {{"-mlong-double-64", "64"},
                                                  {"-mlong-double-128", "ieee"},
                                                  {"-mabi=ieeelongdouble", "ieee"},
                                                  {"-mabi=ibmlongdouble", "ibm"}};
    const bool is_x86 = driver->triple && starts_with(driver->triple, "x86_64");
    driver->is_triple_exact = true;
    for (size_t i = 1; i < command->count; i++) {
        const char *flag = command->items[i];
        for (size_t j = 0; j < COUNT_OF(long_doubles); j++)
            if (equal(flag, long_doubles[j][0]) && (is_x86 || !ends_with(flag, "128")))
                driver->long_double = long_doubles[j][1];
        /* Clang's triple follows its flags, and GCC's does not. */
        if (driver->family == SET_CLANG || !starts_with(flag, "-m"))
            continue;
        if (is_x86 && has_word("-m32 -mx32", flag))
            driver->triple = equal(flag, "-m32") ? "i686-linux-gnu" : "x86_64-linux-gnux32";
        else if (!is_x86)
            driver->is_triple_exact = false;
    }
}

static bool read_output(struct driver *driver, struct arena *arena, const string_vec *command,
                        struct span output, zti_error *error)
{
    struct span link_line = span_of("");
    for (struct span line; next_line(&output, &line);) {
        if (span_starts(line, "Target: "))
            driver->triple =
                arena_copy_n(arena, line.data + strlen("Target: "), line.size - strlen("Target: "));
        else if (span_starts(line, " ") && span_contains(line, "/dev/null"))
            link_line = line;
        else if (span_starts(line, "gcc version "))
            driver->family = SET_GCC;
        else if (span_contains(line, "clang version "))
            driver->family = SET_CLANG;
    }
    if (!link_line.size)
        return bad_input(error, "it printed no link command; is it GCC or Clang, without -c?");
    read_flags(driver, command);
    string_vec words = {0};
    const bool ok =
        command_split(arena, link_line, &words, error) &&
        ((read_directories(driver, arena, &words) && read_runtimes(driver, arena, &words)) ||
         no_memory(error));
    free(words.items);
    return ok && arena_ok(arena, error);
}

static bool complain(struct span output, zti_error *error)
{
    struct span rest = span_contains(output, "error") ? span_find(output, "error") : output;
    struct span line = span_of("");
    next_line(&rest, &line);
    return bad_input(error, "it failed: %.*s", (int)span_upto(line, 500).size, line.data);
}

/* Without -x, the driver takes a file of no known kind for an object, and prints only the link. */
static bool make_question(string_vec *words)
{
    size_t kept = 1;
    for (size_t i = 1; i < words->count; i++)
        if (!option_value(words, &i, "-x"))
            words->items[kept++] = words->items[i];
    words->count = kept;
    return VEC_PUSH(words, "-###") && VEC_PUSH(words, "/dev/null");
}

bool driver_ask(struct driver *driver, struct arena *arena, const char *command, zti_error *error)
{
    *driver =
        (struct driver){.command = arena_copy(arena, driver_command(command)), .family = SET_ALL};
    string_vec words = {0};
    struct source output = {0};
    bool succeeded = false;

    const bool ok = command_split(arena, span_of(driver->command), &words, error) &&
                    (words.count || bad_argument(error, "the command is empty")) &&
                    (make_question(&words) || no_memory(error)) &&
                    command_run(&words, &output, &succeeded, error) &&
                    (succeeded || complain(output.bytes, error)) &&
                    read_output(driver, arena, &words, output.bytes, error);
    source_close(&output);
    free(words.items);
    return ok ||
           fail_in(error, arena_format(arena, "cannot ask the compiler '%s'", driver->command));
}

void driver_refine(const struct driver *driver, zti_target *target)
{
    zti_target named;
    if (target->assumed_glibc && driver->triple &&
        target_from_triple(&named, driver->triple, NULL) && targets_compatible(&named, target))
        target_adopt_system(target, &named);
    if (driver->long_double && target_set_long_double(target, driver->long_double, NULL))
        target->assumed_glibc = false;
}

void driver_free(struct driver *driver)
{
    free(driver->runtimes.items);
    free(driver->directories.items);
}
