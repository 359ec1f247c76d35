#include "nm_vtable.h"

#include "nm_entry.h"
#include "records.h"
#include "terminal.h"
#include "vtable_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { OFFSET_COLUMNS = 10, LABEL_COLUMNS = 15, LONGEST_START = 64, LONGEST_END = 128 };
enum { SOON = 2, LATER = 4, MOST_FETCHED = 16 };

/* An inherited function fills a slot in many vtables, and is made fit to show only once. */
struct spellings {
    struct spelling {
        const char *symbol;
        char *copy; /* NULL if the symbol itself will do */
        size_t length;
    } *items;
    size_t count; /* a power of two */
    bool demangle;
};

static struct spelling spelling_of(const struct spellings *spellings, const char *symbol)
{
    const uint64_t hash = (uintptr_t)symbol * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    struct spelling *known = &spellings->items[hash & (spellings->count - 1)];
    if (known->symbol == symbol)
        return *known;
    /* A bare word such as "f" would be taken for the code of a type. */
    char *name =
        spellings->demangle && strncmp(symbol, "_Z", 2) == 0 ? demangled(symbol, 0) : nullptr;
    const char *text = shown(name ? name : symbol);
    free(known->copy);
    *known = (struct spelling){symbol, text == symbol ? nullptr : must(strdup(text)), strlen(text)};
    free(name);
    return *known;
}

/* These run for every slot, and printf would take longer than all the rest. */
static inline char *put_digits_before(char *end, uint64_t number, unsigned base)
{
    do
        *--end = "0123456789abcdef"[number % base];
    while (number /= base);
    return end;
}

static char *put_hex(char *out, uint64_t number)
{
    char *end = out + (64 + 3 - __builtin_clzll(number | 1)) / 4;
    put_digits_before(end, number, 16);
    return end;
}

static inline char *put_word(char *out, const char *word)
{
    const size_t length = strlen(word);
    // NOLINTNEXTLINE(bugprone-not-null-terminated-result): lines are counted, not terminated
    return (char *)memcpy(out, word, length) + length;
}

static char *put_signed(char *out, int64_t number)
{
    const uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    char *end = put_word(out, number < 0 ? "-" : "") + 1;
    for (uint64_t rest = size; rest >= 10; rest /= 10)
        end++;
    put_digits_before(end, size, 10);
    return end;
}

static void put_label(char *out, const zti_entry *entry)
{
    if (entry->flags & ZTI_ENTRY_PURE)
        put_word(out, "pure virtual");
    else if (entry->flags & ZTI_ENTRY_DELETED)
        put_word(out, "deleted");
    else if (entry->flags & ZTI_ENTRY_THUNK)
        put_word(out, "thunk");
    else if (entry->flags & ZTI_ENTRY_VBASE)
        put_word(out, "vbase offset");
    else if (entry->flags & ZTI_ENTRY_VCALL)
        put_word(out, "vcall offset");
    else if (entry->role == ZTI_ROLE_FUNCTION)
        put_word(out, "function");
    else
        put_word(out, zti_role_name(entry->role));
}

/* All but the name of what it points at. */
static char *put_start(char *line, const zti_entry *entry)
{
    char *label = line + OFFSET_COLUMNS + strlen("  ");
    char *end = label + LABEL_COLUMNS;
    memset(line, ' ', (size_t)(end - line));
    put_digits_before(line + OFFSET_COLUMNS, entry->offset, 10);
    put_label(label, entry);
    if (entry->role == ZTI_ROLE_OFFSET || entry->role == ZTI_ROLE_OFFSET_TO_TOP)
        return put_signed(end, entry->value);
    if (entry->symbol)
        return end;
    return entry->flags & ZTI_ENTRY_HAS_ADDRESS ? put_hex(put_word(end, "0x"), entry->address)
                                                : put_word(end, "null");
}

/* Lines on their way to stdio, which is slow to take them one by one. */
struct lines {
    size_t length;
    char text[8 << 10];
};

static void flush_lines(struct lines *lines)
{
    fwrite(lines->text, 1, lines->length, stdout);
    lines->length = 0;
}

/* Gives the end of the lines, with room for `size` bytes after it. */
static char *make_room(struct lines *lines, size_t size)
{
    if (lines->length > sizeof lines->text - size)
        flush_lines(lines);
    return lines->text + lines->length;
}

static void add_name(struct lines *lines, struct spelling name)
{
    const char *text = name.copy ? name.copy : name.symbol;
    if (name.length > sizeof lines->text) {
        flush_lines(lines);
        fputs(text, stdout);
        return;
    }
    memcpy(make_room(lines, name.length), text, name.length);
    lines->length += name.length;
}

