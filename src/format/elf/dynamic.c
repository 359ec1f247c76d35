#include "format/elf/dynamic.h"

#include "format/elf/tables.h"

enum { TAG_RELR = 36, TAG_ANDROID_RELR = 0x6fffe000, TAG_AARCH64_AUTH_RELR = 0x70000012 };
enum { VERSION_MASK = 0x7fff, LONGEST_NAME = 4096, LONGEST_PATH_LIST = 1 << 20 };

static bool next_entry(const struct elf_image *image, struct cursor *entries, int64_t *tag,
                       uint64_t *value)
{
    const unsigned size = image->identity.elf_class / 8;
    *tag = (int64_t)cursor_uint(entries, size);
    *value = cursor_uint(entries, size);
    return *tag != DT_NULL && !entries->overrun;
}

static struct cursor cursor_over(const struct elf_image *image, struct span bytes)
{
    return (struct cursor){.rest = bytes, .big_endian = image->identity.big_endian};
}

bool dynamic_find(const struct elf_image *image, int64_t tag, uint64_t *value)
{
    struct cursor entries = cursor_over(image, image->dynamic);
    for (int64_t found = 0; next_entry(image, &entries, &found, value);)
        if (found == tag)
            return true;
    *value = 0;
    return false;
}

static bool has_entry(const struct elf_image *image, int64_t tag)
{
    return dynamic_find(image, tag, &(uint64_t){});
}

/* From the table that `tag` points at to the end of its segment; empty without the tag. Not
 * fetched. */
static struct span bytes_of(const struct elf_image *image, int64_t tag)
{
    uint64_t address = 0;
    return dynamic_find(image, tag, &address)
               ? image_rest(&image->base, address & image->address_mask)
               : span_of("");
}

/* For when nothing else tells: the symbols fill the room up to the next table. */
static uint64_t count_by_room(const struct elf_image *image)
{
    static const int64_t tables[] = {DT_STRTAB, DT_GNU_HASH, DT_VERSYM, DT_VERNEED,
                                     DT_RELA,   DT_REL,      DT_JMPREL};
    uint64_t start = 0;
    uint64_t room = bytes_of(image, DT_SYMTAB).size;
    dynamic_find(image, DT_SYMTAB, &start);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        uint64_t address = 0;
        if (dynamic_find(image, tables[i], &address) && address > start && address - start < room)
            room = address - start;
    }
    return room / entry_size(image, ELF_T_SYM);
}

/* DT_GNU_HASH states no count: it ends with the chain of the highest bucket. */
static uint64_t count_by_gnu_hash(const struct elf_image *image, struct cursor *hash)
{
    const uint64_t buckets = cursor_uint(hash, 4);
    const uint64_t first_hashed = cursor_uint(hash, 4);
    const uint64_t filter_words = cursor_uint(hash, 4);
    cursor_bytes(hash, 4 + filter_words * (image->identity.elf_class / 8));
    uint64_t last = 0;
    for (uint64_t i = 0; i < buckets && !hash->overrun; i++) {
        const uint64_t start = cursor_uint(hash, 4);
        last = start > last ? start : last;
    }
    /* With nothing to export, GNU ld writes a table that says nothing of the imports. */
    if (!last || last < first_hashed)
        return first_hashed > 1 ? first_hashed : count_by_room(image);
    cursor_bytes(hash, (last - first_hashed) * 4);
    while (!(cursor_uint(hash, 4) & 1) && !hash->overrun)
        last++;
    return last + 1;
}

static bool count_symbols(const struct elf_image *image, uint64_t *count, zti_error *error)
{
    for (size_t i = 0; i < image->sections.count; i++)
        if (image->sections.items[i].type == SHT_DYNSYM) {
            *count = image->sections.items[i].size / entry_size(image, ELF_T_SYM);
            return true;
        }
    const unsigned machine = image->identity.machine;
    if (machine == EM_MIPS && dynamic_find(image, DT_MIPS_SYMTABNO, count))
        return true;
    struct cursor hash = cursor_over(image, ready(image, span_upto(bytes_of(image, DT_HASH), 16)));
    if (hash.rest.size) {
        const unsigned size = machine == EM_S390 || machine == EM_ALPHA ? 8 : 4;
        cursor_bytes(&hash, size);
        *count = cursor_uint(&hash, size);
    } else {
        hash.rest = ready(image, bytes_of(image, DT_GNU_HASH));
        *count = count_by_gnu_hash(image, &hash);
    }
    return !hash.overrun || damaged(error, "no hash table gives the number of dynamic symbols");
}

