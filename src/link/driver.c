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

/* The value of an option that is either joined to `name` or the next word. */
static const char *option_value(const string_vec *words, size_t *at, const char *name)
{
    const char *word = words->items[*at];
    if (!starts_with(word, name))
        return NULL;
    word += strlen(name);
    if (!word[0] && *at + 1 < words->count)
        word = words->items[++*at];
    return word + (word[0] == '=' && name[1] == '-');
}

static bool read_directories(struct driver *driver, struct arena *arena, const string_vec *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *sysroot = option_value(words, &i, "--sysroot");
        const char *directory = sysroot ? NULL : option_value(words, &i, "-L");
        if (sysroot && !equal(sysroot, "/") && sysroot[0])
            driver->sysroot = path_real(arena, sysroot);
        if (directory && !VEC_PUSH(&driver->directories, directory))
            return false;
    }
    return true;
}

static bool read_runtimes(struct driver *driver, struct arena *arena, const string_vec *words)
{
    struct search search = {driver->sysroot,
                            {driver->directories.items, driver->directories.count}};
    /* Clang lists the host's directories too. GCC does not, and its triple ignores -m32. */
    zti_target target;
    if (driver->family == SET_CLANG && driver->triple &&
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

static bool read_output(struct driver *driver, struct arena *arena, struct span output,
                        zti_error *error)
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

bool driver_ask(struct driver *driver, struct arena *arena, const char *command, zti_error *error)
{
    *driver =
        (struct driver){.command = arena_copy(arena, driver_command(command)), .family = SET_ALL};
    string_vec words = {0};
    struct source output = {0};
    bool succeeded = false;
    /* The driver takes a file of no known kind for an object, and so prints only the link. */
    const bool ok =
        command_split(arena, span_of(driver->command), &words, error) &&
        (words.count || bad_argument(error, "the command is empty")) &&
        ((VEC_PUSH(&words, "-###") && VEC_PUSH(&words, "/dev/null")) || no_memory(error)) &&
        command_run(&words, &output, &succeeded, error) &&
        (succeeded || complain(output.bytes, error)) &&
        read_output(driver, arena, output.bytes, error);
    source_close(&output);
    free(words.items);
    return ok ||
           fail_in(error, arena_format(arena, "cannot ask the compiler '%s'", driver->command));
}

void driver_free(struct driver *driver)
{
    free(driver->runtimes.items);
    free(driver->directories.items);
}
