#include "text/log_failure.h"

#include "abi/apple.h"
#include "abi/target.h"
#include "base/names.h"
#include "base/str.h"
#include "text/list_row.h"
#include "text/log_subject.h"
#include "text/text.h"
#include "text/wrapped.h"

#define DRIVERS "cc c++ gcc g++ clang clang++ *-gcc *-[gc]++ *-clang *-clang++ g[c+][c+]-[0-9]*"

struct reading {
    struct arena *arena;
    struct span text;
    struct log_facts *facts;
    struct names members;
};

/* "/usr/bin/aarch64-linux-gnu-ld" or ".../aarch64-linux-gnu/bin/ld.gold" */
static struct span triple_in(struct span program)
{
    const struct span tail = span_contains(program, "/bin/ld") ? span_find(program, "/bin/ld")
                                                               : span_find(program, "-ld");
    program = span_upto(program, tail.size ? program.size - tail.size : 0);
    return last_component(program);
}

static void note_linker(struct reading *reading, struct span program)
{
    struct log_facts *facts = reading->facts;
    char triple[TRIPLE_SIZE];
    zti_target target;
    if (!facts->triple && copy_text(triple, sizeof triple, triple_in(program)) &&
        strchr(triple, '-') && target_from_triple(&target, triple, nullptr))
        facts->triple = arena_copy(reading->arena, triple);
    if (!facts->triple && span_ends(program, ".exe") && span_contains(program, "mingw"))
        facts->format = "COFF";
}

static const char *arch_in(struct span text)
{
    static const char words[] = "for architecture ";
    struct span rest = span_from(span_find(text, words), strlen(words));
    struct span name;
    const struct apple_arch *arch =
        next_field(&rest, ": \r\n", &name) ? apple_arch_by_name(name) : nullptr;
    return arch ? arch->name : nullptr;
}

static void add_member(struct reading *reading, struct span name)
{
    const char *member = arena_copy_n(reading->arena, name.data, name.size);
    reading->arena->failed |= names_add(&reading->members, member) == NOT_FOUND;
}

static void note_subject(struct reading *reading, struct span subject)
{
    struct mention mention;
    if (!subject.size || find_lead(subject, 0, &mention))
        return;
    reading->facts->other_errors = true;
    reading->facts->lacks_runtime |=
        span_contains(subject, "__gxx_personality_") || span_contains(subject, "__cxa_throw");
    subject = span_from(subject, span_starts(subject, "__Z"));
    if (span_starts(subject, "_ZN"))
        add_member(reading, span_upto(subject, symbol_length(subject)));
    else if (span_contains(subject, "::") && span_contains(subject, "("))
        add_member(reading, subject);
}

/* Whatever a linker or its driver says is a failure, unless it shows itself to be less. */
static bool shows_failure(struct span line, const struct voice *voice)
{
    if (voice->failure || span_ends(line, ", referenced from:"))
        return true;
    if (voice->tone == TONE_REMARK || voice->topic == TOPIC_PROGRESS)
        return false;
    if (voice->topic == TOPIC_UNDEFINED || voice->topic == TOPIC_OTHER)
        return span_contains(line, ":") || voice->format || undefined_subject(line, voice).size;
    return (voice->linker || voice->place || is_said_by(line, DRIVERS)) &&
           voice->topic != TOPIC_REFERRER && !is_heading(line);
}

/* A build may go on after these, so they show a failure only as its last words. */
static bool shows_abrupt_end(struct span line, const struct voice *voice)
{
    return span_is(line, "Killed") || span_is(line, "Terminated") || span_is(line, "Stop.") ||
           span_starts(line, "*** Error code") || span_starts(line, "make: stopped in") ||
           (voice->tone != TONE_REMARK &&
            (is_said_by(line, SHELLS) || (voice->linker && is_heading(line))));
}

void note_log_failure(struct arena *arena, struct span line, struct log_facts *facts)
{
    if (!facts->failure)
        facts->failure = arena_copy_n(arena, line.data, span_upto(line, LONGEST_QUOTATION).size);
    facts->failed = true;
}

static void read_line(struct reading *reading, struct span line, bool is_last)
{
    struct log_facts *facts = reading->facts;
    const struct voice voice = voice_of(line);
    facts->warned |= voice.warning;
    if (voice.program.size)
        note_linker(reading, voice.program);
    if (voice.format && (voice.topic != TOPIC_UNKNOWN || voice_opens(&voice)))
        facts->format = voice.format;
    /* lld names referrers under a warning too. */
    const bool is_referrer = !facts->warned && span_starts(line, ">>> referenced by");
    if (!is_referrer && !shows_failure(line, &voice) &&
        !(is_last && shows_abrupt_end(line, &voice)))
        return;
    /* Xcode's summary, which FreeBSD's loader has with a quote in place of the colon. */
    if (!voice.linker && !facts->format && span_contains(line, "Undefined symbol: "))
        facts->format = "Mach-O";
    note_log_failure(reading->arena, line, facts);
    facts->from_loader |= voice.loader;
    facts->other_errors |= voice.topic == TOPIC_OTHER;
    facts->truncated |= voice.tone == TONE_ERROR && !voice.compiler &&
                        span_contains(line, "too many errors emitted") &&
                        (voice.linker || span_contains(line, "-error-limit"));
    facts->lacks_version |=
        voice.failure && span_contains(line, "CXXABI_") && span_contains(line, "not found");
    note_subject(reading, undefined_subject(line, &voice));
}

/* Most of a build's log is its commands, which are long and have no "who: what". */
static bool may_be_message(struct span line)
{
    enum { LONGEST_BARE_MESSAGE = 80 };
    return line.size && (line.size <= LONGEST_BARE_MESSAGE || memchr(line.data, ':', line.size));
}

static void read_lines(struct reading *reading)
{
    const struct span whole = trim(reading->text);
    struct span line = rest_of_line(reading->text, 0);
    for (size_t at = 0; at < reading->text.size;) {
        at += line.size + 1;
        const struct span below = rest_of_line(reading->text, at);
        line = trim(line);
        if (may_be_message(line) && !is_nm_row(line) && !is_excerpt(line, below))
            read_line(reading, line, line.data + line.size == whole.data + whole.size);
        line = below;
    }
}

static void keep_members(struct reading *reading)
{
    const string_vec *found = &reading->members.list;
    const char **members = arena_array(reading->arena, found->count, sizeof *members);
    for (size_t i = 0; members && i < found->count; i++)
        members[i] = found->items[i];
    reading->facts->members = (zti_strings){members, members ? found->count : 0};
}

void find_failure(struct arena *arena, struct span text, struct log_facts *facts)
{
    struct reading reading = {arena, text, facts};
    read_lines(&reading);
    keep_members(&reading);
    names_free(&reading.members);
    facts->arch = same(facts->format, "Mach-O") ? arch_in(text) : nullptr;
    facts->is_empty = !trim(text).size;
}
