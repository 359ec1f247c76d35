#include "text/log_voice.h"

#include "base/error.h"
#include "base/str.h"
#include "text/wrapped.h"

enum sense {
    WARNING,
    NOTE,
    ERROR,
    FAILURE,
    UNDEFINED,
    UNDEFINED_AT_LOAD,
    UNDEFINED_AFTER_ALL, /* though the message is about a relocation */
    REFERRER,
    OTHER,
    PROGRESS,
    NO_SENSE
};

struct phrase {
    const char *words; /* as match_wrapped() takes them, but that a capital may come first */
    enum sense sense;
    const char *format;
};

/* The translations are those of GNU ld and gold. Of two that start alike, the longer is first. */
static const struct phrase phrases[] = {
    {"warning :", WARNING},
    {"wARNING :", WARNING},
    {"advarsel :", WARNING},
    {"attention :", WARNING},
    {"attenzione :", WARNING},
    {"avertisment :", WARNING},
    {"avertissement :", WARNING},
    {"avisando :", WARNING},
    {"aviso :", WARNING},
    {"cảnh báo :", WARNING},
    {"peringatan :", WARNING},
    {"rabhadh :", WARNING},
    {"uyarı :", WARNING},
    {"varning :", WARNING},
    {"varoitus :", WARNING},
    {"warnung :", WARNING},
    {"попередження :", WARNING},
    {"предупреждение :", WARNING},
    {"упозорење :", WARNING},
    {"警告 :", WARNING},
    {"note :", NOTE},
    {"nOTE :", NOTE},
    {"ЗАМЕЧАНИЕ :", NOTE},
    {"ЗАУВАЖЕННЯ :", NOTE},
    {"НАПОМЕНА :", NOTE},

    {"error :", ERROR},
    {"eRROR :", ERROR},
    {"fatal :", ERROR},
    {"eroare :", ERROR},
    {"erreur :", ERROR},
    {"erro :", ERROR},
    {"errore :", ERROR},
    {"fehler :", ERROR},
    {"virhe :", ERROR},
    {"грешка :", ERROR},
    {"ошибка :", ERROR},
    {"помилка :", ERROR},
    {"エラー :", ERROR},
    {"错误 :", ERROR},
    {": *** ", FAILURE}, /* make */
    {"fAILED :", FAILURE},
    {"bUILD FAILED", FAILURE},
    {"build stopped", FAILURE},
    {"linker command failed", FAILURE},
    {"command not found", FAILURE},
    {"segmentation fault", FAILURE},
    {"cannot open shared object", FAILURE},
    {"error while loading", FAILURE},
    {"error loading shared library", FAILURE},
    {"cANNOT LINK EXECUTABLE", FAILURE},
    {"dlopen failed", FAILURE},
    {"not found (required by", FAILURE},
    {"library not loaded :", FAILURE, "Mach-O"},

    {"undefined symbols for architecture", UNDEFINED, "Mach-O"},
    {"undefined symbols :", UNDEFINED, "Mach-O"},
    {"undefined reference", UNDEFINED},
    {"undefined symbol", UNDEFINED},
    {"undefined hidden symbol", UNDEFINED_AFTER_ALL},
    {"undefined internal symbol", UNDEFINED_AFTER_ALL},
    {"undefined protected symbol", UNDEFINED_AFTER_ALL},
    {"unresolved external", UNDEFINED},
    {"unresolved symbol", UNDEFINED},
    {"symbol not found in flat namespace", UNDEFINED_AT_LOAD, "Mach-O"},
    {"symbol not found :", UNDEFINED_AT_LOAD, "Mach-O"},
    {"symbol not found", UNDEFINED_AT_LOAD},
    {"symbol lookup error", UNDEFINED_AT_LOAD},
    {"error relocating", UNDEFINED_AT_LOAD},
    {"cannot locate symbol", UNDEFINED_AT_LOAD},
    {"not defined in file", UNDEFINED_AT_LOAD},

    {">>> ", REFERRER},
    {", referenced from", REFERRER, "Mach-O"},
    {"referenced by top-level", REFERRER, "WebAssembly"},
    {"referenced by root reference", REFERRER, "WebAssembly"},
    {"referenced by DSO", OTHER},
    {"referenced by", REFERRER},
    {"in function", REFERRER},
    {"maybe you meant", REFERRER},

    {"multiple definition", OTHER},
    {"duplicate symbol", OTHER},
    {"first defined here", OTHER},
    {"definiciones múltiples", OTHER},
    {"definición múltiple", OTHER},
    {"definisi ganda", OTHER},
    {"definizione multipla", OTHER},
    {"definiție multiplă", OTHER},
    {"définitions multiples", OTHER},
    {"définitions redondantes", OTHER},
    {"flere definitioner", OTHER},
    {"için birden fazla", OTHER},
    {"mehrfachdefinition", OTHER},
    {"multiple definisi", OTHER},
    {"múltiplas definições", OTHER},
    {"nhiều lần", OTHER},
    {"nhiều định nghĩa", OTHER},
    {"níos mó ná", OTHER},
    {"useita ", OTHER},
    {"више дефиниција", OTHER},
    {"вишеструка дефиниција", OTHER},
    {"декілька визначень", OTHER},
    {"многократни определения", OTHER},
    {"повторне визначення", OTHER},
    {"повторное определение", OTHER},
    {"多重定", OTHER},
    {"重複して", OTHER},
    {"discarded section", OTHER},
    {"relocation R_", OTHER},
    {"copy relocation", OTHER},
    {"text-relocation", OTHER},
    {"cannot preempt", OTHER},
    {"version script assignment", OTHER},

    {": reference to", PROGRESS}, /* --trace-symbol */
    {": definition of", PROGRESS},
    {"has different size", PROGRESS},
    {"skipping incompatible", PROGRESS},
    {"removing unused section", PROGRESS},
    {"mode elf", PROGRESS},
    {"total time in link", PROGRESS},

    {".rdata$", NO_SENSE, "COFF"},
    {".refptr.", NO_SENSE, "COFF"},
    {"__declspec(dllimport)", NO_SENSE, "COFF"},
    {"0711-317", NO_SENSE, "XCOFF"},
};