/* All that follows the name. */
static char *put_end(char *end, const zti_entry *entry)
{
    if (entry->symbol && entry->role == ZTI_ROLE_VPTR)
        end = put_signed(put_word(end, " + "), entry->value);
    if (entry->flags & ZTI_ENTRY_FOLDED)
        end = put_word(end, " (or another function with the same code)");
    if (entry->flags & ZTI_ENTRY_UNSURE)
        end = put_word(end, entry->role == ZTI_ROLE_OFFSET ? " (or a null function)"
                                                           : " (or an offset of 0)");
    return put_word(end, "\n");
}

static void print_slot_lines(const struct spellings *spellings, const zti_vtable *vtable)
{
    struct lines lines;
    lines.length = 0;
    for (size_t i = 0; i < vtable->entry_count; i++) {
        const zti_entry *entry = zti_vtable_entry(vtable, i);
        lines.length = (size_t)(put_start(make_room(&lines, LONGEST_START), entry) - lines.text);
        if (entry->symbol)
            add_name(&lines, spelling_of(spellings, entry->symbol));
        lines.length = (size_t)(put_end(make_room(&lines, LONGEST_END), entry) - lines.text);
    }
    flush_lines(&lines);
}

static void print_slots(const struct spellings *spellings, const zti_vtable *vtable)
{
    if (print_absence(&vtable->head))
        return;
    fputs(vtable->flags & ZTI_VTABLE_RELATIVE ? "    relative " : "    ", stdout);
    fputs(zti_vtable_kind_name(vtable->kind), stdout);
    print_size_and_linkage(&vtable->head);
    putchar_unlocked('\n');
    if (vtable->head.size && !(vtable->flags & ZTI_VTABLE_HAS_ENTRIES))
        puts("    no entries: it is not laid out as a vtable is");
    if (vtable->flags & ZTI_VTABLE_OPEN_START)
        puts("    start unknown: nothing shows how many offsets come first");
    print_slot_lines(spellings, vtable);
    if (vtable->flags & ZTI_VTABLE_OPEN_END)
        puts("    end unknown: nothing shows which slot is the last");
}

/* Sorting has scattered them, so each is fetched ahead of its turn, and then what it points at. */
static void fetch_ahead(const zti_vtable *soon, const zti_typeinfo *later)
{
    __builtin_prefetch(later);
    __builtin_prefetch(&vtable_of(later)->entry_count);
    __builtin_prefetch(soon->head.symbol);
    for (size_t i = 0; i < soon->entry_count && i < MOST_FETCHED; i += 2)
        __builtin_prefetch(zti_vtable_entry(soon, i));
}

void print_vtables(const struct arguments *arguments, const zti_module *module,
                   const zti_typeinfo *const *heads, size_t count)
{
    struct spellings spellings = {nullptr, 1, given(arguments, OPT_DEMANGLE)};
    while (given(arguments, OPT_LONG) && spellings.count < (spellings.demangle ? 8 : 1) * count)
        spellings.count *= 2;
    spellings.items = allocate(spellings.count, sizeof *spellings.items);
    for (size_t i = 0; i < count; i++) {
        if (i + LATER < count)
            fetch_ahead(vtable_of(heads[i + SOON]), heads[i + LATER]);
        char *name = spellings.demangle ? spell_vtable(vtable_of(heads[i]), false) : nullptr;
        print_entry(arguments, module, heads[i], name);
        free(name);
        if (given(arguments, OPT_LONG))
            print_slots(&spellings, vtable_of(heads[i]));
    }
    for (size_t i = 0; i < spellings.count; i++)
        free(spellings.items[i].copy);
    free(spellings.items);
}

const zti_vtable **vtables_by_class(const zti_module *module)
{
    const zti_vtable **vtables = allocate(module->typeinfo_count, sizeof(zti_vtable *));
    const zti_vtable *vtable = nullptr;
    for (size_t i = 0; (vtable = zti_module_vtable(module, i)); i++)
        if (vtable->kind == ZTI_VTABLE && vtable->typeinfo)
            vtables[vtable->typeinfo - module->typeinfos] = vtable;
    return vtables;
}

void print_vtable_place(const zti_vtable *vtable)
{
    printf("    vtable at 0x%" PRIx64, vtable->head.address);
    print_size_and_linkage(&vtable->head);
    puts(vtable->flags & ZTI_VTABLE_OPEN_END ? ", end unknown" : "");
}
