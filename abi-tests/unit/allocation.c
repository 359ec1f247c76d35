/*
 * Fails each of a job's allocations in turn. The job must then give either the right answer or
 * ZTI_NO_MEMORY; under a sanitizer, it must also leak nothing. The linker's --wrap routes the
 * calls.
 */
#include "suites.h"

#include <errno.h>
#include <json-c/json_tokener.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long allocations_left = -1;

static bool is_refused()
{
    const bool refused = allocations_left >= 0 && allocations_left-- == 0;
    errno = refused ? ENOMEM : errno;
    return refused;
}

#define WRAP(type, name, parameters, arguments, refusal)                                           \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters                                                                    \
    {                                                                                              \
        return is_refused() ? (refusal) : real_##name arguments;                                   \
    }

WRAP(void *, malloc, (size_t size), (size), nullptr)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), nullptr)
WRAP(void *, realloc, (void *old, size_t size), (old, size), nullptr)
WRAP(char *, strdup, (const char *text), (text), nullptr)
WRAP(int, vasprintf, (char **out, const char *format, va_list values), (out, format, values), -1)

json_object *real_parse(json_tokener *tokener, const char *text,
                        int size) __asm__("__real_json_tokener_parse_ex");
json_object *wrap_parse(json_tokener *tokener, const char *text,
                        int size) __asm__("__wrap_json_tokener_parse_ex");

/* Where json-c is linked statically, --wrap reaches into it, and its parser does not survive that.
 */
json_object *wrap_parse(json_tokener *tokener, const char *text, int size)
{
    const long left = allocations_left;
    allocations_left = -1;
    json_object *value = real_parse(tokener, text, size);
    allocations_left = left;
    return value;
}

struct inputs {
    zti_target *target;
    const char *object, *archive, *list, *log;
    const char *earlier[2];
    const char *baselines[2];
    const zti_target *slices[2];
    const char *universal, *stub;
};

/* Each gives a number that depends on its whole result, or 0 if it failed. */
typedef size_t job(const struct inputs *inputs, zti_error *error);

static size_t digest(zti_report *report)
{
    size_t sum = report ? 1 + (report->command ? strlen(report->command) : 0) : 0;
    for (size_t i = 0; report && i < report->finding_count; i++)
        sum += strlen(report->findings[i].message) + strlen(report->findings[i].type);
    zti_report_free(report);
    return sum;
}

static size_t emit(const struct inputs *inputs, zti_error *error)
{
    size_t total = 0;
    for (zti_format format = ZTI_FORMAT_OBJECT; format <= ZTI_FORMAT_LIST; format++) {
        size_t size = 0;
        void *bytes = zti_emit(inputs->target, &(zti_emit_options){{.types = "half,int"}, format},
                               &size, error);
        if (!bytes)
            return 0;
        total += size;
        zti_free(bytes);
    }
    return total;
}

static size_t verify(const struct inputs *inputs, zti_error *error)
{
    const zti_verify_options options = {
        .selection.types = "i,j,Dd", .with = {&inputs->object, 1}, .target.like = inputs->object};
    return digest(zti_verify(inputs->archive, &options, error));
}

static size_t diff(const struct inputs *inputs, zti_error *error)
{
    zti_file *before = zti_file_read(inputs->archive, 0, error);
    zti_file *after = before ? zti_file_read(inputs->list, 0, error) : nullptr;
    zti_changes *changes = after ? zti_diff(before, after, error) : nullptr;
    const size_t count = changes ? changes->count : 0;
    zti_changes_free(changes);
    zti_file_free(before);
    zti_file_free(after);
    return count;
}

static size_t diff_baselines(const struct inputs *inputs, zti_error *error)
{
    char words[DIFF_WORDS];
    return diff_slots(inputs->baselines[0], inputs->baselines[1], words, error);
}

static size_t audit(const struct inputs *inputs, zti_error *error)
{
    const char *const files[] = {inputs->log, inputs->object, inputs->archive};
    return digest(
        zti_audit(&(zti_link){{files, COUNT_OF(files)}, {&inputs->list, 1}}, nullptr, error));
}