static const struct program {
    const char *patterns;
    const char *format;
    bool is_loader;
} programs[] = {
    {"wasm-ld wasm-ld-*", "WebAssembly"},
    {"ld64 ld64.* *-ld64 ld-classic", "Mach-O"},
    {"dyld dyld[[]*", "Mach-O", true},
    {"lld-link lld-link-*", "COFF"},
    {"ld.so ld.so.* ld-*.so.*", NULL, true},
    {"ld *-ld ld.bfd *-ld.bfd gold *.gold lld lld-* ld.lld ld.lld-* mold ld.mold collect2"},
};

static void open_message(struct voice *voice, enum tone tone)
{
    voice->tone = tone;
    voice->topic = TOPIC_UNKNOWN;
    voice->is_stale = false;
}

/* A loader's message, or Xcode's, has little shape to part it from a warning on the line above. */
static void hear_undefined(struct voice *voice, enum sense sense, bool starts_message)
{
    if (voice->is_stale && (voice->compiler || starts_message || sense == UNDEFINED_AT_LOAD)) {
        open_message(voice, TONE_NONE);
        voice->compiler = false;
    }
    if (voice->topic != TOPIC_OTHER || sense == UNDEFINED_AFTER_ALL)
        voice->topic = TOPIC_UNDEFINED;
}

static void hear_phrase(struct voice *voice, const struct phrase *phrase, bool starts_message)
{
    const enum sense sense = phrase->sense;
    voice->format = phrase->format ? phrase->format : voice->format;
    voice->warning |= sense == WARNING;
    /* gold, too, may start with a library's name, but goes on "error:". */
    voice->loader = sense == UNDEFINED_AT_LOAD || (voice->loader && sense != ERROR);
    voice->failure |=
        sense == ERROR || (voice->tone != TONE_REMARK &&
                           (sense == FAILURE || (sense == OTHER && voice_opens(voice))));
    if (sense <= ERROR)
        open_message(voice, sense == ERROR ? TONE_ERROR : TONE_REMARK);
    else if (sense >= UNDEFINED && sense <= UNDEFINED_AFTER_ALL)
        hear_undefined(voice, sense, starts_message);
    else if (sense == REFERRER || sense == OTHER)
        voice->topic = sense == OTHER ? TOPIC_OTHER : TOPIC_REFERRER;
    else if (sense == PROGRESS && voice->topic == TOPIC_UNKNOWN)
        voice->topic = TOPIC_PROGRESS;
}

