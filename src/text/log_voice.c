#include "text/log_voice.h"

#include "base/error.h"
#include "base/str.h"
#include "text/log_phrases.h"

enum { NAME_SIZE = 64 };

static const struct program {
    const char *patterns;
    const char *format;
    bool is_loader;
} programs[] = {
    {"wasm-ld wasm-ld-*", "WebAssembly"},
    {"ld64 ld64.* *-ld64 ld-classic", "Mach-O"},
    {"dyld dyld[[]*", "Mach-O", true},
    {"lld-link lld-link-*", "COFF"},
    {"ld.so ld.so.* ld-*.so.*", nullptr, true},
    {"ld *-ld ld-new *ld.bfd *ld.bfd-* gold *.gold lld lld-* ld.lld ld.lld-* mold ld.mold "
     "collect2"},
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

struct span last_component(struct span path)
{
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return span_from(path, start);
}

static bool copy_program_name(char name[NAME_SIZE], struct span path)
{
    struct span base = last_component(path);
    base.size -= span_ends(base, ".exe") ? strlen(".exe") : 0;
    return copy_text(name, NAME_SIZE, base);
}

bool is_said_by(struct span line, const char *patterns)
{
    const struct span label = trim(span_upto(line, line.size - span_find(line, ": ").size));
    char name[NAME_SIZE];
    return label.size < line.size && !span_contains(label, " ") && copy_program_name(name, label) &&
           !strchr(name, '.') && matches_any(patterns, name);
}

bool is_heading(struct span line)
{
    return span_ends(line, ":") &&
           (span_contains(line, "`") || span_contains(line, "'") || span_contains(line, "\""));
}

bool has_gutter(struct span line)
{
    uint64_t number = 0;
    line = trim(line);
    return take_number(&line, &number) && span_starts(line, " | ");
}

bool is_excerpt(struct span line, struct span below)
{
    size_t at = 0;
    while (at < below.size && strchr(" \t~|", below.data[at]))
        at++;
    const struct span mark = span_from(below, at);
    /* Not the "^C" of a terminal. */
    return (span_starts(mark, "^") && (mark.size == 1 || strchr(" ~^", mark.data[1]))) ||
           has_gutter(line);
}

static const struct program *program_named(struct span path)
{
    char name[NAME_SIZE];
    if (!copy_program_name(name, path) || !(strstr(name, "ld") || equal(name, "collect2")))
        return nullptr;
    for (size_t i = equal(name, "ld") ? COUNT_OF(programs) - 1 : 0; i < COUNT_OF(programs); i++)
        if (matches_any(programs[i].patterns, name))
            return &programs[i];
    return nullptr;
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

/* Where messages share a line, a warning must not hide the one before it. */
static bool is_complaint(const struct voice *voice)
{
    return !voice->is_stale && voice->tone != TONE_REMARK &&
           (voice->topic == TOPIC_UNDEFINED ||
            (voice->topic == TOPIC_UNKNOWN && (voice->linker || voice->place)));
}

/* What stands before a colon and a space. False if it tells nothing. */
static bool hear_label(struct voice *voice, struct span label)
{
    const struct program *program = program_named(label);
    if (program) {
        voice->failure |= !program->is_loader && is_complaint(voice);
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
        const bool is_relayed = voice->tone == TONE_REMARK && !voice->linker && !voice->line;
        open_message(voice, voice->is_stale || is_relayed ? TONE_NONE : voice->tone);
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
    struct voice voice = {};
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
        size_t end = 0;
        const struct phrase *phrase = phrase_at(piece, at, &end);
        if (phrase) {
            hear_phrase(&voice, phrase,
                        c != phrase->words[0] || span_ends(span_upto(piece, at), ": "));
            word = voice.end = end;
            at = end - 1;
        } else if (c == 'R' && is_relocation_type(span_from(piece, at))) {
            voice.topic = TOPIC_OTHER;
        }
    }
    return voice;
}
