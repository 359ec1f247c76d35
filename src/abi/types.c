#include "abi/types.h"

#include "base/str.h"

#define PLAIN(code, spelling, size, flags) {code, spelling, size, NOT_FLOAT, flags, nullptr}
#define VENDOR(length, name, size) PLAIN("u" #length name, name, size, SELF_EMITTED)

/* Output follows this order. Which targets have the optional types is in target_table.c. */
static const struct type_row types[] = {
    PLAIN("v", "void", 0, IN_CORE),
    {"Dn", "decltype(nullptr)", AS_POINTER, NOT_FLOAT, IN_CORE, "std::nullptr_t nullptr_t"},
    {"b", "bool", 1, NOT_FLOAT, IN_CORE, "_Bool"},
    PLAIN("w", "wchar_t", AS_WCHAR, IN_CORE),
    PLAIN("c", "char", 1, IN_CORE),
    PLAIN("a", "signed char", 1, IN_CORE),
    PLAIN("h", "unsigned char", 1, IN_CORE),
    PLAIN("s", "short", 2, IN_CORE),
    PLAIN("t", "unsigned short", 2, IN_CORE),
    PLAIN("i", "int", AS_INT, IN_CORE),
    PLAIN("j", "unsigned int", AS_INT, IN_CORE),
    PLAIN("l", "long", AS_LONG, IN_CORE),
    PLAIN("m", "unsigned long", AS_LONG, IN_CORE),
    PLAIN("x", "long long", 8, IN_CORE),
    PLAIN("y", "unsigned long long", 8, IN_CORE),
    {"f", "float", 4, SINGLE, IN_CORE, nullptr},
    {"d", "double", AS_DOUBLE, DOUBLE, IN_CORE, nullptr},
    /* Whichever of these three is the target's long double is in `core`. */
    {"e", "long double", AS_LONG_DOUBLE, DOUBLE, 0, nullptr},
    {"g", "__float128", 16, QUAD, WIDE_ALIGNED, "__ibm128"},
    {"u9__ieee128", "__ieee128", 16, QUAD, 0, nullptr},
    PLAIN("Du", "char8_t", 1, IN_CORE),
    PLAIN("Ds", "char16_t", 2, IN_CORE),
    PLAIN("Di", "char32_t", AS_CHAR32, IN_CORE),
    {"Df", "decimal32", 4, DECIMAL, IN_ABI | GCC_ALWAYS, "_Decimal32 std::decimal::decimal32"},
    {"Dd", "decimal64", 8, DECIMAL, IN_ABI | GCC_ALWAYS | WIDE_ALIGNED,
     "_Decimal64 std::decimal::decimal64"},
    {"De", "decimal128", 16, DECIMAL, IN_ABI | GCC_ALWAYS | WIDE_ALIGNED,
     "_Decimal128 std::decimal::decimal128"},
    {"Dh", "half", 2, HALF, IN_ABI | CLANG_ALWAYS | STORAGE_ONLY, "__fp16"},
    {"n", "__int128", 16, NOT_FLOAT, CLANG_ALWAYS, "__int128_t"},
    {"o", "unsigned __int128", 16, NOT_FLOAT, CLANG_ALWAYS, "__uint128_t"},
    {"DF16_", "_Float16", 2, HALF, 0, "std::float16_t"},
    {"DF32_", "_Float32", 4, SINGLE, 0, "std::float32_t"},
    {"DF64_", "_Float64", 8, DOUBLE, 0, "std::float64_t"},
    {"DF128_", "_Float128", 16, QUAD, WIDE_ALIGNED, "std::float128_t"},
    {"DF32x", "_Float32x", 8, DOUBLE, 0, nullptr},
    {"DF64x", "_Float64x", AS_WIDEST, QUAD, 0, nullptr},
    {"DF128x", "_Float128x", 0, NOT_FLOAT, 0, nullptr},
    {"DF16b", "std::bfloat16_t", 2, BFLOAT, CLANG_EMITS, nullptr},
    {"u6__bf16", "__bf16", 2, BFLOAT, CLANG_EMITS, nullptr},
    {"u6__mfp8", "__mfp8", 1, FP8, STORAGE_ONLY | CLANG_EMITS, nullptr},
    /* GCC on ARM leaves out the "u17" that the grammar asks for. */
    PLAIN("__builtin_neon_ti", "__builtin_neon_ti", 16, 0),
    VENDOR(13, "__vector_pair", 32),
    VENDOR(13, "__vector_quad", 64),
    VENDOR(10, "__SVBool_t", 0),
    VENDOR(10, "__SVInt8_t", 0),
    VENDOR(11, "__SVInt16_t", 0),
    VENDOR(11, "__SVInt32_t", 0),
    VENDOR(11, "__SVInt64_t", 0),
    VENDOR(11, "__SVUint8_t", 0),
    VENDOR(12, "__SVUint16_t", 0),
    VENDOR(12, "__SVUint32_t", 0),
    VENDOR(12, "__SVUint64_t", 0),
    VENDOR(13, "__SVFloat16_t", 0),
    VENDOR(13, "__SVFloat32_t", 0),
    VENDOR(13, "__SVFloat64_t", 0),
    VENDOR(14, "__SVBfloat16_t", 0),
    VENDOR(13, "__SVMfloat8_t", 0),
};

