#include "base/command.h"
#include "base/names.h"
#include "base/sort.h"
#include "base/str.h"
#include "suites.h"

/* Few keys and many are sorted in different ways, and the bits that differ may lie anywhere. */
START_TEST(sorts_whatever_the_spread_of_keys)
{
    enum { MOST = 3000 };
    static struct keyed items[MOST];
    static bool seen[MOST];
    uint64_t seed = (uint64_t)_i;
    size_t faults = 0;
    for (unsigned round = 0; round < 16; round++) {
        const size_t count = round % 2 ? MOST : MOST / 10;
        memset(seen, 0, sizeof seen);
        for (size_t i = 0; i < count; i++)
            items[i] = (struct keyed){(uint64_t)random_below(&seed, 1U << 3 * _i) << 4 * round, i};
        sort_keyed(items, count);
        for (size_t i = 0; i < count; i++) {
            faults += seen[items[i].index] || (i && items[i - 1].key > items[i].key);
            seen[items[i].index] = true;
        }
    }
    ck_assert_uint_eq(faults, 0);
}
END_TEST

START_TEST(numbers_names_in_order_of_arrival)
{
    enum { COUNT = 500 };
    struct arena arena = {};
    struct names names = {};
    for (size_t i = 0; i < 2 * (size_t)COUNT; i++)
        ck_assert_uint_eq(names_add(&names, arena_format(&arena, "name %zu", i % COUNT)),
                          i % COUNT);
    ck_assert(!names_has(&names, "name 500"));
    names_free(&names);
    arena_free(&arena);
}
END_TEST

/* The examples of DWARF 5, section 7.6. */
START_TEST(reads_leb128)
{
    struct cursor in = {.rest = {"\xb9\x64\x7e\xff\x7e\x80\x01\x80", 8}};
    ck_assert_uint_eq(cursor_uleb(&in), 12857);
    ck_assert_int_eq((int64_t)cursor_sleb(&in), -2);
    ck_assert_int_eq((int64_t)cursor_sleb(&in), -129);
    ck_assert_int_eq((int64_t)cursor_sleb(&in), 128);
    ck_assert(!in.overrun);
    cursor_uleb(&in);
    ck_assert(in.overrun);
}
END_TEST

START_TEST(splits_and_quotes_as_a_shell_does)
{
    struct arena arena = {};
    string_vec words = {};
    const char *quoted = command_quote(&arena, "it's $HOME");
    const char *line = arena_format(&arena, " c++  \"-L a\"b c\\ d '' %s", quoted);
    ck_assert(command_split(&arena, span_of(line), &words, nullptr));
    const char *const expected[] = {"c++", "-L ab", "c d", "", "it's $HOME"};
    ck_assert_uint_eq(words.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_str_eq(words.items[i], expected[i]);
    ck_assert(!command_split(&arena, span_of("c++ 'open"), &words, nullptr));
    free(words.items);
    arena_free(&arena);
}
END_TEST

START_TEST(suggests_only_what_is_near)
{
    const char *const words[] = {"verify", "emit", "nm"};
    const zti_strings candidates = {words, COUNT_OF(words)};
    ck_assert_str_eq(zti_suggest("verfiy", candidates), "verify");
    ck_assert_str_eq(zti_suggest("EMIT", candidates), "emit");
    ck_assert_ptr_null(zti_suggest("xy", candidates));
    ck_assert_ptr_null(zti_suggest("frobnicate", candidates));
}
END_TEST

void add_base_tests(TCase *cases)
{
    tcase_add_loop_test(cases, sorts_whatever_the_spread_of_keys, 0, 8);
    tcase_add_test(cases, numbers_names_in_order_of_arrival);
    tcase_add_test(cases, reads_leb128);
    tcase_add_test(cases, splits_and_quotes_as_a_shell_does);
    tcase_add_test(cases, suggests_only_what_is_near);
}
