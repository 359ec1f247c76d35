/* Spellings that no one compiler accepts, with their codes from Itanium C++ ABI 5.1.5. */
#include "abi/member_name.h"
#include "abi/name_traits.h"
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *triple, *spelling, *name;
} spellings[] = {
    {"x86_64", "half const*", "PKDh"},
    {"x86_64", "decimal64", "Dd"},
    {"x86_64", "std::decimal::decimal128 *", "PDe"},
    {"x86_64", "_Decimal32", "Df"},
    {"x86_64", "::std::float16_t", "DF16_"},
    {"x86_64", "_Float128x", "DF128x"},
    {"x86_64", "_Float256", "DF256_"},
    {"x86_64", "float complex", "Cf"},
    {"x86_64", "_Imaginary double", "Gd"},
    {"x86_64", "decltype ( nullptr )", "Dn"},
    {"x86_64", "_BitInt( 7 )unsigned", "DU7_"},
    {"x86_64", "int*restrict const volatile", "rVKPi"},
    {"x86_64", "std::bfloat16_t", "DF16b"},
    {"riscv64", "__rvv_int8m1_t", "u14__rvv_int8m1_t"},
};

START_TEST(mangles)
{
    zti_target *target = target_named(spellings[_i].triple);
    char *name = zti_mangle(target, spellings[_i].spelling, 0, nullptr);
    ck_assert_pstr_eq(name, spellings[_i].name);
    zti_free(name);
    zti_target_free(target);
}
END_TEST

static const struct {
    const char *spelling, *reason;
} mistakes[] = {
    {"_Flaot16", "did you mean '_Float16'"},
    {"unsinged int", "did you mean 'unsigned'"},
    {"int64_t", "is a typedef"},
    {"const std::size_t *", "is a typedef"},
    {"Widget", "zti types lists"},
    {"long long long", "do not go together"},
    {"unsigned float", "do not go together"},
    {"short long", "do not go together"},
    {"int float", "two types"},
    {"const const int", "repeats"},
    {"restrict int", "no pointer"},
    {"int * long", "not a qualifier"},
    {"int &", "not a fundamental type"},
    {"_Complex void", "cannot be complex"},
    {"_Complex _Complex float", "twice"},
    {"_BitInt", "needs a width"},
    {"_BitInt(1)", "needs a width"},
    {"_BitInt(99999999999999999999)", "needs a width"},
    {"const", "names no type"},
    {"", "names no type"},
};

START_TEST(explains_a_mistake)
{
    zti_target *target = target_named("x86_64");
    zti_error error;
    ck_assert_ptr_null(zti_mangle(target, mistakes[_i].spelling, 0, &error));
    ck_assert_int_eq(error.status, ZTI_BAD_ARGUMENT);
    ck_assert_msg(strstr(error.message, mistakes[_i].reason), "%s", error.message);
    zti_target_free(target);
}
END_TEST

/* Where zti knows more than libiberty. */
static const struct {
    const char *name, *spelling;
} names[] = {
    {"PKDU9_", "unsigned _BitInt(9) const*"},
    {"_ZTI3BoxIDB8_S0_E", "typeinfo for Box<_BitInt(8), _BitInt(8)>"},
    {"_ZTI8DB2_ConnIDB8_E", "typeinfo for DB2_Conn<_BitInt(8)>"},
    {"N2DB4_fooILi20EDU3_EE", "DB::_foo<20, unsigned _BitInt(3)>"},
    {"_ZTSP__builtin_neon_ti", "typeinfo name for __builtin_neon_ti*"},
    {"__ZTIDF16b", "typeinfo for std::bfloat16_t"},
    {"*N12_GLOBAL__N_11AE", "(anonymous namespace)::A"},
    {"_ZTIN3a", nullptr},
};

START_TEST(demangles)
{
    char *spelling = zti_demangle(names[_i].name, 0, nullptr);
    ck_assert_pstr_eq(spelling, names[_i].spelling);
    zti_free(spelling);
}
END_TEST

static void assert_left_mangled(const char *name)
{
    char *spelling = zti_demangle(name, 0, nullptr);
    ck_assert(spelling && strcmp(spelling, name) == 0);
    zti_free(spelling);
}

/* Each argument is a pair of the one before, so 36 of them would spell out 2^36 types. Even 13
 * make a name a thousand times as long. */
