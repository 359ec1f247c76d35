/*
 * Every target. The values are what GCC 12 to 16 and Clang 14 to 22 produce, and
 * the tests hold each row against those compilers.
 */
#include "abi/target.h"

#include <elf.h>

/* Newer than some <elf.h>. */
enum {
    HEXAGON = 164,
    LOONGARCH = 258,
    AARCH64_AUTH_ABS64 = 0x244,
    AARCH64_AUTH_RELATIVE = 0x411,
};

#define MODEL(bits, pointer, integer, long_integer, alignment)                                     \
    .elf_class = (bits), .pointer_size = (pointer), .int_size = (integer),                         \
    .long_size = (long_integer), .most_alignment = (alignment)
#define USUAL .double_size = 8, .char32_size = 4
#define ILP32(alignment) MODEL(32, 4, 4, 4, alignment), USUAL
#define LP64(alignment) MODEL(64, 8, 4, 8, alignment), USUAL

#define NAMED(type) .absolute_name = #type, .absolute = type
#define DYNAMIC(prefix)                                                                            \
    .got = prefix##_GLOB_DAT, .relative = prefix##_RELATIVE, .copy = prefix##_COPY

/* Data has no branches to protect, so it may claim every feature. */
#define X86 .property = 0xc0000002, .property_bits = 3 /* IBT, SHSTK */, .float128 = "g"
/* Unlabeled landing pads, and shadow stack. lld refuses an object that claims both kinds of pad. */
#define RISCV .property = 0xc0000000, .property_bits = 3

static const struct architecture x86_64 = {EM_X86_64, LP64(16), X86, .rela = true,
                                           .relocations = {NAMED(R_X86_64_64), DYNAMIC(R_X86_64)}};
static const struct architecture x32 = {EM_X86_64, ILP32(16), X86, .rela = true,
                                        .relocations = {NAMED(R_X86_64_32), DYNAMIC(R_X86_64)}};
static const struct architecture x86_32 = {EM_386, ILP32(4), X86,
                                           .relocations = {NAMED(R_386_32), DYNAMIC(R_386)}};
static const struct architecture aarch64 = {
    EM_AARCH64,
    LP64(16),
    .rela = true,
    .bf16 = "u6__bf16",
    .property = 0xc0000000,
    .property_bits = 7, /* BTI, PAC, GCS */
    .relocations = {NAMED(R_AARCH64_ABS64), DYNAMIC(R_AARCH64), .also_absolute = AARCH64_AUTH_ABS64,
                    .also_relative = AARCH64_AUTH_RELATIVE}};
static const struct architecture arm = {EM_ARM, ILP32(8), .bf16 = "u6__bf16",
                                        .relocations = {NAMED(R_ARM_ABS32), DYNAMIC(R_ARM)}};
static const struct architecture riscv64 = {
    EM_RISCV, LP64(16), RISCV, .rela = true,
    .relocations = {NAMED(R_RISCV_64), .relative = R_RISCV_RELATIVE, .copy = R_RISCV_COPY}};
static const struct architecture riscv32 = {
    EM_RISCV, ILP32(16), RISCV, .rela = true,
    .relocations = {NAMED(R_RISCV_32), .relative = R_RISCV_RELATIVE, .copy = R_RISCV_COPY}};
static const struct architecture ppc32 = {
    EM_PPC, ILP32(16), .rela = true, .float128 = "u9__ieee128",
    .relocations = {NAMED(R_PPC_ADDR32), DYNAMIC(R_PPC), .also_absolute = R_PPC_UADDR32}};
static const struct architecture ppc64 = {
    EM_PPC64, LP64(16), .rela = true, .float128 = "u9__ieee128",
    .relocations = {NAMED(R_PPC64_ADDR64), DYNAMIC(R_PPC64), .also_absolute = R_PPC64_UADDR64}};
static const struct architecture s390x = {EM_S390, LP64(8), .rela = true,
                                          .relocations = {NAMED(R_390_64), DYNAMIC(R_390)}};

