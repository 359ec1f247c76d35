#include "suites.h"

#include <string.h>

static const struct {
    const char *spelling, *triple;
} triples[] = {
    {"x86_64-pc-linux-gnu", "x86_64-linux-gnu"},
    {"x86_64-redhat-linux", "x86_64-linux-gnu"},
    {"x86-64-linux-gnux32", "x86_64-linux-gnux32"},
    {"i386-linux-gnu", "i686-linux-gnu"},
    {"armv7hl-redhat-linux-gnueabi", "arm-linux-gnueabihf"},
    {"armv7a-unknown-linux-gnueabihf", "arm-linux-gnueabihf"},
    {"thumbv7em-none-eabihf", "arm-none-eabihf"},
    {"ppc64le-redhat-linux", "powerpc64le-linux-gnu"},
    {"s390x-ibm-linux", "s390x-linux-gnu"},
    {"powerpc64le-alpine-linux-musl", "powerpc64le-linux-musl"},
    {"x86_64-unknown-linux-android21", "x86_64-linux-android"},
    {"mips64el-unknown-linux-gnuabin32", "mips64el-linux-gnuabin32"},
    {"aarch64-apple-darwin23.1.0", "arm64-apple-macos14.0"},
    {"x86_64-pc-windows-gnu", "x86_64-w64-mingw32"},
    {"wasm32-wasip1", "wasm32-unknown-wasi"},
    {"riscv32", "riscv32-unknown-elf"},
    {"x86_64-linux-gun", nullptr},
    {"aarch64-linux-gnu_ilp32", nullptr},
    {"vax-linux-gnu", nullptr},
    {"x86_64-bogus", nullptr},
    {"", nullptr},
};

START_TEST(reads_a_triple)
{
    zti_error error;
    zti_target *target =
        zti_target_new(&(zti_target_options){.triple = triples[_i].spelling}, &error);
    ck_assert_pstr_eq(target ? zti_target_describe(target).triple : nullptr, triples[_i].triple);
    ck_assert(target || strstr(error.message, "wasm64-unknown-wasi"));
    zti_target_free(target);
}
END_TEST

START_TEST(every_row_answers_to_its_own_name)
{
    for (size_t i = 0; zti_target_triple_at(i); i++) {
        zti_target *target = target_named(zti_target_triple_at(i));
        ck_assert_str_eq(zti_target_describe(target).triple, zti_target_triple_at(i));
        zti_target_free(target);
    }
}
END_TEST

static const zti_target_options contradictions[] = {
    {.triple = "x86_64", .like = "a.o"},
    {.triple = "x86_64", .cpu = "gfx900"},
    {.triple = "x86_64", .aux_triple = "aarch64"},
    {.triple = "x86_64", .long_double = "ibm"},
    {.triple = "x86_64", .long_double = "80"},
    {.triple = "arm", .long_double = "ieee"},
    {.triple = "amdgcn", .cpu = "cayman"},
    {.triple = "amdgcn", .cpu = "gfx1030:xnack+"},
    {.triple = "amdgcn", .aux_triple = "nowhere"},
    {.triple = "x86_64-pc-windows"},
    {.triple = "x86_64-pc-windows-msvc"},
    {.triple = "x86_64", .code_object_version = "5"},
    {.triple = "amdgcn-amd-amdhsa", .code_object_version = "7"},
    {.triple = "amdgcn-amd-amdhsa", .cpu = "gfx9-generic", .code_object_version = "5"},
};

START_TEST(refuses_a_contradiction)
{
    zti_error error;
    ck_assert_ptr_null(zti_target_new(&contradictions[_i], &error));
    ck_assert_int_eq(error.status, ZTI_BAD_ARGUMENT);
}
END_TEST

START_TEST(the_host_is_what_the_compiler_built_for)
{
    zti_target *host = target_named(nullptr);
    const zti_target_facts facts = zti_target_describe(host);
    ck_assert_uint_eq(facts.pointer_size, sizeof(void *));
    ck_assert_int_eq(facts.big_endian, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    zti_type_list *types = zti_types(host, "core", nullptr);
    size_t size = 0;
    for (size_t i = 0; i < types->count; i++)
        size += strcmp(types->items[i].spelling, "long double") == 0 ? types->items[i].size : 0;
    ck_assert_uint_eq(size, sizeof(long double));
    zti_type_list_free(types);
    zti_target_free(host);
}
END_TEST

void add_target_tests(TCase *cases)
{
    ADD_ROWS(cases, reads_a_triple, triples);
    tcase_add_test(cases, every_row_answers_to_its_own_name);
    ADD_ROWS(cases, refuses_a_contradiction, contradictions);
    tcase_add_test(cases, the_host_is_what_the_compiler_built_for);
}