static size_t fix(const struct inputs *inputs, zti_error *error)
{
    zti_gap *gap = zti_find_gap(
        &(zti_fix_options){{{&inputs->log, 1}, {&inputs->list, 1}}, .selection.types = "Dd"},
        error);
    const size_t length = gap ? strlen(gap->types) + gap->report->errors : 0;
    zti_gap_free(gap);
    return length;
}

/* Over an earlier output of two kinds, which only a file that can be replaced is taken for. */
static size_t fix_again(const struct inputs *inputs, zti_error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < COUNT_OF(inputs->earlier); i++) {
        const zti_fix_options options = {{{&inputs->log, 1}, {&inputs->list, 1}},
                                         .output = inputs->earlier[i]};
        zti_gap *gap = zti_find_gap(&options, error);
        if (!gap)
            return 0;
        kept += gap->kept;
        zti_gap_free(gap);
    }
    return kept;
}

static size_t demangle(const struct inputs *, zti_error *error)
{
    char *text = zti_demangle("_ZTI1AIDB8_S0_S0_S0_S0_S0_S0_S0_S0_S0_E", 0, error);
    const size_t length = text ? strlen(text) : 0;
    zti_free(text);
    return length;
}

/* The "compiler" prints a complaint and fails, whatever it is asked. */
static size_t launch(const struct inputs *inputs, zti_error *error)
{
    const char *const command[] = {"sh", "-ec", "cat \"$0\" >&2; false", inputs->log};
    zti_launch *result =
        zti_launch_link(&(zti_launch_options){{command, COUNT_OF(command)}}, error);
    const size_t sum =
        result ? result->messages.size + result->report->errors + (size_t)result->exit_code : 0;
    zti_launch_free(result);
    return sum;
}

static const char stub[] =
    "--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64e-ios, x86_64-macos ]\ninstall-name: /a\n"
    "reexported-libraries: [ { libraries: [ /usr/lib/b ] } ]\nexports: [ { symbols: [ __ZTIi ] } "
    "]\n...";

static void *emit_universal(const struct inputs *inputs, size_t *size, zti_error *error)
{
    const zti_selection selections[] = {{.types = "i"}, {.types = "half"}};
    return zti_emit_universal(inputs->slices, selections, COUNT_OF(selections),
                              &(zti_emit_options){.format = ZTI_FORMAT_ARCHIVE}, size, error);
}

static size_t apple(const struct inputs *inputs, zti_error *error)
{
    size_t size = 0;
    void *bytes = emit_universal(inputs, &size, error);
    const zti_link link = {{&inputs->universal, 1}, {&inputs->stub, 1}};
    const size_t sum = bytes ? digest(zti_audit(&link, nullptr, error)) : 0;
    zti_free(bytes);
    return sum ? sum + size : 0;
}

static job *const jobs[] = {launch, emit, verify,    diff,     diff_baselines,
                            audit,  fix,  fix_again, demangle, apple};

static char *emitted(const zti_target *target, const char *types, zti_format format)
{
    size_t size = 0;
    void *bytes = zti_emit(target, &(zti_emit_options){{.types = types}, format}, &size, nullptr);
    char *path = temporary_file(bytes, size);
    zti_free(bytes);
    return path;
}

static void emit_to(char *template, const zti_target *target, zti_format format)
{
    size_t size = 0;
    void *bytes = zti_emit(target, &(zti_emit_options){{.types = "Dh"}, format}, &size, nullptr);
    ck_assert(close(mkstemp(template)) == 0 && zti_write_file(template, bytes, size, nullptr));
    zti_free(bytes);
}

