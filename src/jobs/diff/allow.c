#include "jobs/diff/allow.h"

#include "abi/layout.h"
#include "base/buffer.h"
#include "base/str.h"
#include "jobs/allowances.h"

struct allowance {
    struct allowances words;
    struct buffer probe;
};

static bool has(const struct allowance *allowance, const char *word)
{
    return allows_word(&allowance->words, word);
}

static bool has_joined(struct allowance *allowance, struct span start, const char *end)
{
    allowance->probe.count = 0;
    buffer_add(&allowance->probe, start.data, start.size);
    buffer_add_text(&allowance->probe, end);
    return !allowance->probe.failed && has(allowance, allowance->probe.items);
}

/* The type itself, a scope around it as "ns::*", or its template as "Box<*>". */
static bool has_type(struct allowance *allowance, const char *type)
{
    const size_t name = strcspn(type, "<");
    for (size_t i = 1; i < name; i++)
        if (type[i] == ':' && type[i - 1] == ':' &&
            has_joined(allowance, (struct span){type, i + 1}, "*"))
            return true;
    return has(allowance, type) ||
           (type[name] && has_joined(allowance, (struct span){type, name}, "<*>"));
}

static bool allows(struct allowance *allowance, const zti_target *target, const zti_change *change)
{
    if (has(allowance, change->change) || has(allowance, change->field) ||
        has(allowance, change->symbol) || has_type(allowance, change->type))
        return true;
    const char *function = change->function ? change->subject : nullptr;
    if (function && (has(allowance, change->function) || has(allowance, function) ||
                     has_joined(allowance, (struct span){function, strcspn(function, "(")}, "")))
        return true;
    if (!starts_with(change->symbol, "_ZT"))
        return false;
    /* A type_info stands for its class's vtables too. */
    return has_joined(allowance, span_of(INFO_PREFIX), name_in(change->symbol)) ||
           (!allowance->probe.failed &&
            allows_type(&allowance->words, target, allowance->probe.items));
}

bool allow_changes(zti_strings allow, const zti_target *target, zti_change *changes, size_t count)
{
    struct allowance allowance = {};
    allowances_read(&allowance.words, allow);
    for (size_t i = 0; allow.count && i < count; i++)
        changes[i].allowed = allows(&allowance, target, &changes[i]);
    const bool ok = !allowance.words.arena.failed && !allowance.probe.failed;
    allowances_free(&allowance.words);
    free(allowance.probe.items);
    return ok;
}
