/* Mach-O's numbers, under the names that Apple's headers give them. */
#ifndef ZTI_FORMAT_MACHO_CONSTANTS_H
#define ZTI_FORMAT_MACHO_CONSTANTS_H

constexpr uint32_t MH_MAGIC = 0xfeedfaceU;
constexpr uint32_t MH_MAGIC_64 = 0xfeedfacfU;
constexpr uint32_t MH_DYLIB_IN_CACHE = 0x80000000U;
constexpr uint32_t LC_REQ_DYLD =
    0x80000000U; /* in a command's number: the loader must understand it */
constexpr uint32_t S_ATTR_PURE_INSTRUCTIONS = 0x80000000U;
constexpr uint64_t NON_UNIQUE_BIT = UINT64_C(1) << 63;

/* At the start of the string table, where no symbol refers to it and no linker keeps it. */
#define OUR_MARK "\0written by zti"

enum { MH_OBJECT = 1, MH_EXECUTE, MH_DYLIB = 6, MH_BUNDLE = 8, MH_DSYM = 10 };
enum {
    MH_TWOLEVEL = 0x80,
    MH_SUBSECTIONS_VIA_SYMBOLS = 0x2000,
    MH_WEAK_DEFINES = 0x8000,
    MH_PIE = 0x200000,
};

/* Without LC_REQ_DYLD. */
enum {
    LC_SEGMENT = 0x1,
    LC_SYMTAB = 0x2,
    LC_DYSYMTAB = 0xb,
    LC_LOAD_DYLIB = 0xc,
    LC_ID_DYLIB = 0xd,
    LC_LOAD_WEAK_DYLIB = 0x18,
    LC_SEGMENT_64 = 0x19,
    LC_RPATH = 0x1c,
    LC_REEXPORT_DYLIB = 0x1f,
    LC_LAZY_LOAD_DYLIB = 0x20,
    LC_ENCRYPTION_INFO = 0x21,
    LC_DYLD_INFO = 0x22,
    LC_LOAD_UPWARD_DYLIB = 0x23,
    LC_VERSION_MIN_MACOSX = 0x24,
    LC_VERSION_MIN_IPHONEOS = 0x25,
    LC_ENCRYPTION_INFO_64 = 0x2c,
    LC_VERSION_MIN_TVOS = 0x2f,
    LC_VERSION_MIN_WATCHOS = 0x30,
    LC_BUILD_VERSION = 0x32,
    LC_DYLD_EXPORTS_TRIE = 0x33,
    LC_DYLD_CHAINED_FIXUPS = 0x34,
};

enum { NAME_FIELD_SIZE = 16, RELOCATION_SIZE = 8 };

enum {
    SECTION_TYPE = 0xff,
    S_REGULAR = 0x0,
    S_ZEROFILL = 0x1,
    S_COALESCED = 0xb,
    S_GB_ZEROFILL = 0xc,
    S_THREAD_LOCAL_ZEROFILL = 0x12,
    S_ATTR_DEBUG = 0x2000000,
};

/* A symbol's type, and then its description. */
enum { N_EXT = 0x1, N_TYPE = 0xe, N_PEXT = 0x10, N_STAB = 0xe0 };
enum { N_UNDF = 0x0, N_ABS = 0x2, N_INDR = 0xa, N_SECT = 0xe };
enum { N_WEAK_REF = 0x40, N_WEAK_DEF = 0x80 };

/* Libraries are numbered from 1, in the order of their commands. */
enum { ORDINAL_SELF = 0, ORDINAL_PROGRAM = -1, ORDINAL_FLAT = -2, ORDINAL_WEAK = -3 };

enum { RELOC_UNSIGNED = 0, ARM64_RELOC_AUTHENTICATED_POINTER = 11 };

/* The upper half of a signed pointer: a discriminator, a bit for the address, and the key. */
enum { SIGNING_SHIFT = 32, SIGNING_MASK = 0x7ffff, SIGNING_KEY_DA = 2 << 17 };

#endif
