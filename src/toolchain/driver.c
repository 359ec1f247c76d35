#include "toolchain/driver.h"

#include "base/names.h"
#include "base/path.h"
#include "base/str.h"
#include "toolchain/question.h"

#include <stdio.h>

const char *driver_command(const char *command)
{
    const char *chosen = command ? command : getenv("CXX");
    return chosen && (command || trim(span_of(chosen)).size) ? chosen : "c++";
}

bool is_runtime_name(const char *name)
{
    return matches_any("libstdc++[._-]* libsupc++[._]* libc++[._-]* libc++abi[.-]* libcxxrt.* "
                       "libestdc++.*",
                       path_base(name));
}

bool is_runtime_option(const char *name)
{
    char file[64];
    snprintf(file, sizeof file, "lib%s.so", name);
    return is_runtime_name(name[0] == ':' ? name + 1 : file);
}

static void read_flags(struct driver *driver, const struct compiler_line *line)
{
    static const char *const long_doubles[][2] = {{"-mlong-double-64", "64"},
                                                  {"-mlong-double-80", nullptr},
                                                  {"-mlong-double-128", "ieee"},
                                                  {"-mabi=ieeelongdouble", "ieee"},
                                                  {"-mabi=ibmlongdouble", "ibm"}};
    const char *native = driver->triple;
    const bool is_x86 = native && starts_with(native, "x86_64");
    const char *const word_sizes[][2] = {
        {"-m32", is_x86 && strstr(native, "mingw") ? "i686-w64-mingw32" : "i686-linux-gnu"},
        {"-mx32", "x86_64-linux-gnux32"},
        {"-m64", native}};
    driver->is_triple_exact = true;
    for (size_t i = 0; i < line->arguments.count; i++) {
        const char *flag = line->arguments.items[i].word;
        for (size_t j = 0; j < COUNT_OF(long_doubles); j++)
            if (equal(flag, long_doubles[j][0]) && (is_x86 || !ends_with(flag, "128")))
                driver->long_double = long_doubles[j][1];
        /* Clang's triple follows its flags, and GCC's does not. */
        if (driver->family == SET_CLANG || !starts_with(flag, "-m"))
            continue;
        driver->is_triple_exact = is_x86;
        for (size_t j = 0; is_x86 && j < COUNT_OF(word_sizes); j++)
            if (equal(flag, word_sizes[j][0]))
                driver->triple = word_sizes[j][1];
    }
}

/* The linker passes over libraries for other machines, and their directories may come first. */
static void resolve_inputs(const struct driver *driver, struct linker_line *line,
                           struct arena *arena)
{
    zti_target target;
    const bool is_known = driver->is_triple_exact && driver->triple &&
                          target_from_triple(&target, driver->triple, nullptr);
    linker_line_resolve(line, arena, driver->linker, is_known ? &target : nullptr);
}

static const char *file_name_of(struct arena *arena, const struct linker_input *input)
{
    if (input->path || !starts_with(input->word, "-l"))
        return input->path ? input->path : input->word;
    const char *name = input->word + strlen("-l");
    return name[0] == ':' ? name + 1 : arena_format(arena, "lib%s.so", name);
}

static bool sort_inputs(struct driver *driver, struct arena *arena, const struct names *own)
{
    bool ok = true;
    for (size_t i = 0; ok && i < driver->link.inputs.count; i++) {
        const struct linker_input *input = &driver->link.inputs.items[i];
        const char *name = file_name_of(arena, input);
        if (is_runtime_name(name) && !input->path)
            driver->not_found = name;
        else if (is_runtime_name(name))
            ok = VEC_PUSH(&driver->runtimes, path_real(arena, input->path));
        else if (input->path && names_has(own, input->word))
            ok = VEC_PUSH(&driver->libraries, input->path);
    }
    return ok;
}

static bool read_link(struct driver *driver, struct arena *arena, const struct compiler_line *line,
                      zti_error *error)
{
    string_vec own_words = {};
    struct linker_line own = {};
    struct names own_inputs = {};
    bool ok =
        compiler_line_for_linker(line, arena, &own_words, error) &&
        linker_line_read(&own, arena, strings_of(&own_words), error) &&
        linker_line_read(&driver->link, arena, strings_of(&driver->linker_words), error) &&
        command_add(&driver->own_directories, own.directories.items, own.directories.count, error);
    for (size_t i = 0; ok && i < own.inputs.count; i++)
        ok = names_add(&own_inputs, own.inputs.items[i].word) != NOT_FOUND || no_memory(error);
    if (ok)
        resolve_inputs(driver, &driver->link, arena);
    driver->directories = strings_of(&driver->link.directories);
    driver->sysroot = driver->link.sysroot;
    ok = ok && (sort_inputs(driver, arena, &own_inputs) || no_memory(error));
    names_free(&own_inputs);
    linker_line_free(&own);
    free(own_words.items);
    return ok && arena_ok(arena, error);
}

bool driver_ask_line(struct driver *driver, struct arena *arena, const struct compiler_line *line,
                     const volatile sig_atomic_t *signal, zti_error *error)
{
    struct answer answer;
    const bool ok = ask_compiler(&(struct question){line, arena, signal}, &answer, error);
    *driver = (struct driver){.command = command_join(arena, &line->program),
                              .triple = answer.triple,
                              .family = answer.family,
                              .uses_lld = answer.uses_lld,
                              .linker = linker_for(answer.triple),
                              .linker_words = answer.linker_words};
    read_flags(driver, line);
    return ok && read_link(driver, arena, line, error);
}

bool driver_ask(struct driver *driver, struct arena *arena, const char *command, zti_error *error)
{
    *driver = (struct driver){.family = SET_ALL};
    const char *chosen = arena_copy(arena, driver_command(command));
    string_vec words = {};
    struct compiler_line line = {};
    const bool ok = command_split(arena, span_of(chosen), &words, error) &&
                    compiler_line_read(&line, arena, strings_of(&words), error) &&
                    driver_ask_line(driver, arena, &line, nullptr, error);
    driver->command = chosen;
    compiler_line_free(&line);
    free(words.items);
    return ok || fail_in(error, arena_format(arena, "cannot ask the compiler '%s'", chosen));
}

void driver_refine(const struct driver *driver, zti_target *target)
{
    zti_target named;
    if (target->assumed_glibc && driver->triple &&
        target_from_triple(&named, driver->triple, nullptr) && targets_compatible(&named, target))
        target_adopt_system(target, &named);
    if (driver->long_double && target_set_long_double(target, driver->long_double, nullptr))
        target->assumed_glibc = false;
}

void driver_free(struct driver *driver)
{
    free(driver->runtimes.items);
    free(driver->libraries.items);
    free(driver->own_directories.items);
    free(driver->linker_words.items);
    linker_line_free(&driver->link);
}
