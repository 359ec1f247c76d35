#include "abi/dialect.h"

#include "abi/spell.h"
#include "base/str.h"

#define ONE_LIBRARY                                                                                \
    "compile and link everything for one standard library (with Clang, the same -stdlib=)"

/*
 * In order of weight: where two names differ in several ways, the first is the cause. How each
 * starts when mangled must be known to has_start_of_mark.
 */
static const struct dialect {
    const char *mangled, *spelled;
    const char *library;
    const char *with, *without; /* how a file that has the mark was built, and one that lacks it */
    const char *cure;
    const char *neutral; /* what stands for `spelled` in a key, if anything does */
} dialects[] = {
    {"6__ndk1", "__ndk1::", "the NDK's libc++", "for the NDK's libc++ (std::__ndk1)", nullptr,
     ONE_LIBRARY},
    {"4__Cr", "__Cr::", "Chromium's libc++", "for Chromium's libc++ (std::__Cr)", nullptr,
     ONE_LIBRARY},
    {"3__2", "__2::", "libc++ with ABI version 2", "for libc++ with ABI version 2 (std::__2)",
     nullptr, ONE_LIBRARY},
    {"3__1", "__1::", "libc++", "for libc++ (std::__1)", nullptr, ONE_LIBRARY},
    {"7__debug", "__debug::", "libstdc++", "with -D_GLIBCXX_DEBUG", "without it",
     "compile everything with -D_GLIBCXX_DEBUG, or nothing"},
    {"7__cxx11", "__cxx11::", "libstdc++", "with _GLIBCXX_USE_CXX11_ABI=1",
     "with _GLIBCXX_USE_CXX11_ABI=0", "compile everything with the same -D_GLIBCXX_USE_CXX11_ABI"},
    {"B5cxx11", "[abi:cxx11]", "libstdc++", "with _GLIBCXX_USE_CXX11_ABI=1",
     "with _GLIBCXX_USE_CXX11_ABI=0", "compile everything with the same -D_GLIBCXX_USE_CXX11_ABI"},
    {"LDn0E", "(decltype(nullptr))0", nullptr, "by a compiler that mangles nullptr as Clang does",
     "by one that mangles it as GCC does",
     "build both with one compiler, or keep nullptr out of the type's template arguments",
     "decltype(nullptr)"},
};

/* Inline namespaces that come with a standard library, and tell no more than its own. */
static const char *const companions[] = {"__fs::", "_V2::"};

/* What some demanglers shorten. */
static const char *const abbreviations[][2] = {
    {"std::string", "std::basic_string<char,std::char_traits<char>,std::allocator<char>>"},
    {"std::istream", "std::basic_istream<char,std::char_traits<char>>"},
    {"std::ostream", "std::basic_ostream<char,std::char_traits<char>>"},
    {"std::iostream", "std::basic_iostream<char,std::char_traits<char>>"},
    {"std::nullptr_t", "decltype(nullptr)"},
};

/* Of those in the table. It has no branch, so a compiler makes it one quick pass. */
static bool has_start_of_mark(const char *type)
{
    const size_t length = strlen(type);
    unsigned char found = 0;
    for (size_t i = 0; i + 2 < length; i++) {
        const char *c = type + i;
        found |= ((unsigned char)(c[0] - '0') <= 9) & (c[1] == '_') & (c[2] == '_');
        found |= (c[0] == 'B') & (c[1] == '5') & (c[2] == 'c');
        found |= (c[0] == 'L') & (c[1] == 'D') & (c[2] == 'n');
    }
    return found;
}

bool may_show_dialect(const char *type)
{
    if (!has_start_of_mark(type))
        return false;
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (strstr(type, dialects[i].mangled))
            return true;
    return false;
}

bool may_have_other_name(const char *type)
{
    for (const char *c = type; (c = strchr(c, 'S')); c++)
        if (c[1] && strchr("tabsiod", c[1]))
            return true;
    return has_start_of_mark(type) && (strstr(type, "LDn") || may_show_dialect(type));
}

/* Whether `words` stand at `at` in `text`, and are not part of a longer identifier. */
static bool stands_at(const char *text, const char *at, const char *words)
{
    if (*at != *words || !starts_with(at, words))
        return false;
    const char *end = at + strlen(words);
    return !(at > text && is_identifier_char(at[-1]) && is_identifier_char(*at)) &&
           !(is_identifier_char(end[-1]) && is_identifier_char(*end));
}