/* R_MIPS_REL32 is the one dynamic type: with symbol 0 it is the relative one. */
#define MIPS_DYNAMIC .also_absolute = R_MIPS_REL32, .copy = R_MIPS_COPY
static const struct architecture mips_o32 = {EM_MIPS, ILP32(8), .abi_flag = EF_MIPS_ABI2,
                                             .relocations = {NAMED(R_MIPS_32), MIPS_DYNAMIC}};
static const struct architecture mips_n32 = {EM_MIPS, ILP32(16), .abi_flag = EF_MIPS_ABI2,
                                             .rela = true,
                                             .relocations = {NAMED(R_MIPS_32), MIPS_DYNAMIC}};
static const struct architecture mips_n64 = {EM_MIPS, LP64(16), .rela = true,
                                             .relocations = {NAMED(R_MIPS_64), MIPS_DYNAMIC}};
static const struct architecture sparc64 = {
    EM_SPARCV9, LP64(16), .rela = true,
    .relocations = {NAMED(R_SPARC_64), DYNAMIC(R_SPARC), .also_absolute = R_SPARC_UA64}};
static const struct architecture sparc32 = {
    EM_SPARC, ILP32(8), .rela = true,
    .relocations = {NAMED(R_SPARC_32), DYNAMIC(R_SPARC), .also_absolute = R_SPARC_UA32}};
static const struct architecture alpha = {
    EM_ALPHA, LP64(16), .rela = true, .relocations = {NAMED(R_ALPHA_REFQUAD), DYNAMIC(R_ALPHA)}};
static const struct architecture arc = {EM_ARCV2, ILP32(4), .rela = true, .relative_in_place = true,
                                        .relocations = {NAMED(R_ARC_32), DYNAMIC(R_ARC)}};
/* As on MIPS, the absolute type with symbol 0 is the relative one. */
static const struct architecture hppa = {
    EM_PARISC, ILP32(8), .rela = true, .addend_home = ADDEND_IN_BOTH,
    .relocations = {NAMED(R_PARISC_DIR32), .copy = R_PARISC_COPY}};
static const struct architecture m68k = {EM_68K, ILP32(2), .rela = true,
                                         .relocations = {NAMED(R_68K_32), DYNAMIC(R_68K)}};
/* SH objects say RELA, yet keep their addends in the section, as REL would. */
static const struct architecture sh = {EM_SH,
                                       ILP32(4),
                                       .rela = true,
                                       .addend_home = ADDEND_IN_WORD,
                                       .word_adds_to_rela = true,
                                       .relocations = {NAMED(R_SH_DIR32), DYNAMIC(R_SH)}};
static const struct architecture loongarch64 = {
    LOONGARCH, LP64(16), .rela = true, .relocations = {"R_LARCH_64", 2, .relative = 3, .copy = 4}};
static const struct architecture hexagon = {
    HEXAGON, ILP32(8), .rela = true,
    .relocations = {"R_HEX_32", 6, .copy = 32, .got = 33, .relative = 35}};
static const struct architecture xtensa = {
    EM_XTENSA, ILP32(8), .rela = true, .word_adds_to_rela = true,
    .relocations = {"R_XTENSA_32", 1, .got = 3, .relative = 5}};
static const struct architecture avr = {EM_AVR,           MODEL(32, 2, 2, 4, 1),
                                        .double_size = 4, .char32_size = 4,
                                        .rela = true,     .relocations = {"R_AVR_16", 4}};
/* The attributes say: the base ISA, with the small code and data models. */
static const struct architecture msp430 = {
    EM_MSP430,
    MODEL(32, 2, 2, 4, 2),
    .double_size = 8,
    .char32_size = 2,
    .rela = true,
    .relocations = {"R_MSP430_16_BYTE", 5, .also_absolute = 3},
    .attributes = {"A\x16\0\0\0mspabi\0\1\x0b\0\0\0\4\1\6\1\x08\1", 23}};
