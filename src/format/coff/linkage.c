#include "format/coff/linkage.h"

#include "base/budget.h"
#include "base/str.h"

enum { BUDGET_PER_BYTE = 4, HINT_SIZE = 2 };

struct reading {
    struct coff_image *image;
    struct arena *arena;
    zti_error *error;
    uint64_t budget; /* tables and names that overlap must not multiply the work */
    VEC(struct dependency) dependencies;
};

static struct span bytes_at(const struct coff_image *image, uint32_t address)
{
    return image_bytes(&image->base, image->load_address + address, UINT64_MAX);
}

static bool charge(struct reading *reading, uint64_t bytes)
{
    return budget_take(&reading->budget, bytes) ||
           damaged(reading->error, "its imports or exports overlap");
}

static bool take_name(struct reading *reading, uint32_t address, size_t most, const char **name)
{
    const struct span text =
        image_string(&reading->image->base, reading->image->load_address + address, most);
    *name = text.data;
    return text.data ? charge(reading, text.size)
                     : damaged(reading->error, "an import's or export's name is out of range");
}

static bool imports_since(const struct coff_image *image, size_t first, const char *prefix)
{
    for (size_t i = first; i < image->imports.count; i++)
        if (starts_with(image->imports.items[i].name, prefix))
            return true;
    return false;
}

bool coff_imports(const struct coff_image *image, const char *prefix)
{
    return imports_since(image, 0, prefix);
}

/* `names` ends with a zero. Its entries match the slots from `slot` on, which the loader fills. */
static bool take_imports(struct reading *reading, struct span names, uint64_t slot,
                         const char *library)
{
    struct coff_image *image = reading->image;
    const unsigned word = coff_word_size(image);
    for (struct cursor in = {names};; slot += word) {
        const uint64_t entry = cursor_uint(&in, word);
        if (in.overrun)
            return damaged(reading->error, "a table of imports has no end");
        if (!entry)
            return true;
        const bool by_number = sign_extend(entry, word) < 0;
        struct coff_import import = {"", library};
        if (!charge(reading, sizeof import) ||
            !(by_number || take_name(reading, (uint32_t)entry + HINT_SIZE, SIZE_MAX, &import.name)))
            return false;
        if (!VEC_PUSH(&image->import_slots, ((struct keyed){slot, image->imports.count})) ||
            !VEC_PUSH(&image->imports, import))
            return no_memory(reading->error);
    }
}

static bool take_library(struct reading *reading, const char *descriptor)
{
    enum { NAMES = 0, LIBRARY = 12, SLOTS = 16 };
    const struct coff_image *image = reading->image;
    const char *name = nullptr;
    if (reading->dependencies.count == MOST_DEPENDENCIES)
        return bad_input(reading->error, "past the limit of %d needed libraries",
                         MOST_DEPENDENCIES);
    if (!take_name(reading, load32(descriptor + LIBRARY), LONGEST_DLL_NAME, &name))
        return false;
    /* Until they are filled, the slots are a second copy of the names, and may be the only one. */
    const uint32_t slots = load32(descriptor + SLOTS);
    const uint32_t names = load32(descriptor + NAMES) ? load32(descriptor + NAMES) : slots;
    const size_t first = image->imports.count;
    if (!take_imports(reading, bytes_at(image, names), image->load_address + slots, name))
        return false;
    const struct dependency dependency = {arena_copy(reading->arena, name),
                                          .only_c = !imports_since(image, first, "_Z")};
    return VEC_PUSH(&reading->dependencies, dependency) || no_memory(reading->error);
}

static bool read_imports(struct reading *reading)
{
    enum { DESCRIPTOR_SIZE = 20, LIBRARY = 12 };
    const struct directory table = reading->image->import_table;
    if (!table.address)
        return true;
    for (struct cursor in = {bytes_at(reading->image, table.address)};;) {
        const struct span descriptor = cursor_bytes(&in, DESCRIPTOR_SIZE);
        if (in.overrun)
            return damaged(reading->error, "the list of its DLLs has no end");
        if (!load32(descriptor.data + LIBRARY))
            return true;
        if (!take_library(reading, descriptor.data))
            return false;
    }
}

static bool read_exports(struct reading *reading)
{
    enum { NAME_COUNT = 24, ADDRESSES = 28, NAMES = 32, NUMBERS = 36, HEADER_SIZE = 40 };
    struct coff_image *image = reading->image;
    if (!image->export_table.address)
        return true;
    const struct span header = bytes_at(image, image->export_table.address);
    if (header.size < HEADER_SIZE)
        return damaged(reading->error, "its exports are out of range");
    const size_t count = load32(header.data + NAME_COUNT);
    const struct span addresses = bytes_at(image, load32(header.data + ADDRESSES));
    const struct span names = bytes_at(image, load32(header.data + NAMES));
    const struct span numbers = bytes_at(image, load32(header.data + NUMBERS));
    if (count > names.size / 4 || count > numbers.size / 2)
        return damaged(reading->error, "its exports are out of range");
    if (!VEC_RESERVE(&image->exports, count))
        return no_memory(reading->error);
    for (size_t i = 0; i < count; i++) {
        const size_t number = load16(numbers.data + 2 * i);
        if (number >= addresses.size / 4)
            return damaged(reading->error, "an export's number is out of range");
        struct coff_export export = {.address = load32(addresses.data + 4 * number)};
        if (!take_name(reading, load32(names.data + 4 * i), SIZE_MAX, &export.name))
            return false;
        image->exports.items[image->exports.count++] = export;
    }
    return true;
}

static bool publish(struct reading *reading)
{
    struct coff_image *image = reading->image;
    const size_t count = reading->dependencies.count;
    const struct dependency *kept =
        arena_duplicate(reading->arena, reading->dependencies.items, count, sizeof *kept);
    image->base.linkage = (struct linkage){.dependencies = kept, .dependency_count = count};
    image->base.bound_count = image->imports.count;
    image->base.dynamic_count = image->imports.count + image->exports.count;
    /* GCC's reference is weak, and so takes no member from an import library. */
    image->base.pure_slots_unbound = !coff_imports(image, "__cxa_pure_virtual");
    sort_keyed(image->import_slots.items, image->import_slots.count);
    return arena_ok(reading->arena, reading->error);
}

bool coff_read_linkage(struct coff_image *image, struct arena *arena, zti_error *error)
{
    struct reading reading = {image, arena, error,
                              (uint64_t)BUDGET_PER_BYTE * image->base.bytes.size};
    const bool ok = read_imports(&reading) && read_exports(&reading) && publish(&reading);
    free(reading.dependencies.items);
    return ok;
}
