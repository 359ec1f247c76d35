/* The names that causes are told by. The mangled ones are as GCC 12 and Clang 22 write them. */
#include "suites.h"

#include "abi/dialect.h"
#include "abi/member_name.h"
#include "base/buffer.h"
#include "base/str.h"
#include "input/file.h"

static const struct {
    const char *first, *second;
    bool is_one_type;
} pairs[] = {
    {"Ss", "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE", true},
    {"Ss", "NSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE", true},
    {"So", "NSt6__ndk113basic_ostreamIcNS_11char_traitsIcEEEE", true},
    {"NSt8ios_base7failureE", "NSt8ios_base7failureB5cxx11E", true},
    {"NSt10filesystem7__cxx114pathE", "NSt3__14__fs10filesystem4pathE", true},
    {"1AILDnEE", "1AILDn0EE", true},
    {"St6vectorIiSaIiEE", "NSt3__16vectorIlNS_9allocatorIlEEEE", false},
    {"N1a1BISsEE", "N4a__11BISsEE", false},
};

START_TEST(one_type_has_one_key)
{
    struct arena arena = {};
    const char *first = pairs[_i].first;
    const char *second = pairs[_i].second;
    ck_assert(equal(neutral_name(&arena, first), neutral_name(&arena, second)) ==
              pairs[_i].is_one_type);
    ck_assert(may_have_other_name(first) && may_have_other_name(second));
    ck_assert(!pairs[_i].is_one_type || may_show_dialect(first) || may_show_dialect(second));
    arena_free(&arena);
}
END_TEST

static const struct {
    const char *type, *symbol, *owner, *spelling;
    enum member_kind kind;
} members[] = {
    {"1A", "_ZN1AC2Ev", "A", "A::A()", MEMBER_CONSTRUCTOR},
    {"N1n1AIiEE", "_ZN1n1AIiEC1ERKS1_", "n::A<int>", "n::A<int>::A(n::A<int> const&)",
     MEMBER_CONSTRUCTOR},
    {"1A", "_ZN1AD0Ev", "A", "A::~A()", MEMBER_FUNCTION},
    {"1A", "_ZNKR1A4nameB5cxx11Ev", "A", "A::name[abi:cxx11]() const &", MEMBER_FUNCTION},
    {"1A", "_ZNK1AltERKS_", "A", "A::operator<(A const&) const", MEMBER_FUNCTION},
    {"1A", "_ZN1AcvN1n1BEEv", "A", "A::operator n::B()", MEMBER_FUNCTION},
    {"1AIFvvEE", "_ZN1AIFvvEE1fEv", "A<void ()>", "A<void ()>::f()", MEMBER_FUNCTION},
    {"1A", "_ZN1A5countE", "A", "A::count", MEMBER_DATA},
    {"1A", "_ZN1A5Inner1fEv", nullptr, "f(A::B)", NOT_A_MEMBER},
    {"1A", "_ZN1A99", nullptr, "A", NOT_A_MEMBER},
};

START_TEST(a_member_shows_its_class)
{
    const struct span prefix = member_prefix(members[_i].type);
    const char *nested = nested_part(members[_i].symbol);
    ck_assert_mem_eq(nested, prefix.data, prefix.size);
    ck_assert_int_eq(kind_of_member(nested + prefix.size), members[_i].kind);
    struct span owner = {};
    ck_assert_int_eq(kind_of_spelled_member(members[_i].spelling, &owner), members[_i].kind);
    ck_assert(!members[_i].owner || span_is(owner, members[_i].owner));
}
END_TEST

static void add_word(struct buffer *out, uint64_t value)
{
    char bytes[4];
    store_uint(bytes, sizeof bytes, false, value);
    buffer_add(out, bytes, sizeof bytes);
}

/* The start of a block that holds a blob of 1 KiB. */
static void open_blob(struct buffer *out, uint64_t block)
{
    const uint64_t words[] = {1 | block << 2 | 3 << 10, 2 + 256, 0x20940312, 0x18};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        add_word(out, words[i]);
}

/* Bitcode whose symbols all have one long name. */
static zti_file *read_bitcode_with(uint64_t symbols, zti_error *error)
{
    struct buffer out = {};
    buffer_add_text(&out, "BC\xc0\xde");
    open_blob(&out, 25);
    const uint64_t header[16] = {[7] = 64, [8] = symbols, [12] = strlen("x86_64-linux-gnu")};
    const uint64_t symbol[6] = {16, 1008, [5] = 1 << 10};
    for (size_t i = 0; i < 256; i++)
        add_word(&out, i < 16 ? header[i] : symbol[(i - 16) % 6]);
    open_blob(&out, 23);
    buffer_format(&out, "x86_64-linux-gnu_ZTI1000%01000d", 0);
    const struct read_options options = {DEPTH_LINKAGE, READ_LTO};
    zti_file *file = file_read_bytes("a.o", (struct span){out.items, out.count}, options, error);
    free(out.items);
    return file;
}

START_TEST(names_in_bitcode_cannot_multiply)
{
    zti_error error = {ZTI_OK};
    zti_file *file = read_bitcode_with(8, &error);
    ck_assert_msg(file, "%.200s", error.message);
    ck_assert_uint_eq(zti_file_module(file, 0)->typeinfo_count, 8);
    zti_file_free(file);
    ck_assert_ptr_null(read_bitcode_with(9, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "damaged LTO object"));
}
END_TEST

void add_cause_tests(TCase *cases)
{
    ADD_ROWS(cases, one_type_has_one_key, pairs);
    ADD_ROWS(cases, a_member_shows_its_class, members);
    tcase_add_test(cases, names_in_bitcode_cannot_multiply);
}