static const struct architecture amdgcn = {EM_AMDGPU, LP64(16), .rela = true,
                                           .relocations = {"R_AMDGPU_ABS64", 3, .relative = 13}};
static const struct architecture amdgcn_bare = {
    EM_AMDGPU, LP64(16), .relocations = {"R_AMDGPU_ABS64", 3, .relative = 13}};
static const struct architecture r600 = {EM_AMDGPU, ILP32(8), .relocations = {"R_AMDGPU_ABS32", 6}};

/* Served by the C output, so only their data models matter. */
static const struct architecture win64_x86 = {EM_NONE, MODEL(64, 8, 4, 4, 16), USUAL, X86};
static const struct architecture win64_arm = {EM_NONE, MODEL(64, 8, 4, 4, 16), USUAL,
                                              .bf16 = "u6__bf16"};
static const struct architecture win32 = {EM_NONE, ILP32(16), X86};
static const struct architecture wasm32 = {EM_NONE, ILP32(16), .float128 = "g"};
static const struct architecture wasm64 = {EM_NONE, LP64(16), .float128 = "g"};

#define LD_64(alignment) {"e", DOUBLE, 8, alignment}
#define LD_X87(size, alignment) {"e", X87, size, alignment}
#define LD_QUAD(code, alignment) {code, QUAD, 16, alignment}
#define LD_IBM {"g", IBM, 16, 16}

#define INT128 " n o"
#define DECIMALS " Df Dd De"
#define FLOATN " DF32_ DF64_ DF32x"
#define FLOATN_QUAD FLOATN " DF128_ DF64x"
#define MMA " u13__vector_pair u13__vector_quad"
#define SVE                                                                                        \
    " u10__SVBool_t u10__SVInt8_t u11__SVInt16_t u11__SVInt32_t u11__SVInt64_t u11__SVUint8_t"     \
    " u12__SVUint16_t u12__SVUint32_t u12__SVUint64_t u13__SVFloat16_t u13__SVFloat32_t"           \
    " u13__SVFloat64_t u14__SVBfloat16_t u13__SVMfloat8_t"

#define X86_GCC "g DF16_ DF16b" DECIMALS FLOATN_QUAD
#define X86_64_TYPES X86_GCC INT128, "g DF16_" INT128
#define I386_TYPES X86_GCC, "g DF16_"
#define AARCH64_TYPES "Dh DF16_ u6__bf16 u6__mfp8" INT128 FLOATN_QUAD SVE, "DF16_" INT128
#define ARM_TYPES "Dh DF16_ u6__bf16" FLOATN, "DF16_"
#define ARM_HF_TYPES "Dh DF16_ u6__bf16 __builtin_neon_ti o" FLOATN, "DF16_"
#define RISCV32_TYPES "DF16_ DF16b" FLOATN_QUAD, "DF16_"
#define RISCV64_TYPES "DF16_ DF16b" INT128 FLOATN_QUAD, "DF16_" INT128
#define PPC32_TYPES "g" DECIMALS FLOATN MMA, "g"
#define PPC64_TYPES "g" DECIMALS INT128 FLOATN MMA, "g" INT128
#define PPC64LE_TYPES "g u9__ieee128" DECIMALS INT128 FLOATN_QUAD MMA, "g u9__ieee128" INT128
#define AMDGCN_TYPES "DF16_" INT128 FLOATN, "DF16_" INT128, "DF16b"
#define QUAD64_TYPES INT128 FLOATN_QUAD, INT128
#define PLAIN32_TYPES FLOATN, ""