static bool sized_table(const struct elf_image *image, int64_t tag, uint64_t count, Elf_Type type,
                        struct table *table, zti_error *error)
{
    const struct span bytes = bytes_of(image, tag);
    if (count > bytes.size / entry_size(image, type))
        return damaged(error, "its dynamic symbols run past their segment");
    return span_table(image, span_upto(bytes, count * entry_size(image, type)), type, table, error);
}

static bool name_version(struct elf_image *image, uint64_t number, uint64_t name, const char *file,
                         zti_error *error)
{
    number &= VERSION_MASK;
    while (image->version_names.count <= number)
        if (!VEC_PUSH(&image->version_names, nullptr) || !VEC_PUSH(&image->version_files, nullptr))
            return no_memory(error);
    image->version_files.items[number] = file;
    image->version_names.items[number] = string_at(image->dynsym.strings, name);
    return image->version_names.items[number] || damaged(error, "a symbol version has no name");
}

#define FIELD(image, bytes, type, field)                                                           \
    load_uint(ready(image, span_upto(bytes, sizeof(type))).data + offsetof(type, field),           \
              sizeof(((type *)0)->field), (image)->identity.big_endian)

#define cut_short(error) damaged(error, "its symbol versions are cut short")

/* Version records are alike in both ELF classes. Each gives the distance to the next, or 0. */
static bool read_defined_versions(struct elf_image *image, zti_error *error)
{
    struct span record = bytes_of(image, DT_VERDEF);
    for (uint64_t next = has_entry(image, DT_VERDEF); next; record = span_from(record, next)) {
        if (record.size < sizeof(Elf32_Verdef))
            return cut_short(error);
        const struct span name = span_from(record, FIELD(image, record, Elf32_Verdef, vd_aux));
        if (name.size < sizeof(Elf32_Verdaux))
            return cut_short(error);
        if (!name_version(image, FIELD(image, record, Elf32_Verdef, vd_ndx),
                          FIELD(image, name, Elf32_Verdaux, vda_name), nullptr, error))
            return false;
        next = FIELD(image, record, Elf32_Verdef, vd_next);
    }
    return true;
}

static bool read_needed_versions(struct elf_image *image, zti_error *error)
{
    struct span record = bytes_of(image, DT_VERNEED);
    size_t total = 0;
    for (uint64_t next = has_entry(image, DT_VERNEED); next; record = span_from(record, next)) {
        if (record.size < sizeof(Elf32_Verneed))
            return cut_short(error);
        const char *file =
            string_at(image->dynsym.strings, FIELD(image, record, Elf32_Verneed, vn_file));
        struct span need = span_from(record, FIELD(image, record, Elf32_Verneed, vn_aux));
        for (uint64_t left = FIELD(image, record, Elf32_Verneed, vn_cnt); left; left--) {
            if (need.size < sizeof(Elf32_Vernaux) || ++total > VERSION_MASK)
                return cut_short(error);
            if (!name_version(image, FIELD(image, need, Elf32_Vernaux, vna_other),
                              FIELD(image, need, Elf32_Vernaux, vna_name), file, error))
                return false;
            need = span_from(need, FIELD(image, need, Elf32_Vernaux, vna_next));
        }
        next = FIELD(image, record, Elf32_Verneed, vn_next);
    }
    return true;
}

static const char *copy_upto(struct arena *arena, const char *text, size_t most)
{
    return arena_copy_n(arena, text, strnlen(text, most));
}

static bool list_defined_versions(struct elf_image *image, struct arena *arena, zti_error *error)
{
    const string_vec *names = &image->version_names;
    const char **copies = arena_array(arena, names->count, sizeof *copies);
    size_t count = 0;
    for (size_t i = VER_NDX_GLOBAL + 1; copies && i < names->count; i++)
        if (names->items[i])
            copies[count++] = copy_upto(arena, names->items[i], LONGEST_NAME);
    image->base.linkage.versions = (zti_strings){copies, count};
    return arena_ok(arena, error);
}

