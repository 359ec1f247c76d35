/* Every format, and the questions that begin by choosing one. */
#include "abi/apple.h"
#include "abi/gpu.h"
#include "format/coff/coff_format.h"
#include "format/elf/elf_format.h"
#include "format/macho/macho_format.h"
#include "format/macho/stub.h"
#include "format/macho/stub_format.h"
#include "format/macho/universal.h"

static const struct format wasm_format = {"WebAssembly"};

static const struct format *const formats[FORMAT_COUNT] = {
    [FORMAT_ELF] = &elf_format,
    [FORMAT_MACHO] = &macho_format,
    [FORMAT_COFF] = &coff_format,
    [FORMAT_WASM] = &wasm_format,
};

const struct format *format_of_target(const zti_target *target)
{
    return formats[target->row->format];
}

const struct format *format_of_bytes(struct span start)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->recognise && formats[i]->recognise(start))
            return formats[i];
    return nullptr;
}

const struct format *format_of_text(struct span text)
{
    return is_stub(text) ? &stub_format : nullptr;
}

bool has_slices(struct span start)
{
    return is_universal(start);
}

bool slices_of(struct span bytes, bool is_whole, struct slices *slices, zti_error *error)
{
    return universal_slices(bytes, is_whole, slices, error);
}

void join_slices(struct buffer *out, const struct slices *slices)
{
    universal_write(out, slices);
}

bool is_foreign_image(struct span start, const zti_target *target)
{
    struct slices slices;
    if (has_slices(start) && slices_of(start, false, &slices, nullptr))
        return !apple_arch_of(target) || !slice_for(&slices, apple_arch_of(target)->name);
    const struct format *format = format_of_bytes(start);
    return format && (format != format_of_target(target) || format->is_foreign(start, target));
}

const char *unreadable_format(struct span bytes)
{
#define BITCODE                                                                                    \
    "LLVM bitcode, which holds no data yet; build it without -flto, or use the linked file"
#define BY_NAME ", which zti does not read, but can judge the output of nm by name"
#define MAGIC(text) {text, sizeof(text) - 1}
    static const struct {
        struct span magic;
        const char *what;
    } others[] = {
        {MAGIC("BC\xc0\xde"), BITCODE},
        {MAGIC("\xde\xc0\x17\x0b"), BITCODE},
        {MAGIC("\xfe\xed\xfa"), "a big-endian Mach-O file" BY_NAME},
        {MAGIC("\xca\xfe\xba"), "a Java class, or a universal file that is damaged"},
        {MAGIC("PK\3\4"),
         "a zip archive, such as a wheel or an APK; unpack it and give the folder"},
        {MAGIC("\0asm"), "a WebAssembly module" BY_NAME},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (bytes.size >= others[i].magic.size &&
            memcmp(bytes.data, others[i].magic.data, others[i].magic.size) == 0)
            return others[i].what;
    return nullptr;
}

bool target_from_host(zti_target *target, zti_error *error)
{
#if defined(__APPLE__) && defined(__aarch64__)
    return target_from_triple(target, "arm64-apple-macos", error);
#elif defined(__APPLE__)
    return target_from_triple(target, "x86_64-apple-macos", error);
#else
    return elf_host_target(target, error);
#endif
}

zti_target_facts zti_target_describe(const zti_target *target)
{
    const struct format *format = format_of_target(target);
    zti_target_facts facts = {
        .triple = target->triple,
        .object_format = format->name,
        .pointer_size = target_pointer_size(target),
        .big_endian = target->row->big_endian,
        .vptr_offset = target_vptr_offset(target),
        .long_double = target->long_double.code,
        .flt_eval_method = target->row->flt_eval_method,
    };
    if (format->describe)
        format->describe(target, &facts);
    if (!format->write)
        facts.no_object = "zti writes no object of its format; write C instead (-o rtti.c) and "
                          "compile that";
    gpu_describe(target, &facts);
    return facts;
}
