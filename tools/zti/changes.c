#include "changes.h"

#include "json.h"

#include <stdlib.h>
#include <string.h>

enum { NAMED_TYPES = 3 };

/* The other changes of a leader's cause. */
struct followers {
    size_t count;
    const char *types[NAMED_TYPES + 1]; /* the first few that are not the leader's */
};

void print_change_words(FILE *stream, const zti_change *change)
{
    const char *symbol = change->symbol;
    if (!symbol[0] && !change->library) {
        fprintf(stream, "the slice for %s", change->arch);
        return;
    }
    if (change->arch)
        fprintf(stream, "%s: ", change->arch);
    if (!symbol[0]) {
        fprintf(stream, "%s is no longer re-exported, and could not be read",
                shown(change->library));
        return;
    }
    if (symbol[0] == '_') {
        fputs(strncmp(symbol, "_ZTV", 4) == 0   ? "vtable for "
              : strncmp(symbol, "_ZTT", 4) == 0 ? "VTT for "
                                                : "",
              stream);
        fprintf(stream, "%s (%s)", shown(change->type), shown(symbol));
    } else {
        fputs(shown(symbol), stream);
    }
    if (change->library)
        fprintf(stream, ": removed, unless it moved to %s, which could not be read",
                shown(change->library));
    if (change->field)
        fprintf(stream, ": %s", shown(change->subject ? change->subject : change->field));
    if (change->before)
        fprintf(stream, " was %s%s", shown(change->before), change->after ? "," : "");
    if (change->after)
        fprintf(stream, " is %s", shown(change->after));
}

static void follow(struct followers *followers, const zti_change *leader, const zti_change *change)
{
    followers->count++;
    if (followers->types[NAMED_TYPES] || strcmp(change->type, leader->type) == 0)
        return;
    const char **type = followers->types;
    while (*type && strcmp(*type, change->type) != 0)
        type++;
    *type = change->type;
}

static void print_followers(const struct followers *followers, const zti_change *leader)
{
    if (!followers->types[0] && !leader->subject && !leader->arch && !leader->library) {
        fputs(followers->count == 1 ? ", with its vtable" : ", with its vtable and VTT", stdout);
        return;
    }
    printf("; %zu more like it", followers->count);
    /* A few names help. Among many, they would be a chance pick. */
    for (size_t i = 0; !followers->types[NAMED_TYPES] && followers->types[i]; i++)
        printf("%s%s", i ? ", " : ", in ", shown(followers->types[i]));
}

static void print_line(const zti_change *change, const struct followers *followers,
                       bool marks_breaking)
{
    const char *word = change->allowed ? "allowed" : change->change;
    print_styled(stdout,
                 change->allowed                        ? STYLE_DIM
                 : change->breaking                     ? STYLE_RED
                 : strcmp(change->change, "added") == 0 ? STYLE_GREEN
                                                        : STYLE_YELLOW,
                 word);
    const int padding = (int)sizeof "removed " - (int)strlen(word);
    printf("%*s", padding > 0 ? padding : 1, "");
    if (change->allowed)
        printf("%s ", change->change);
    print_change_words(stdout, change);
    if (followers->count)
        print_followers(followers, change);
    puts(marks_breaking && change->breaking && !change->allowed ? " [breaking]" : "");
}

size_t count_unallowed(const zti_changes *changes)
{
    size_t count = 0;
    for (size_t i = 0; i < changes->count; i++)
        count += !changes->items[i].allowed;
    return count;
}

size_t count_undecided(const zti_changes *changes)
{
    size_t count = 0;
    for (size_t i = 0; i < changes->count; i++)
        count += changes->items[i].library && !changes->items[i].allowed;
    return count;
}

bool describe_doubts(const zti_changes *changes, bool strict, char text[LONGEST_DOUBTS])
{
    const size_t undecided = strict ? 0 : changes->undecided;
    const size_t hidden = changes->hidden_moves;
    char *const limit = text + LONGEST_DOUBTS;
    char *end = stpcpy(text, changes->names_only ? "; a list was compared by name only"
                             : !changes->slots_compared
                                 ? "; one side records no vtables (zti nm --baseline saves them)"
                                 : "");
    if (undecided)
        end += snprintf(end, (size_t)(limit - end),
                        "; in %zu vtable%s, slots without names could have moved unseen", undecided,
                        plural(undecided));
    if (hidden)
        end += snprintf(end, (size_t)(limit - end),
                        "; slots moved or went in %zu hidden class%s, taken for private", hidden,
                        hidden == 1 ? "" : "es");
    if (undecided || hidden)
        stpcpy(end, " (--strict names them, and fails)");
    return text[0];
}

static void print_totals(const zti_changes *changes, const zti_diff_options *options)
{
    const bool breaking_only = options->breaking_only;
    const size_t undecided = count_undecided(changes);
    const size_t allowed = changes->count - count_unallowed(changes);
    const size_t count = changes->count - allowed - undecided;
    size_t breaking = 0;
    for (size_t i = 0; i < changes->count; i++)
        breaking += changes->items[i].breaking && !changes->items[i].allowed;
    printf("%zu %sdifference%s", count, breaking_only ? "breaking " : "", plural(count));
    if (count && !breaking_only)
        printf(", %zu breaking", breaking);
    if (undecided)
        printf(", %zu undecided", undecided);
    if (allowed)
        printf(", %zu allowed", allowed);
    char doubts[LONGEST_DOUBTS];
    describe_doubts(changes, options->strict, doubts);
    puts(doubts);
}

void print_changes(const zti_changes *changes, const zti_diff_options *options)
{
    struct followers *followers = allocate(changes->count, sizeof *followers);
    for (size_t i = 0; i < changes->count; i++) {
        const size_t leader = changes->items[i].leader;
        if (leader != i)
            follow(&followers[leader], &changes->items[leader], &changes->items[i]);
    }
    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].leader == i)
            print_line(&changes->items[i], &followers[i], !options->breaking_only);
    free(followers);
    print_totals(changes, options);
}

void print_changes_json(const zti_changes *changes)
{
    document_open();
    json_object *record = record_new();
    put_flag(record, "names_only", changes->names_only);
    put_flag(record, "slots_compared", changes->slots_compared);
    put_number(record, "undecided", changes->undecided);
    put_number(record, "hidden_moves", changes->hidden_moves);
    document_add_fields(record);
    list_open("changes");
    for (size_t i = 0; i < changes->count; i++) {
        const zti_change *change = &changes->items[i];
        record = record_new();
        put_text(record, "change", change->change);
        put_text(record, "symbol", change->symbol);
        put_text(record, "type", change->type);
        put_optional(record, "arch", change->arch);
        put_optional(record, "field", change->field);
        put_optional(record, "subject", change->subject);
        put_optional(record, "function", change->function);
        put_optional(record, "library", change->library);
        put_optional(record, "before", change->before);
        put_optional(record, "after", change->after);
        put_flag(record, "breaking", change->breaking);
        if (change->allowed)
            put_flag(record, "allowed", true);
        list_add(record);
    }
    list_close();
    document_close();
}
