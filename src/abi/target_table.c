/*
 * Every target. The values are what GCC 12 to 16 and Clang 14 to 22 produce, and
 * the tests hold each row against those compilers.
 */
#include "abi/target.h"

#define ILP32(alignment) {4, 4, 4, 8, 4, alignment}
#define LP64(alignment) {8, 4, 8, 8, 4, alignment}
#define LLP64 {8, 4, 4, 8, 4, 16}
#define AVR_MODEL {2, 2, 4, 4, 4, 1}
#define MSP430_MODEL {2, 2, 4, 8, 2, 2}

#define ELF FORMAT_ELF
#define MACHO FORMAT_MACHO
#define COFF FORMAT_COFF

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
#define APPLE_ARM64_TYPES "Dh DF16_ u6__bf16" INT128 FLOATN_QUAD, "DF16_" INT128, "u6__mfp8"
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
#define EABI5 .variant = 0x5000000
#define NOT_GLIBC (MUSL | FREEBSD | OTHER_BSD)

/*
 * A triple takes the first row that has its processor, ABI ending and system. So a system
 * needs a row only where it differs, above the general one, or to be listed by name.
 */
// clang-format off
const struct target_row target_rows[] = {
    {"x86_64-linux-android", X86_64_NAMES, X86_64, LP64(16), ELF, ANDROID, LD_QUAD("g", 16), X86_64_TYPES},
    {"x86_64-unknown-freebsd", X86_64_NAMES, X86_64, LP64(16), ELF, FREEBSD, LD_X87(16, 16), X86_64_TYPES},
    {"x86_64-unknown-fuchsia", X86_64_NAMES, X86_64, LP64(16), ELF, FUCHSIA, LD_X87(16, 16), X86_64_TYPES},
    {"x86_64-linux-gnu", X86_64_NAMES, X86_64, LP64(16), ELF, ANY_ELF, LD_X87(16, 16), X86_64_TYPES},
    {"x86_64-linux-gnux32", X86_64_NAMES " x32", X86_64, ILP32(16), ELF, ANY_ELF, LD_X87(16, 16), X86_64_TYPES, .abi = "x32"},
    {"i686-linux-android", I386_NAMES, I386, ILP32(4), ELF, ANDROID, LD_64(4), I386_TYPES},
    {"i686-linux-gnu", I386_NAMES, I386, ILP32(4), ELF, ANY_ELF, LD_X87(12, 4), I386_TYPES, .flt_eval_method = 2},
    {"aarch64-unknown-fuchsia", AARCH64_NAMES, AARCH64, LP64(16), ELF, FUCHSIA, LD_QUAD("e", 16), AARCH64_TYPES},
    {"aarch64-linux-gnu", AARCH64_NAMES, AARCH64, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), AARCH64_TYPES},
    {"aarch64_be-linux-gnu", "aarch64_be", AARCH64, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), AARCH64_TYPES, BIG},
    {"armeb-none-eabi", ARMEB_NAMES, ARM, ILP32(8), ELF, ANY_ELF, LD_64(8), ARM_TYPES, EABI5, BIG},
    {"armeb-none-eabihf", ARMEB_NAMES, ARM, ILP32(8), ELF, ANY_ELF, LD_64(8), ARM_HF_TYPES, EABI5, BIG, .abi = "hf"},
    {"thumbv7m-none-eabi", "thumbv7m", ARM, ILP32(8), ELF, BARE, LD_64(8), ARM_TYPES, EABI5},
    {"arm-none-eabi", ARM_NAMES, ARM, ILP32(8), ELF, BARE, LD_64(8), ARM_TYPES, EABI5},
    {"arm-none-eabihf", ARM_NAMES, ARM, ILP32(8), ELF, BARE, LD_64(8), ARM_HF_TYPES, EABI5, .abi = "hf"},
    {"arm-linux-gnueabi", ARM_NAMES, ARM, ILP32(8), ELF, ANY_ELF, LD_64(8), ARM_TYPES, EABI5},
    {"arm-linux-gnueabihf", ARM_NAMES, ARM, ILP32(8), ELF, ANY_ELF, LD_64(8), ARM_HF_TYPES, EABI5, .abi = "hf"},
    {"riscv64-unknown-elf", "riscv64", RISCV, LP64(16), ELF, BARE, LD_QUAD("e", 16), RISCV64_TYPES, .variant = 1},
    {"riscv64-unknown-fuchsia", RISCV64_NAMES, RISCV, LP64(16), ELF, FUCHSIA, LD_QUAD("e", 16), RISCV64_TYPES, .variant = 5},
    {"riscv64-linux-gnu", RISCV64_NAMES, RISCV, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), RISCV64_TYPES, .variant = 5},
    {"riscv32-unknown-elf", "riscv32", RISCV, ILP32(16), ELF, BARE, LD_QUAD("e", 16), RISCV32_TYPES, .variant = 1},
    {"riscv32-linux-gnu", "riscv32", RISCV, ILP32(16), ELF, ANY_ELF, LD_QUAD("e", 16), RISCV32_TYPES, .variant = 5},
    {"powerpc-linux-musl", PPC32_NAMES, POWERPC, ILP32(16), ELF, NOT_GLIBC, LD_64(8), PPC32_TYPES, BIG},
    {"powerpc-linux-gnu", PPC32_NAMES, POWERPC, ILP32(16), ELF, ANY_ELF, LD_IBM, PPC32_TYPES, BIG, .variant = 0x8000},
    {"powerpc64-linux-musl", PPC64_NAMES, POWERPC, LP64(16), ELF, NOT_GLIBC, LD_64(8), PPC64_TYPES, BIG, .variant = 2},
    {"powerpc64-linux-gnu", PPC64_NAMES, POWERPC, LP64(16), ELF, ANY_ELF, LD_IBM, PPC64_TYPES, BIG},
    {"powerpc64le-linux-musl", PPC64LE_NAMES, POWERPC, LP64(16), ELF, NOT_GLIBC, LD_64(8), PPC64LE_TYPES, .variant = 2},
    {"powerpc64le-linux-gnu", PPC64LE_NAMES, POWERPC, LP64(16), ELF, ANY_ELF, LD_IBM, PPC64LE_TYPES, .variant = 2},
    {"s390x-linux-gnu", "s390x systemz", S390X, LP64(8), ELF, ANY_ELF, LD_QUAD("g", 8), "DF16_" DECIMALS INT128 FLOATN_QUAD, "DF16_" INT128, BIG},
    {"mips-linux-gnu", "mips mipseb", MIPS32, ILP32(8), ELF, ANY_ELF, LD_64(8), PLAIN32_TYPES, BIG, .variant = 0x70001007},
    {"mipsel-linux-gnu", "mipsel", MIPS32, ILP32(8), ELF, ANY_ELF, LD_64(8), PLAIN32_TYPES, .variant = 0x70001007},
    {"mipsisa32r6-linux-gnu", "mipsisa32r6 mipsr6", MIPS32, ILP32(8), ELF, ANY_ELF, LD_64(8), PLAIN32_TYPES, BIG, .variant = 0x90001407},
    {"mipsisa32r6el-linux-gnu", "mipsisa32r6el mipsr6el", MIPS32, ILP32(8), ELF, ANY_ELF, LD_64(8), PLAIN32_TYPES, .variant = 0x90001407},
    {"mips64-unknown-freebsd", "mips64", MIPS64, LP64(16), ELF, FREEBSD, LD_64(8), INT128 FLOATN, INT128, BIG, .variant = 0x20000007},
    {"mips64el-unknown-freebsd", "mips64el", MIPS64, LP64(16), ELF, FREEBSD, LD_64(8), INT128 FLOATN, INT128, .variant = 0x20000007},
    {"mips64-linux-gnuabi64", "mips64 mips64eb", MIPS64, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .variant = 0x80000007},
    {"mips64el-linux-gnuabi64", "mips64el", MIPS64, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, .variant = 0x80000007},
    {"mipsisa64r6-linux-gnuabi64", MIPS64R6_NAMES, MIPS64, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .variant = 0xa0000407},
    {"mipsisa64r6el-linux-gnuabi64", MIPS64R6EL_NAMES, MIPS64, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, .variant = 0xa0000407},
    {"mips64-linux-gnuabin32", "mips64 mipsn32", MIPS64, ILP32(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .abi = "n32", .variant = 0x80000027},
    {"mips64el-linux-gnuabin32", "mips64el mipsn32el", MIPS64, ILP32(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, .abi = "n32", .variant = 0x80000027},
    {"mipsisa64r6-linux-gnuabin32", MIPS64R6_NAMES, MIPS64, ILP32(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .abi = "n32", .variant = 0xa0000427},
    {"mipsisa64r6el-linux-gnuabin32", MIPS64R6EL_NAMES, MIPS64, ILP32(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, .abi = "n32", .variant = 0xa0000427},
    {"sparc64-linux-gnu", "sparc64 sparcv9", SPARC, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), QUAD64_TYPES, BIG, .variant = 2},
    {"sparc-linux-gnu", "sparc", SPARC, ILP32(8), ELF, ANY_ELF, LD_QUAD("e", 8), FLOATN_QUAD, "", BIG, .gcc_long_double = "g"},
    {"alpha-linux-gnu", "alpha alphaev*", ALPHA, LP64(16), ELF, ANY_ELF, LD_QUAD("g", 16), QUAD64_TYPES},
    {"arc-linux-gnu", "arc", ARC, ILP32(4), ELF, ANY_ELF, LD_64(4), PLAIN32_TYPES, .variant = 0x406},
    {"hppa-linux-gnu", "hppa hppa1.1 hppa2.0 parisc", HPPA, ILP32(8), ELF, ANY_ELF, LD_64(8), PLAIN32_TYPES, BIG, .variant = 0x210},
    {"m68k-linux-gnu", "m68k", M68K, ILP32(2), ELF, ANY_ELF, {"e", M68881, 12, 2}, PLAIN32_TYPES, BIG, .flt_eval_method = 2},
    {"sh4-linux-gnu", "sh4 sh4a sh", SUPERH, ILP32(4), ELF, ANY_ELF, LD_64(4), PLAIN32_TYPES, .variant = 1},
    {"loongarch64-linux-gnu", "loongarch64 loong64", LOONGARCH, LP64(16), ELF, ANY_ELF, LD_QUAD("e", 16), "DF16_" INT128 FLOATN_QUAD, "DF16_" INT128, "DF16b", .variant = 0x43},
    {"hexagon-unknown-elf", "hexagon", HEXAGON, ILP32(8), ELF, ANY_ELF, LD_64(8), "", "DF16_", .variant = 0x68},
    {"xtensa-unknown-elf", "xtensa", XTENSA, ILP32(8), ELF, ANY_ELF, LD_64(8), PLAIN32_TYPES},
    {"avr-unknown-elf", "avr", AVR, AVR_MODEL, ELF, BARE, {"e", SINGLE, 4, 1}, "DF32_", "", .variant = 0x82},
    {"msp430-unknown-elf", "msp430", MSP430, MSP430_MODEL, ELF, BARE, LD_64(2), PLAIN32_TYPES},
    {"amdgcn-unknown-unknown", "amdgcn", AMDGCN, LP64(16), ELF, BARE, LD_64(8), AMDGCN_TYPES},
    {"amdgcn-amd-amdhsa", "amdgcn", AMDGCN, LP64(16), ELF, AMDHSA, LD_64(8), AMDGCN_TYPES},
    {"r600-unknown-unknown", "r600", R600, ILP32(8), ELF, BARE, LD_64(8), "", "DF16_"},
    {"arm64-apple-macos", AARCH64_NAMES, AARCH64, LP64(16), MACHO, DARWIN, LD_64(8), APPLE_ARM64_TYPES},
    {"arm64e-apple-macos", "arm64e", AARCH64, LP64(16), MACHO, DARWIN, LD_64(8), APPLE_ARM64_TYPES},
    {"arm64_32-apple-watchos", "arm64_32 aarch64_32", AARCH64, ILP32(16), MACHO, DARWIN, LD_64(8), APPLE_ARM64_TYPES},
    {"x86_64-apple-macos", X86_64_NAMES, X86_64, LP64(16), MACHO, DARWIN, LD_X87(16, 16), X86_GCC INT128, "DF16_" INT128},
    {"x86_64-w64-mingw32", X86_64_NAMES, X86_64, LLP64, COFF, MINGW, LD_X87(16, 16), X86_64_TYPES},
    {"i686-w64-mingw32", I386_NAMES, I386, ILP32(16), COFF, MINGW, LD_X87(12, 4), I386_TYPES, .flt_eval_method = 2},
    {"aarch64-w64-mingw32", AARCH64_NAMES, AARCH64, LLP64, COFF, MINGW, LD_64(8), "Dh DF16_ u6__bf16 u6__mfp8" INT128 FLOATN_QUAD, "DF16_" INT128},
    {"wasm32-unknown-emscripten", "wasm32", WASM, ILP32(16), FORMAT_WASM, EMSCRIPTEN, LD_QUAD("e", 8), "", "g" INT128},
    {"wasm32-unknown-wasi", "wasm32", WASM, ILP32(16), FORMAT_WASM, WASI | BARE, LD_QUAD("e", 16), "", "g" INT128},
    {"wasm64-unknown-wasi", "wasm64", WASM, LP64(16), FORMAT_WASM, WASI | BARE, LD_QUAD("e", 16), "", "g" INT128},
};
// clang-format on

const size_t target_row_count = COUNT_OF(target_rows);