/* Where the phrase at `at` ends; 0 if there is none. */
static size_t hear_phrase_at(struct voice *voice, struct span piece, size_t at)
{
    const char c = piece.data[at];
    const char first = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        const char *words = phrases[i].words;
        const size_t end = words[0] == first ? match_wrapped(piece, at + 1, words + 1) : 0;
        /* Not error::what(). */
        if (end && !(piece.data[end - 1] == ':' && span_starts(span_from(piece, end), ":"))) {
            hear_phrase(voice, &phrases[i], c != first || span_ends(span_upto(piece, at), ": "));
            return end;
        }
    }
    return 0;
}

static const struct program *program_named(struct span path)
{
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    struct span base = span_from(path, start);
    base.size -= span_ends(base, ".exe") ? strlen(".exe") : 0;
    char name[64];
    if (!copy_text(name, sizeof name, base) || !(strstr(name, "ld") || equal(name, "collect2")))
        return NULL;
    for (size_t i = equal(name, "ld") ? COUNT_OF(programs) - 1 : 0; i < COUNT_OF(programs); i++)
        if (matches_any(programs[i].patterns, name))
            return &programs[i];
    return NULL;
}

/* Takes ":12" off the end. */
static bool drop_number(struct span *label)
{
    size_t end = label->size;
    while (end && is_digit(label->data[end - 1]))
        end--;
    const bool found = end && end < label->size && label->data[end - 1] == ':';
    label->size = found ? end - 1 : label->size;
    return found;
}

/* What stands before a colon and a space. False if it tells nothing. */
static bool hear_label(struct voice *voice, struct span label)
{
    const struct program *program = program_named(label);
    if (program) {
        open_message(voice, TONE_NONE);
        voice->linker = true;
        voice->compiler = false;
        voice->loader |= program->is_loader;
        voice->format = program->format ? program->format : voice->format;
        voice->program = voice->program.size ? voice->program : label;
    } else if (span_ends(label, ")") && span_contains(label, "+0x")) {
        /* A warning that no linker gave is that of a tool which relays the message. */
        const bool is_warned =
            voice->linker && !voice->place && !voice->is_stale && voice->tone == TONE_REMARK;
        open_message(voice, is_warned ? TONE_REMARK : TONE_NONE);
        voice->place = true;
    } else if (drop_number(&label)) {
        open_message(voice, voice->is_stale ? TONE_NONE : voice->tone);
        voice->line = true;
        voice->compiler = drop_number(&label);
    } else if ((!voice->linker || voice->is_stale) &&
               (span_ends(label, ".so") || span_contains(label, ".so."))) {
        open_message(voice, TONE_NONE);
        voice->loader = true;
    } else {
        return false;
    }
    return true;
}

/* R_X86_64_PC32, in any language. */
static bool is_relocation_type(struct span rest)
{
    size_t length = 0;
    while (length < rest.size && is_identifier_char(rest.data[length]))
        length++;
    return span_starts(rest, "R_") && length > strlen("R_386") &&
           (length == rest.size || is_space(rest.data[length]));
}

static bool may_start_phrase(struct span piece, size_t at)
{
    const unsigned char c = (unsigned char)piece.data[at];
    const char previous = at ? piece.data[at - 1] : ' ';
    if (c >= 0x80) /* Chinese and Japanese have no spaces. */
        return c >= 0xe0 || (c >= 0xc0 && (unsigned char)previous < 0x80);
    if (c == '>')
        return is_space(previous) || previous == '"';
    if (is_identifier_char((char)c))
        return !is_identifier_char(previous) && !strchr("-./\\:", previous);
    return c == ':' || c == ',' || (c == '.' && previous == '(');
}

struct voice voice_of(struct span piece)
{
    struct voice voice = {0};
    size_t word = 0;
    for (size_t at = 0; at < piece.size; at++) {
        const char c = piece.data[at];
        const char next = at + 1 < piece.size ? piece.data[at + 1] : ' ';
        voice.is_stale |= c == '\n';
        /* French has a space before its colons. */
        if ((is_space(c) && next != ':') || c == '"')
            word = at + 1;
        if (c == ':' && is_space(next)) {
            if (hear_label(&voice, trim(span_from(span_upto(piece, at), word))))
                voice.end = at + 1;
            word = at + 1;
        }
        if (!may_start_phrase(piece, at))
            continue;
        const size_t end = hear_phrase_at(&voice, piece, at);
        if (end)
            at = (word = voice.end = end) - 1;
        else if (c == 'R' && is_relocation_type(span_from(piece, at)))
            voice.topic = TOPIC_OTHER;
    }
    return voice;
}