static bool read_symbols(struct elf_image *image, struct arena *arena, zti_error *error)
{
    uint64_t value = 0;
    if (!has_entry(image, DT_SYMTAB))
        return true;
    dynamic_find(image, DT_STRSZ, &value);
    image->dynsym.strings = ready(image, span_upto(bytes_of(image, DT_STRTAB), value));
    if (!is_string_table(image->dynsym.strings))
        return damaged(error, "its dynamic symbols have no valid string table");
    uint64_t count = 0;
    struct table symbols;
    struct table versions = {};
    if (!count_symbols(image, &count, error) ||
        !sized_table(image, DT_SYMTAB, count, ELF_T_SYM, &symbols, error) ||
        (has_entry(image, DT_VERSYM) &&
         !sized_table(image, DT_VERSYM, count, ELF_T_HALF, &versions, error)))
        return false;
    image->dynsym.entries = symbols.entries;
    image->dynsym.count = symbols.count;
    image->dynsym.versions = versions.entries;
    return read_defined_versions(image, error) && list_defined_versions(image, arena, error) &&
           read_needed_versions(image, error);
}

static size_t count_entries(const struct elf_image *image, int64_t wanted)
{
    struct cursor entries = cursor_over(image, image->dynamic);
    size_t count = 0;
    for (int64_t tag = 0; next_entry(image, &entries, &tag, &(uint64_t){});)
        count += tag == wanted;
    return count;
}

static bool read_names(struct elf_image *image, struct arena *arena, zti_error *error)
{
    struct linkage *linkage = &image->base.linkage;
    const size_t count = count_entries(image, DT_NEEDED);
    if (count > MOST_DEPENDENCIES)
        return bad_input(error, "more than %d dependencies", MOST_DEPENDENCIES);
    struct dependency *dependencies = arena_array(arena, count, sizeof *dependencies);
    if (!dependencies)
        return no_memory(error);
    linkage->dependencies = dependencies;
    struct cursor entries = cursor_over(image, image->dynamic);
    int64_t tag = 0;
    for (uint64_t value = 0; next_entry(image, &entries, &tag, &value);) {
        const char **single = tag == DT_SONAME    ? &linkage->soname
                              : tag == DT_RPATH   ? &linkage->rpath
                              : tag == DT_RUNPATH ? &linkage->runpath
                                                  : nullptr;
        const char *name = string_at(image->dynsym.strings, value);
        if ((single || tag == DT_NEEDED) && !name)
            return damaged(error, "a name in its dynamic section is out of range");
        if (single)
            *single = name;
        else if (tag == DT_NEEDED && linkage->dependency_count < count)
            dependencies[linkage->dependency_count++] =
                (struct dependency){copy_upto(arena, name, LONGEST_NAME)};
    }
    const char **const singles[] = {&linkage->soname, &linkage->rpath, &linkage->runpath};
    for (size_t i = 0; i < COUNT_OF(singles); i++) {
        if (*singles[i] && strnlen(*singles[i], LONGEST_PATH_LIST + 1) > LONGEST_PATH_LIST)
            return bad_input(error, "a run path or soname past the limit of 1 MiB");
        *singles[i] = *singles[i] ? copy_upto(arena, *singles[i], LONGEST_PATH_LIST) : nullptr;
    }
    const struct span interpreter = span_upto(image->interpreter, LONGEST_NAME);
    if (interpreter.size)
        linkage->interpreter = arena_copy_n(arena, interpreter.data, interpreter.size);
    return true;
}

bool dynamic_read(struct elf_image *image, struct arena *arena, zti_error *error)
{
    if (is_object(image))
        return true;
    if (!read_symbols(image, arena, error) || !read_names(image, arena, error))
        return false;
    struct cursor entries = cursor_over(image, image->dynamic);
    bool has_debug_slot = false;
    int64_t tag = 0;
    for (uint64_t value = 0; next_entry(image, &entries, &tag, &value);) {
        if (tag == DT_FLAGS_1 && (value & DF_1_PIE))
            image->base.kind = ZTI_MODULE_PROGRAM;
        has_debug_slot |= tag == DT_DEBUG;
        image->base.linkage.no_default_paths |= tag == DT_FLAGS_1 && (value & DF_1_NODEFLIB);
        image->base.linkage.always_global |= tag == DT_FLAGS_1 && (value & DF_1_GLOBAL);
        image->base.linkage.symbolic |=
            tag == DT_SYMBOLIC || (tag == DT_FLAGS && (value & DF_SYMBOLIC));
        image->has_signed_relr |=
            tag == TAG_AARCH64_AUTH_RELR && image->identity.machine == EM_AARCH64;
        image->has_relr |= tag == TAG_RELR || tag == TAG_ANDROID_RELR || image->has_signed_relr;
    }
    /* Older linkers do not set DF_1_PIE, but all leave programs a slot for the debugger. */
    if (has_debug_slot && !image->base.linkage.soname)
        image->base.kind = ZTI_MODULE_PROGRAM;
    return true;
}
