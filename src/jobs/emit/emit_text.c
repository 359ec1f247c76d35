#include "jobs/emit/emit_text.h"

#include "abi/layout.h"
#include "abi/spell.h"

/* Also valid C++, since people hand it to the same driver as the rest of their program. */
static const char c_declarations[] =
    "#if defined(__has_feature)\n"
    "#if __has_feature(ptrauth_calls)\n"
    "#error \"vtable pointers are signed on this target, and C cannot sign them\"\n"
    "#endif\n"
    "#endif\n"
    "\n"
    "#ifdef __cplusplus\n"
    "#define ZTI_CONST extern const\n"
    "extern \"C\" {\n"
    "#else\n"
    "#define ZTI_CONST const\n"
    "#endif\n"
    "\n"
    "struct zti_fundamental_type_info {\n"
    "    const void *vptr;\n"
    "    const char *name;\n"
    "};\n"
    "\n"
    "struct zti_pointer_type_info {\n"
    "    const void *vptr;\n"
    "    const char *name;\n"
    "    unsigned int flags;\n"
    "    const void *pointee;\n"
    "};\n"
    "\n";

static void write_c_vtables(struct buffer *out, const zti_target *target)
{
    const bool is_relative = target->relative_vtables && target->system != FUCHSIA;
    buffer_format(
        out,
        "#define ZTI_QUOTE(text) #text\n"
        "#if defined(__clang__)\n"
        "#define ZTI_LABEL(prefix, symbol) __asm__(ZTI_QUOTE(prefix) symbol)\n"
        "#else\n"
        "/* Only the assembler may see what these are, or LTO would dispute their type. */\n"
        "#define ZTI_LABEL(prefix, symbol) __asm__(\"(\" ZTI_QUOTE(prefix) symbol \")\")\n"
        "#endif\n\n"
        "/* Defined by the C++ runtime. */\n"
        "extern const char zti_fundamental_vtable[]\n"
        "    ZTI_LABEL(__USER_LABEL_PREFIX__, \"%s\");\n"
        "extern const char zti_pointer_vtable[]\n"
        "    ZTI_LABEL(__USER_LABEL_PREFIX__, \"%s\");\n\n"
        "/* A vptr points past the vtable's offset to top and RTTI slot. */\n"
        "#if defined(__Fuchsia__)\n"
        "#define ZTI_VPTR(vtable) ((vtable) + 8)\n"
        "#else\n"
        "#define ZTI_VPTR(vtable) ((vtable) + %s)\n"
        "#endif\n\n",
        kind_vtable(ZTI_KIND_FUNDAMENTAL), kind_vtable(ZTI_KIND_POINTER),
        is_relative ? "8" : "2 * sizeof(void *)");
}

static void write_c_linkage(struct buffer *out, const zti_emit_options *options)
{
    const char *merged = options->strong ? "" : " __attribute__((selectany))";
    const char *hidden = " __attribute__((visibility(\"hidden\")))";
    buffer_format(out,
                  "#if !defined(_WIN32) && !defined(__CYGWIN__)\n"
                  "#define ZTI_LINKAGE __attribute__((%svisibility(\"%s\")))\n",
                  options->strong ? "" : "weak, ", options->hidden ? "hidden" : "default");
    if (options->hidden)
        buffer_format(out, "#elif defined(__clang__)\n#define ZTI_LINKAGE%s%s\n", merged, hidden);
    buffer_format(out, "#else\n#define ZTI_LINKAGE%s\n#endif\n\n", merged);
}

static void write_c_name_tag(struct buffer *out, const zti_emit_options *options)
{
    buffer_add_text(
        out, options->strong || options->hidden
                 ? "#define ZTI_NAME(name) name\n"
                 : "/* The top bit says that other copies may exist, so names are compared as "
                   "strings. */\n"
                   "#if defined(__APPLE__) && defined(__aarch64__) && defined(__LP64__)\n"
                   "#define ZTI_NAME(name) ((const char *)((unsigned long)name + (1UL << 63)))\n"
                   "#else\n"
                   "#define ZTI_NAME(name) name\n"
                   "#endif\n");
}

static void write_c_record(struct buffer *out, const zti_typeinfo *record)
{
    const char *name = record->name;
    const char *kind = record->kind == ZTI_KIND_POINTER ? "pointer" : "fundamental";
    buffer_add_text(out, "\n/* ");
    spell_fundamental(out, nullptr, name);
    buffer_format(out,
                  " */\n"
                  "ZTI_LINKAGE ZTI_CONST char " NAME_PREFIX "%s[] = \"%s\";\n"
                  "ZTI_LINKAGE ZTI_CONST struct zti_%s_type_info %s = {\n"
                  "    ZTI_VPTR(zti_%s_vtable), ZTI_NAME(" NAME_PREFIX "%s)",
                  name, name, kind, record->symbol, kind, name);
    if (record->kind == ZTI_KIND_POINTER)
        buffer_format(out, ", %u, &%s", record->flags, record->pointee.symbol);
    buffer_add_text(out, "};\n");
}

static void write_c_exclusions(struct buffer *out, const zti_typeinfo *records, size_t count)
{
    buffer_add_text(out,
                    "\n/* GCC has no visibility on Windows, so the linker is told directly. */\n"
                    "#if (defined(_WIN32) || defined(__CYGWIN__)) && !defined(__clang__)\n"
                    "__asm__(\".section .drectve\\n\"\n");
    for (size_t i = 0; i < count; i++)
        buffer_format(out, "        \".ascii \\\" -exclude-symbols:%s," NAME_PREFIX "%s\\\"\\n\"\n",
                      records[i].symbol, records[i].name);
    buffer_add_text(out, "        \".text\");\n#endif\n");
}

void write_c(struct buffer *out, const zti_target *target, const zti_typeinfo *records,
             size_t count, const zti_emit_options *options)
{
    buffer_add_text(
        out, "/* Run-time type information for fundamental C++ types, written by zti. */\n\n");
    buffer_add_text(out, c_declarations);
    write_c_vtables(out, target);
    write_c_linkage(out, options);
    write_c_name_tag(out, options);
    for (size_t i = 0; i < count; i++)
        write_c_record(out, &records[i]);
    if (options->hidden && count)
        write_c_exclusions(out, records, count);
    buffer_add_text(out, "\n#ifdef __cplusplus\n}\n#endif\n");
}

void write_version_script(struct buffer *out, const zti_typeinfo *records, size_t count,
                          const char *node)
{
    buffer_format(out, "%s%s{\n%s", node ? node : "", node ? " " : "", count ? "  global:\n" : "");
    for (size_t i = 0; i < count; i++)
        buffer_format(out, "    %s;\n    " NAME_PREFIX "%s;\n", records[i].symbol, records[i].name);
    buffer_add_text(out, "};\n");
}

void write_list(struct buffer *out, const zti_typeinfo *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_format(out, "%s\n" NAME_PREFIX "%s\n", records[i].symbol, records[i].name);
}