START_TEST(leaves_a_doubling_name_mangled)
{
    char name[1024] = "_ZTI1AI1BIiiE";
    for (const char *id = _i ? "123456789ABC" : "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *id; id++)
        snprintf(strchr(name, '\0'), 16, "S0_IS%c_S%c_E", *id, *id);
    memcpy(strchr(name, '\0'), "E", sizeof "E");
    assert_left_mangled(name);
}
END_TEST

/* The search for a pack goes through its whole pattern, and prints nothing meanwhile. */
static const char *const pack_seekers[][2] = {
    {"Dp", ""}, {"DTspst", "E"}, {"DTsZst", "E"}, {"DTsPDp", "EE"}, {"DTplsr1x1yspst", "E"}};

START_TEST(leaves_a_costly_pack_mangled)
{
    enum { LEVELS = 34 };
    const unsigned first = LEVELS + (strstr(pack_seekers[_i][0], "sr") != nullptr);
    const char *digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char name[1024];
    snprintf(name, sizeof name, "_ZTI%s", pack_seekers[_i][0]);
    for (unsigned i = 0; i < LEVELS; i++)
        memcpy(strchr(name, '\0'), "1CI", sizeof "1CI");
    memcpy(strchr(name, '\0'), "1BIiiE", sizeof "1BIiiE");
    for (unsigned id = first; id < first + LEVELS; id++)
        snprintf(strchr(name, '\0'), 16, "S%c%c_E", digits[id / 36], digits[id % 36]);
    snprintf(strchr(name, '\0'), 16, "%s", pack_seekers[_i][1]);
    assert_left_mangled(name);
}
END_TEST

START_TEST(leaves_a_huge_or_deep_name_mangled)
{
    const size_t length = _i ? 5000 : 1 << 20;
    char *name = calloc(length + sizeof "1A", 1);
    memset(name, 'P', length);
    memcpy(name + length, "1A", sizeof "1A");
    assert_left_mangled(name);
    free(name);
}
END_TEST

/* Ordinary names that hold the letters of private ones, and private ones that are easily missed. */
static const struct {
    const char *name;
    uint32_t traits;
} traits[] = {
    {"N3URL6ParserE", 0},
    {"N4ZZZL3BoxE", 0},
    {"3BoxIL4Enum1EE", 0},
    {"3BoxI3FooL4Enum1EE", 0},
    {"N3XYZ4mainE", 0},
    {"4a$_1", 0},
    {"4Mulx", 0},
    {"Z6sharedvE5Local", 0},
    {"ZN2ns4mainEvE5Local", 0},
    {"Z6sharedvEUlvE_", ZTI_LAMBDA},
    {"ZN2nsL6hiddenEvE5Local", ZTI_PRIVATE},
    {"3BoxIXadL_ZL1xEEE", ZTI_PRIVATE},
    {"PFvZ4mainE5LocalE", ZTI_PRIVATE},
    {"3BoxITnDaLi1EN12_GLOBAL__N_11AEE", ZTI_PRIVATE},
    {"Z1fvE3$_0", ZTI_PRIVATE | ZTI_LAMBDA},
};

START_TEST(knows_a_private_name)
{
    ck_assert_uint_eq(traits_of_name(traits[_i].name), traits[_i].traits);
}
END_TEST

static const struct {
    const char *name;
    struct name_origin origin;
} origins[] = {
    {"N3lib7__ThingE", {}},
    {"3BoxIZ1fvE1AE", {.is_local = true}},
    {"PKSd", {.is_standard = true}},
    {"NSt3__16vectorIN3lib7__ThingENS_9allocatorIS2_EEEE", {.is_standard = true}},
    {"St15_Sp_counted_ptrIPiLN9__gnu_cxx12_Lock_policyE2EE", {false, true, true}},
    {"NSt3__110shared_ptrIiE27__shared_ptr_default_deleteIiiEE", {false, true, true}},
};

START_TEST(knows_whose_a_name_is)
{
    const struct name_origin origin = origin_of_name(origins[_i].name);
    ck_assert_mem_eq(&origin, &origins[_i].origin, sizeof origin);
}
END_TEST

static const struct {
    const char *symbol;
    char variant;
} destructors[] = {
    {"_ZN1AD1Ev", '1'},        {"_ZThn16_N3BoxI1AED0Ev", '0'},
    {"_ZN1AD2B3tagEv", '2'},   {"_ZN1AD2Ev.llvm.123", '2'},
    {"_ZN8LED0BaseD1Ev", '1'}, {"_ZZN1AD1EvEN1BD0Ev", '0'},
    {"_ZZN1AD1EvEN1B1fEv", 0}, {"_ZN1A5getD1Ev", 0},
    {"_ZN1AC1Ev", 0},          {"D1Ev", 0},
};

START_TEST(knows_a_destructor)
{
    ck_assert_int_eq(kind_of_destructor(destructors[_i].symbol), destructors[_i].variant);
}
END_TEST

void add_name_tests(TCase *cases)
{
    ADD_ROWS(cases, knows_a_destructor, destructors);
    ADD_ROWS(cases, knows_whose_a_name_is, origins);
    ADD_ROWS(cases, knows_a_private_name, traits);
    ADD_ROWS(cases, leaves_a_costly_pack_mangled, pack_seekers);
    ADD_ROWS(cases, mangles, spellings);
    ADD_ROWS(cases, explains_a_mistake, mistakes);
    ADD_ROWS(cases, demangles, names);
    tcase_add_loop_test(cases, leaves_a_doubling_name_mangled, 0, 2);
    tcase_add_loop_test(cases, leaves_a_huge_or_deep_name_mangled, 0, 2);
}
