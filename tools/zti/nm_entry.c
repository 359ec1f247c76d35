#include "nm_entry.h"

#include "records.h"
#include "terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static char *format_hex(char *out, uint64_t value, unsigned digits, bool blank)
{
    memset(out, blank ? ' ' : '0', digits);
    for (unsigned i = digits; !blank && value && i > 0; value >>= 4)
        out[--i] = "0123456789abcdef"[value & 15];
    out[digits] = ' ';
    return out + digits + 1;
}

static void print_columns(const struct arguments *arguments, const zti_module *module,
                          const zti_typeinfo *record)
{
    const bool has_address = (record->traits & ZTI_DEFINED) && module->triple;
    char columns[2 * sizeof "0123456789abcdef" + sizeof "D "];
    char *end = format_hex(columns, record->address, module->address_digits, !has_address);
    if (given(arguments, OPT_SIZE) && has_address && record->size)
        end = format_hex(end, record->size, module->address_digits, false);
    *end++ = record->letter;
    *end++ = ' ';
    fwrite(columns, 1, (size_t)(end - columns), stdout);
}

static bool has_default_version(const zti_typeinfo *record)
{
    return is_defined_here(record) && !(record->traits & ZTI_OLD_VERSION);
}

static const char *flag_name(const zti_typeinfo *record, unsigned bit)
{
    static const char *const of_pointers[] = {"const",      "volatile",         "restrict",
                                              "incomplete", "incomplete-class", "transaction-safe",
                                              "noexcept"};
    static const char *const of_classes[] = {"repeated-base", "diamond"};
    if (!(record->flags >> bit & 1))
        return nullptr;
    if (is_class(record->kind))
        return bit < COUNT_OF(of_classes) ? of_classes[bit] : nullptr;
    return bit < COUNT_OF(of_pointers) ? of_pointers[bit] : nullptr;
}

enum { NAMED_FLAGS = 7 };

static void print_related(const char *label, const char *symbol)
{
    char *type = symbol && symbol[0] ? demangled(symbol, ZTI_DEMANGLE_TYPE) : nullptr;
    printf("    %s %s", label, type ? shown(type) : "(unknown)");
    free(type);
}

bool print_absence(const zti_typeinfo *record)
{
    const char *reason = record->traits & ZTI_COPIED      ? "import, by a copy relocation"
                         : !is_defined_here(record)       ? "import"
                         : record->traits & ZTI_FORWARDED ? "stub; its bytes are in another library"
                                                          : nullptr;
    if (reason)
        printf("    %s\n", reason);
    return reason != nullptr;
}

void print_size_and_linkage(const zti_typeinfo *record)
{
    if (record->size)
        printf(", %" PRIu64 " bytes", record->size);
    fputs(record->traits & ZTI_UNNAMED    ? ", no symbol"
          : record->traits & ZTI_EXPORTED ? ""
                                          : ", not exported",
          stdout);
}

void print_decoding(const zti_typeinfo *record)
{
    if (print_absence(record))
        return;
    print_related(zti_kind_name(record->kind), record->symbol);
    print_size_and_linkage(record);
    if (record->name &&
        strcmp(record->name + (record->name[0] == '*'), record->symbol + strlen("_ZTI")) != 0)
        printf(", named \"%s\"", shown(record->name));
    if (record->flags)
        printf(", flags 0x%" PRIx32, record->flags);
    for (unsigned bit = 0; bit < NAMED_FLAGS; bit++)
        if (flag_name(record, bit))
            printf(" %s", flag_name(record, bit));
    putchar('\n');
    if (record->name &&
        (record->kind == ZTI_KIND_POINTER || record->kind == ZTI_KIND_MEMBER_POINTER)) {
        print_related("pointee", record->pointee.symbol);
        putchar('\n');
    }
    if (record->member_of) {
        print_related("member of", record->member_of);
        putchar('\n');
    }
    for (uint32_t i = 0; i < record->base_count; i++) {
        const zti_base *base = &record->bases[i];
        print_related("base", base->symbol);
        printf(", %s, %s %" PRId64 "\n", base->is_public ? "public" : "non-public",
               base->is_virtual ? "virtual, vtable offset" : "offset", base->offset);
    }
}

static void print_origin(const zti_module *module)
{
    if (module->arch)
        printf("(for architecture %s):", shown(module->arch));
    printf("%s:", shown(module->path));
    if (module->member)
        printf("%s:", shown(module->member));
}

void print_entry(const struct arguments *arguments, const zti_module *module,
                 const zti_typeinfo *record, const char *name)
{
    if (given(arguments, OPT_FILE_NAME) && !given(arguments, OPT_JUST_SYMBOLS))
        print_origin(module);
    if (!given(arguments, OPT_JUST_SYMBOLS))
        print_columns(arguments, module, record);
    if (!name && (record->traits & ZTI_DLLIMPORT))
        fputs("__imp_", stdout);
    if (!name && module->symbol_prefix && module->symbol_prefix[0])
        fputs(module->symbol_prefix, stdout);
    fputs(shown(name ? name : record->symbol), stdout);
    if (record->version &&
        (given(arguments, OPT_DYNAMIC) || !(record->traits & ZTI_PLAIN_IN_SYMTAB))) {
        fputs(has_default_version(record) ? "@@" : "@", stdout);
        fputs(shown(record->version), stdout);
    }
    putchar_unlocked('\n');
}