START_TEST(a_failed_allocation_is_an_error)
{
    static const char log[] = "undefined symbol: _ZTIDF16_\nundefined symbol: typeinfo for "
                              "A<int>\nundefined symbol: _ZTI1\nB\nundefined symbol: vtable for "
                              "C\x1b[m\nundefined symbol: C::f()";
    zti_target *target = target_named("aarch64-linux-gnu");
    char *paths[] = {emitted(target, "j", ZTI_FORMAT_OBJECT),
                     emitted(target, "i,Dh", ZTI_FORMAT_ARCHIVE),
                     emitted(target, "i,l", ZTI_FORMAT_LIST),
                     temporary_file(log, strlen(log)),
                     baseline_with("_ZN1S1fEv _ZN1B1gEv _ZN1SD0Ev ?"),
                     baseline_with("_ZN1SD0Ev _ZN1S1gEv _ZN1S1hEv ?")};
    char earlier[][32] = {"/tmp/zti-XXXXXX", "/tmp/zti-XXXXXX"};
    emit_to(earlier[0], target, ZTI_FORMAT_ARCHIVE);
    emit_to(earlier[1], target, ZTI_FORMAT_C);
    zti_target *slices[] = {target_named("arm64e-apple-ios"), target_named("x86_64-apple-macos")};
    struct inputs inputs = {target,
                            paths[0],
                            paths[1],
                            paths[2],
                            paths[3],
                            {earlier[0], earlier[1]},
                            {paths[4], paths[5]},
                            {slices[0], slices[1]}};
    char universal[] = "/tmp/zti-XXXXXX";
    char *stub_path = temporary_file(stub, strlen(stub));
    size_t size = 0;
    void *bytes = emit_universal(&inputs, &size, nullptr);
    ck_assert(close(mkstemp(universal)) == 0 && zti_write_file(universal, bytes, size, nullptr));
    inputs.universal = universal;
    inputs.stub = stub_path;
    zti_error error;
    const size_t answer = jobs[_i](&inputs, &error);
    ck_assert_uint_gt(answer, 0);
    bool was_refused = true;
    for (long doomed = 0; was_refused; doomed++) {
        error.status = ZTI_OK;
        allocations_left = doomed;
        const size_t result = jobs[_i](&inputs, &error);
        was_refused = allocations_left < 0;
        allocations_left = -1;
        ck_assert_msg(result ? result == answer : error.status == ZTI_NO_MEMORY,
                      "allocation %ld: %s", doomed, result ? "wrong answer" : error.message);
    }
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        free(paths[i]);
    for (size_t i = 0; i < COUNT_OF(earlier); i++)
        unlink(earlier[i]);
    unlink(universal);
    free(stub_path);
    zti_free(bytes);
    zti_target_free(slices[0]);
    zti_target_free(slices[1]);
    zti_target_free(target);
}
END_TEST

/* The sum of the entries' offsets, or 0 if the file could not be read. */
static size_t read_vtables(const char *path, zti_error *error)
{
    zti_file *file = zti_file_read(path, ZTI_READ_VTABLES, error);
    const zti_vtable *vtable = nullptr;
    size_t sum = 0;
    for (size_t i = 0; file && (vtable = zti_module_vtable(zti_file_module(file, 0), i)); i++)
        for (size_t j = 0; j < vtable->entry_count; j++)
            sum += zti_vtable_entry(vtable, j)->offset +
                   (zti_vtable_entry(vtable, j)->symbol != nullptr);
    zti_file_free(file);
    return sum;
}

/* Only a compiler can make the input, so a case runs this. */
START_TEST(a_failed_allocation_spoils_no_vtable)
{
    zti_error error;
    const char *path = getenv("ZTI_FILE_WITH_VTABLES");
    const size_t answer = read_vtables(path, &error);
    ck_assert_uint_gt(answer, 0);
    bool was_refused = true;
    for (long doomed = 0; was_refused; doomed++) {
        allocations_left = doomed;
        const size_t result = read_vtables(path, &error);
        was_refused = allocations_left < 0;
        allocations_left = -1;
        ck_assert(result ? result == answer : error.status == ZTI_NO_MEMORY);
    }
}
END_TEST

void add_allocation_tests(TCase *cases)
{
    if (getenv("ZTI_FILE_WITH_VTABLES"))
        tcase_add_test(cases, a_failed_allocation_spoils_no_vtable);
    else
        ADD_ROWS(cases, a_failed_allocation_is_an_error, jobs);
}