#define X86_64_NAMES "x86_64 x86_64h amd64"
#define I386_NAMES "i[3-7]86 x86"
#define AARCH64_NAMES "aarch64 arm64"
#define ARM_NAMES "arm armel armhf armv[4-9]* thumb thumbv[4-9]*"
#define ARMEB_NAMES "armeb armebv* armv*b thumbeb thumbebv* thumbv*eb"
#define RISCV64_NAMES "riscv64 riscv64gc"
#define PPC32_NAMES "powerpc ppc ppc32"
#define PPC64_NAMES "powerpc64 ppc64"
#define PPC64LE_NAMES "powerpc64le ppc64le ppc64el"
#define MIPS64R6_NAMES "mipsisa64r6 mips64r6"
#define MIPS64R6EL_NAMES "mipsisa64r6el mips64r6el"

#define BIG .big_endian = true
#define EABI5 .flags = EF_ARM_EABI_VER5
#define NOT_GLIBC (MUSL | FREEBSD | OTHER_BSD)

/*
 * A triple takes the first row that has its architecture, ABI ending and system. So a system
 * needs a row only where it differs, above the general one, or to be listed by name.
 */
// clang-format off
const struct target_row target_rows[] = {
    {"x86_64-linux-android", X86_64_NAMES, &x86_64, ANDROID, LD_QUAD("g", 16), X86_64_TYPES},
    {"x86_64-unknown-freebsd", X86_64_NAMES, &x86_64, FREEBSD, LD_X87(16, 16), X86_64_TYPES},
    {"x86_64-unknown-fuchsia", X86_64_NAMES, &x86_64, FUCHSIA, LD_X87(16, 16), X86_64_TYPES},
    {"x86_64-linux-gnu", X86_64_NAMES, &x86_64, ANY_ELF, LD_X87(16, 16), X86_64_TYPES},
    {"x86_64-linux-gnux32", X86_64_NAMES " x32", &x32, ANY_ELF, LD_X87(16, 16), X86_64_TYPES, .abi = "x32"},
    {"i686-linux-android", I386_NAMES, &x86_32, ANDROID, LD_64(4), I386_TYPES},
    {"i686-linux-gnu", I386_NAMES, &x86_32, ANY_ELF, LD_X87(12, 4), I386_TYPES, .flt_eval_method = 2},
    {"aarch64-unknown-fuchsia", AARCH64_NAMES, &aarch64, FUCHSIA, LD_QUAD("e", 16), AARCH64_TYPES},
    {"aarch64-linux-gnu", AARCH64_NAMES, &aarch64, ANY_ELF, LD_QUAD("e", 16), AARCH64_TYPES},
    {"aarch64_be-linux-gnu", "aarch64_be", &aarch64, ANY_ELF, LD_QUAD("e", 16), AARCH64_TYPES, BIG},
    {"armeb-none-eabi", ARMEB_NAMES, &arm, ANY_ELF, LD_64(8), ARM_TYPES, EABI5, BIG},
    {"armeb-none-eabihf", ARMEB_NAMES, &arm, ANY_ELF, LD_64(8), ARM_HF_TYPES, EABI5, BIG, .abi = "hf"},
    {"thumbv7m-none-eabi", "thumbv7m", &arm, BARE, LD_64(8), ARM_TYPES, EABI5},
    {"arm-none-eabi", ARM_NAMES, &arm, BARE, LD_64(8), ARM_TYPES, EABI5},
    {"arm-none-eabihf", ARM_NAMES, &arm, BARE, LD_64(8), ARM_HF_TYPES, EABI5, .abi = "hf"},
    {"arm-linux-gnueabi", ARM_NAMES, &arm, ANY_ELF, LD_64(8), ARM_TYPES, EABI5},
    {"arm-linux-gnueabihf", ARM_NAMES, &arm, ANY_ELF, LD_64(8), ARM_HF_TYPES, EABI5, .abi = "hf"},
    {"riscv64-unknown-elf", "riscv64", &riscv64, BARE, LD_QUAD("e", 16), RISCV64_TYPES, .flags = 1},
    {"riscv64-unknown-fuchsia", RISCV64_NAMES, &riscv64, FUCHSIA, LD_QUAD("e", 16), RISCV64_TYPES, .flags = 5},
    {"riscv64-linux-gnu", RISCV64_NAMES, &riscv64, ANY_ELF, LD_QUAD("e", 16), RISCV64_TYPES, .flags = 5},
    {"riscv32-unknown-elf", "riscv32", &riscv32, BARE, LD_QUAD("e", 16), RISCV32_TYPES, .flags = 1},
    {"riscv32-linux-gnu", "riscv32", &riscv32, ANY_ELF, LD_QUAD("e", 16), RISCV32_TYPES, .flags = 5},
    {"powerpc-linux-musl", PPC32_NAMES, &ppc32, NOT_GLIBC, LD_64(8), PPC32_TYPES, BIG},
    {"powerpc-linux-gnu", PPC32_NAMES, &ppc32, ANY_ELF, LD_IBM, PPC32_TYPES, BIG, .flags = EF_PPC_RELOCATABLE_LIB},
    {"powerpc64-linux-musl", PPC64_NAMES, &ppc64, NOT_GLIBC, LD_64(8), PPC64_TYPES, BIG, .flags = 2},
    {"powerpc64-linux-gnu", PPC64_NAMES, &ppc64, ANY_ELF, LD_IBM, PPC64_TYPES, BIG},
    {"powerpc64le-linux-musl", PPC64LE_NAMES, &ppc64, NOT_GLIBC, LD_64(8), PPC64LE_TYPES, .flags = 2},
    {"powerpc64le-linux-gnu", PPC64LE_NAMES, &ppc64, ANY_ELF, LD_IBM, PPC64LE_TYPES, .flags = 2},
    {"s390x-linux-gnu", "s390x systemz", &s390x, ANY_ELF, LD_QUAD("g", 8), "DF16_" DECIMALS INT128 FLOATN_QUAD, "DF16_" INT128, BIG},
    {"mips-linux-gnu", "mips mipseb", &mips_o32, ANY_ELF, LD_64(8), PLAIN32_TYPES, BIG, .flags = 0x70001007},
    {"mipsel-linux-gnu", "mipsel", &mips_o32, ANY_ELF, LD_64(8), PLAIN32_TYPES, .flags = 0x70001007},
    {"mipsisa32r6-linux-gnu", "mipsisa32r6 mipsr6", &mips_o32, ANY_ELF, LD_64(8), PLAIN32_TYPES, BIG, .flags = 0x90001407},
    {"mipsisa32r6el-linux-gnu", "mipsisa32r6el mipsr6el", &mips_o32, ANY_ELF, LD_64(8), PLAIN32_TYPES, .flags = 0x90001407},
    {"mips64-unknown-freebsd", "mips64", &mips_n64, FREEBSD, LD_64(8), INT128 FLOATN, INT128, BIG, .flags = 0x20000007},
    {"mips64el-unknown-freebsd", "mips64el", &mips_n64, FREEBSD, LD_64(8), INT128 FLOATN, INT128, .flags = 0x20000007},
    {"mips64-linux-gnuabi64", "mips64 mips64eb", &mips_n64, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .flags = 0x80000007},
    {"mips64el-linux-gnuabi64", "mips64el", &mips_n64, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, .flags = 0x80000007},
    {"mipsisa64r6-linux-gnuabi64", MIPS64R6_NAMES, &mips_n64, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .flags = 0xa0000407},
    {"mipsisa64r6el-linux-gnuabi64", MIPS64R6EL_NAMES, &mips_n64, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, .flags = 0xa0000407},
    {"mips64-linux-gnuabin32", "mips64 mipsn32", &mips_n32, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .abi = "n32", .flags = 0x80000027},
    {"mips64el-linux-gnuabin32", "mips64el mipsn32el", &mips_n32, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, .abi = "n32", .flags = 0x80000027},
    {"mipsisa64r6-linux-gnuabin32", MIPS64R6_NAMES, &mips_n32, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .abi = "n32", .flags = 0xa0000427},
    {"mipsisa64r6el-linux-gnuabin32", MIPS64R6EL_NAMES, &mips_n32, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, .abi = "n32", .flags = 0xa0000427},
    {"sparc64-linux-gnu", "sparc64 sparcv9", &sparc64, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .flags = 2},
    {"sparc-linux-gnu", "sparc", &sparc32, ANY_ELF, LD_QUAD("e", 8), FLOATN_QUAD, "", BIG, .gcc_long_double = "g"},
    {"alpha-linux-gnu", "alpha alphaev*", &alpha, ANY_ELF, LD_QUAD("g", 16), QUAD64_TYPES},
    {"arc-linux-gnu", "arc", &arc, ANY_ELF, LD_64(4), PLAIN32_TYPES, .flags = 0x406},
    {"hppa-linux-gnu", "hppa hppa1.1 hppa2.0 parisc", &hppa, ANY_ELF, LD_64(8), PLAIN32_TYPES, BIG, .flags = 0x210},
    {"m68k-linux-gnu", "m68k", &m68k, ANY_ELF, {"e", M68881, 12, 2}, PLAIN32_TYPES, BIG, .flt_eval_method = 2},
    {"sh4-linux-gnu", "sh4 sh4a sh", &sh, ANY_ELF, LD_64(4), PLAIN32_TYPES, .flags = 1},
    {"loongarch64-linux-gnu", "loongarch64 loong64", &loongarch64, ANY_ELF, LD_QUAD("e", 16), "DF16_" INT128 FLOATN_QUAD, "DF16_" INT128, "DF16b", .flags = 0x43},
    {"hexagon-unknown-elf", "hexagon", &hexagon, ANY_ELF, LD_64(8), "", "DF16_", .flags = 0x68},
    {"xtensa-unknown-elf", "xtensa", &xtensa, ANY_ELF, LD_64(8), PLAIN32_TYPES},
    {"avr-unknown-elf", "avr", &avr, BARE, {"e", SINGLE, 4, 1}, "DF32_", "", .flags = 0x82},
    {"msp430-unknown-elf", "msp430", &msp430, BARE, LD_64(2), PLAIN32_TYPES},
    {"amdgcn-unknown-unknown", "amdgcn", &amdgcn_bare, BARE, LD_64(8), AMDGCN_TYPES},
    {"amdgcn-amd-amdhsa", "amdgcn", &amdgcn, AMDHSA, LD_64(8), AMDGCN_TYPES},
    {"r600-unknown-unknown", "r600", &r600, BARE, LD_64(8), "", "DF16_"},
    {"arm64-apple-macos", AARCH64_NAMES, &aarch64, DARWIN, LD_64(8), "Dh DF16_ u6__bf16" INT128 FLOATN_QUAD, "DF16_" INT128, "u6__mfp8"},
    {"x86_64-apple-macos", X86_64_NAMES, &x86_64, DARWIN, LD_X87(16, 16), X86_GCC INT128, "DF16_" INT128},
    {"x86_64-w64-mingw32", X86_64_NAMES, &win64_x86, MINGW, LD_X87(16, 16), X86_64_TYPES},
    {"i686-w64-mingw32", I386_NAMES, &win32, MINGW, LD_X87(12, 4), I386_TYPES, .flt_eval_method = 2},
    {"aarch64-w64-mingw32", AARCH64_NAMES, &win64_arm, MINGW, LD_64(8), "Dh DF16_ u6__bf16 u6__mfp8" INT128 FLOATN_QUAD, "DF16_" INT128},
    {"wasm32-unknown-emscripten", "wasm32", &wasm32, EMSCRIPTEN, LD_QUAD("e", 8), "", "g" INT128},
    {"wasm32-unknown-wasi", "wasm32", &wasm32, WASI | BARE, LD_QUAD("e", 16), "", "g" INT128},
    {"wasm64-unknown-wasi", "wasm64", &wasm64, WASI | BARE, LD_QUAD("e", 16), "", "g" INT128},
};
// clang-format on

const size_t target_row_count = COUNT_OF(target_rows);
