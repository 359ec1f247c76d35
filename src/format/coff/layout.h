/* The records of a PE/COFF file, after Microsoft's "PE Format". All are little-endian. */
#ifndef ZTI_FORMAT_COFF_LAYOUT_H
#define ZTI_FORMAT_COFF_LAYOUT_H

#include "base/span.h"

enum record_size {
    FILE_HEADER_SIZE = 20,
    BIG_HEADER_SIZE = 56,
    SHORT_IMPORT_SIZE = 20,
    SECTION_HEADER_SIZE = 40,
    SYMBOL_SIZE = 18,
    BIG_SYMBOL_SIZE = 20,
    RELOCATION_SIZE = 10,
    SHORT_NAME_SIZE = 8,
};

enum section_flags {
    SECTION_CODE = 0x20,
    SECTION_DATA = 0x40,
    SECTION_ZEROS = 0x80,
    SECTION_FOR_LINKER = 0x200,
    SECTION_REMOVED = 0x800,
    SECTION_COMDAT = 0x1000,
    SECTION_ALIGNED_1 = 0x100000, /* each further multiple doubles the alignment */
    SECTION_MANY_RELOCATIONS = 0x1000000,
    SECTION_DISCARDABLE = 0x2000000,
    SECTION_EXECUTABLE = 0x20000000,
    SECTION_READABLE = 0x40000000,
};
constexpr uint32_t SECTION_WRITABLE = UINT32_C(0x80000000);

enum relocation_field { RELOCATION_SYMBOL = 4, RELOCATION_TYPE = 8 };
enum section_number { UNDEFINED = 0, ABSOLUTE = -1, FOR_DEBUGGER = -2, MOST_SECTIONS = 0xfeff };

enum storage_class { CLASS_EXTERNAL = 2, CLASS_STATIC = 3, CLASS_FILE = 103, CLASS_WEAK = 105 };

enum { TYPE_FUNCTION = 0x20, LONGEST_DLL_NAME = 4096 };

#define IMPORT_PREFIX "__imp_"
#define CONSTANT_SECTION ".rdata$" /* and then the symbol that has it to itself */
#define DIRECTIVES_SECTION ".drectve"
#define EXCLUDE_DIRECTIVE "exclude-symbols:"
#define FEATURES_SYMBOL "@feat.00"
#define OUR_SOURCE_NAME "<zti>" /* in the .file symbol of the objects that zti writes */

/* A field that is padded with NULs, and has none if it is full. */
static inline struct span short_name(const char *field)
{
    return (struct span){field, strnlen(field, SHORT_NAME_SIZE)};
}

#endif
