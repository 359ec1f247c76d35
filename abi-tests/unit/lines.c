/* Compilers' and linkers' command lines. */
#include "suites.h"

#include "toolchain/compiler_line.h"
#include "toolchain/linker_line.h"

static const struct {
    const char *command, *program, *output;
    bool links, compiles, is_shared;
} compiler_lines[] = {
    {"c++ a.o", "c++", "a.out", true},
    {"c++ -c a.cc -oa.o", "c++", "a.o", false, true},
    {"c++ a.o -Xlinker -S -Xlinker -E", "c++", "a.out", true},
    {"c++ -MD -MF a.cc a.o --output=b", "c++", "b", true},
    {"cc -x c++ a.txt -shared -o a.so", "cc", "a.so", true, true, true},
    {"ccache /usr/bin/g++-12 main.cc", "ccache /usr/bin/g++-12", "a.out", true, true},
    {"xcrun -sdk macosx clang++ -bundle a.o", "xcrun -sdk macosx clang++", "a.out", true, false,
     true},
    {"ccache ./compile a.o", "ccache ./compile", "a.out", true},
    {"nice -n 3 gfortran a.o", "nice -n 3 gfortran", "a.out", true},
    {"c++ -v", "c++", "a.out", false},
    {"c++ -lmain -Wl,-shared", "c++", "a.out", true, false, true},
    {"zig c++ a.o", "zig c++", "a.out", true},
    {"./wrapper a.o -o gcc", "./wrapper", "gcc", true},
    {"./wrapper a.o -L /opt/gcc", "./wrapper", "a.out", true},
    {"ld.lld -x -S a.o -o a", "ld.lld", "a", true},
    {"c++ a.o -o /dev/stdout", "c++", "/dev/stdout", false},
    {"c++ -print-file-name=libc.so", "c++", "a.out", false},
};

START_TEST(a_compiler_line_is_understood)
{
    struct arena arena = {};
    string_vec words = {};
    struct compiler_line line;
    ck_assert(command_split(&arena, span_of(compiler_lines[_i].command), &words, nullptr));
    ck_assert(compiler_line_read(&line, &arena, strings_of(&words), nullptr));
    ck_assert_str_eq(command_join(&arena, &line.program), compiler_lines[_i].program);
    ck_assert_str_eq(line.output, compiler_lines[_i].output);
    ck_assert_int_eq(line.links, compiler_lines[_i].links);
    ck_assert_int_eq(line.compiles, compiler_lines[_i].compiles);
    ck_assert_int_eq(line.is_shared, compiler_lines[_i].is_shared);
    compiler_line_free(&line);
    free(words.items);
    arena_free(&arena);
}
END_TEST

/* In `inputs`, "!" follows a library that must be static. */
static const struct {
    const char *command, *inputs;
} linker_lines[] = {
    {"-o out a.o -l x --library=y -T script -plugin p.so", " a.o -lx -ly"},
    {"-Bstatic -la -Bdynamic -lb", " -la! -lb"},
    {"--push-state -Bstatic -la --pop-state -lb", " -la! -lb"},
    {"-static --push-state -dy -la --pop-state -lb --pop-state", " -la -lb!"},
    {"-lto_library libLTO.dylib -arch arm64 -lc++", " -lc++"},
};

START_TEST(a_linker_line_gives_its_inputs)
{
    struct arena arena = {};
    string_vec words = {};
    struct linker_line line;
    ck_assert(command_split(&arena, span_of(linker_lines[_i].command), &words, nullptr));
    ck_assert(linker_line_read(&line, &arena, strings_of(&words), nullptr));
    const char *inputs = "";
    for (size_t i = 0; i < line.inputs.count; i++)
        inputs = arena_format(&arena, "%s %s%s", inputs, line.inputs.items[i].word,
                              line.inputs.items[i].is_static ? "!" : "");
    ck_assert_str_eq(inputs, linker_lines[_i].inputs);
    linker_line_free(&line);
    free(words.items);
    arena_free(&arena);
}
END_TEST

void add_line_tests(TCase *cases)
{
    ADD_ROWS(cases, a_compiler_line_is_understood, compiler_lines);
    ADD_ROWS(cases, a_linker_line_gives_its_inputs, linker_lines);
}