static size_t count_marks(const char *spelling, const struct dialect *dialect)
{
    size_t count = 0;
    for (const char *at = spelling; (at = strstr(at, dialect->spelled)); at++)
        count += stands_at(spelling, at, dialect->spelled);
    return count;
}

/* These two give the length of what they rewrote at `at`, or 0. */
static size_t expand_abbreviation(struct buffer *out, const char *text, const char *at)
{
    for (size_t i = 0; i < COUNT_OF(abbreviations); i++)
        if (stands_at(text, at, abbreviations[i][0])) {
            buffer_add_text(out, abbreviations[i][1]);
            return strlen(abbreviations[i][0]);
        }
    return 0;
}

static size_t drop_mark(struct buffer *out, const char *text, const char *at)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (stands_at(text, at, dialects[i].spelled)) {
            buffer_add_text(out, dialects[i].neutral ? dialects[i].neutral : "");
            return strlen(dialects[i].spelled);
        }
    for (size_t i = 0; i < COUNT_OF(companions); i++)
        if (stands_at(text, at, companions[i]))
            return strlen(companions[i]);
    return 0;
}

static const char *make_key(struct arena *arena, const char *text, bool is_neutral)
{
    struct buffer out = {};
    for (const char *at = text; *at;) {
        size_t length = *at == 's' ? expand_abbreviation(&out, text, at) : 0;
        if (is_neutral && strchr("_[(", *at))
            length = drop_mark(&out, text, at);
        if (!length) {
            length = 1 + (*at == ' ' ? 0 : strcspn(at + 1, "s_[( "));
            buffer_add(&out, at, *at == ' ' ? 0 : length);
        }
        at += length;
    }
    return arena_adopt(arena, buffer_finish(&out, nullptr));
}

const char *plain_spelling(struct arena *arena, const char *spelling)
{
    return make_key(arena, spelling, false);
}

const char *neutral_spelling(struct arena *arena, const char *spelling)
{
    return make_key(arena, spelling, true);
}

const char *neutral_name(struct arena *arena, const char *type)
{
    return neutral_spelling(arena, spell_type(arena, nullptr, type));
}

const char *standard_library_of(const char *spelling)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i].library && count_marks(spelling, &dialects[i]))
            return dialects[i].library;
    /* libc++ keeps only exceptions and type_info outside its inline namespace. */
    const bool may_be_any = matches_any("std::bad_* std::*_error std::*exception std::type_info "
                                        "std::invalid_argument std::out_of_range "
                                        "std::experimental::*",
                                        spelling) &&
                            !matches_any("std::system_error std::future_error std::regex_error "
                                         "std::bad_function_call std::bad_weak_ptr",
                                         spelling);
    return !may_be_any && matches_any("std::* __gnu_cxx::*", spelling) ? "libstdc++" : nullptr;
}

static const struct dialect *dialect_of(const char *spelling)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (count_marks(spelling, &dialects[i]))
            return &dialects[i];
    return nullptr;
}

const char *dialect_shown_by(const char *spelling)
{
    const struct dialect *dialect = dialect_of(spelling);
    return dialect ? dialect->with : nullptr;
}

struct mismatch guess_mismatch(struct arena *arena, const char *spelling)
{
    const struct dialect *dialect = dialect_of(spelling);
    if (!dialect || !same(dialect->library, "libstdc++"))
        return (struct mismatch){};
    return (struct mismatch){arena_format(arena, "its user was built %s, and the library likely %s",
                                          dialect->with, dialect->without),
                             dialect->cure};
}

/* How the file was built whose name has fewer of the marks of `other`. */
static const char *built_without(const struct dialect *other, const char *spelling)
{
    if (other->without)
        return other->without;
    for (const struct dialect *each = dialects; !each->without; each++)
        if (each != other && count_marks(spelling, each))
            return each->with;
    return "for libstdc++";
}

struct mismatch explain_mismatch(struct arena *arena, struct name_in_file first,
                                 struct name_in_file second)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        const struct dialect *dialect = &dialects[i];
        const size_t in_first = count_marks(first.spelling, dialect);
        const size_t in_second = count_marks(second.spelling, dialect);
        const struct name_in_file marked = in_first > in_second ? first : second;
        const struct name_in_file other = in_first > in_second ? second : first;
        if (in_first != in_second)
            return (struct mismatch){arena_format(arena, "%s was built %s, and %s %s", marked.file,
                                                  dialect->with, other.file,
                                                  built_without(dialect, other.spelling)),
                                     dialect->cure};
    }
    return (struct mismatch){
        arena_format(arena, "%s and %s mangle its name differently", first.file, second.file),
        "build both with the same compiler and standard library"};
}