const struct type_row *type_row_at(size_t index)
{
    return index < COUNT_OF(types) ? &types[index] : nullptr;
}

const struct type_row *type_row_by_code(const char *code)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].code[0] == code[0] && types[i].code[1] == code[1] &&
            equal(types[i].code, code))
            return &types[i];
    return nullptr;
}

const struct type_row *type_row_by_spelling(const char *spelling)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (equal(types[i].spelling, spelling) || has_word(types[i].aliases, spelling))
            return &types[i];
    return nullptr;
}

const char *float_format_name(enum float_format format)
{
    static const char *const names[] = {
        [HALF] = "IEEE half",     [BFLOAT] = "bfloat",  [SINGLE] = "IEEE single",
        [DOUBLE] = "IEEE double", [X87] = "x87",        [M68881] = "m68881 extended",
        [IBM] = "double-double",  [QUAD] = "IEEE quad", [DECIMAL] = "decimal",
        [FP8] = "8-bit float",
    };
    return names[format];
}

/* <prefix> <number> _ */
static bool is_sized_code(struct span text, const char *prefix)
{
    struct span rest = span_from(text, strlen(prefix));
    uint64_t bits = 0;
    return span_starts(text, prefix) && !span_starts(rest, "0") && take_number(&rest, &bits) &&
           span_is(rest, "_");
}

/* u <source-name> */
static bool is_vendor_code(struct span text)
{
    struct span name = span_from(text, 1);
    uint64_t length = 0;
    if (!span_starts(text, "u") || span_starts(name, "0") || !take_number(&name, &length))
        return false;
    for (size_t i = 0; i < name.size; i++)
        if (!is_identifier_char(name.data[i]))
            return false;
    return length == name.size;
}

bool is_type_code(const char *text)
{
    /* Classes, by far the most common names, begin with a digit, N, S or Z. */
    if (is_digit(text[0]) || text[0] == 'N' || text[0] == 'S' || text[0] == 'Z')
        return false;
    const bool is_complex = text[0] == 'C' || text[0] == 'G';
    const struct span real = span_of(text + is_complex);
    return real.size + is_complex < CODE_SIZE && !(is_complex && has_word("v b Dn", real.data)) &&
           (type_row_by_code(real.data) || is_sized_code(real, "DF") || is_sized_code(real, "DB") ||
            is_sized_code(real, "DU") || is_vendor_code(real));
}

const char *form_prefix(enum form form)
{
    static const char *const prefixes[FORM_COUNT] = {"", "P", "PK"};
    return prefixes[form];
}

const char *fundamental_code(const char *name, enum form *form)
{
    const enum form found = name[0] != 'P'   ? FORM_PLAIN
                            : name[1] != 'K' ? FORM_POINTER
                                             : FORM_CONST_POINTER;
    const char *code = name + strlen(form_prefix(found));
    if (form)
        *form = found;
    return is_type_code(code) ? code : nullptr;
}
