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

static void write_c_prologue(struct buffer *out, const zti_target *target,
                             const zti_emit_options *options)
{
    buffer_format(out,
                  "/* Run-time type information for fundamental C++ types, written by zti. */\n\n"
                  "%s"
                  "/* Defined by the C++ runtime. */\n"
                  "extern const char %s[];\n"
                  "extern const char %s[];\n\n"
                  "/* A vptr points past the vtable's offset to top and RTTI slot. */\n"
                  "#if defined(__Fuchsia__)\n"
                  "#define ZTI_VPTR(vtable) ((vtable) + 8)\n"
                  "#else\n"
                  "#define ZTI_VPTR(vtable) ((vtable) + %s)\n"
                  "#endif\n\n"
                  "#if defined(_WIN32) || defined(__CYGWIN__)\n"
                  "#define ZTI_LINKAGE%s\n"
                  "#else\n"
                  "#define ZTI_LINKAGE __attribute__((%svisibility(\"%s\")))\n"
                  "#endif\n",
                  c_declarations, kind_vtable(ZTI_KIND_FUNDAMENTAL), kind_vtable(ZTI_KIND_POINTER),
                  target->relative_vtables && target->system != FUCHSIA ? "8"
                                                                        : "2 * sizeof(void *)",
                  options->strong ? "" : " __attribute__((selectany))",
                  options->strong ? "" : "weak, ", options->hidden ? "hidden" : "default");
}

static void write_c_record(struct buffer *out, const zti_typeinfo *record)
{
    const char *name = record->name;
    const bool is_pointer = record->kind == ZTI_KIND_POINTER;
    buffer_add_text(out, "\n/* ");
    spell_fundamental(out, NULL, name);
    buffer_format(out,
                  " */\n"
                  "ZTI_LINKAGE ZTI_CONST char " NAME_PREFIX "%s[] = \"%s\";\n"
                  "ZTI_LINKAGE ZTI_CONST struct zti_%s_type_info %s = {\n"
                  "    ZTI_VPTR(%s), " NAME_PREFIX "%s",
                  name, name, is_pointer ? "pointer" : "fundamental", record->symbol,
                  record->vptr.symbol, name);
    if (is_pointer)
        buffer_format(out, ", %u, &%s", record->flags, record->pointee.symbol);
    buffer_add_text(out, "};\n");
}

void write_c(struct buffer *out, const zti_target *target, const zti_typeinfo *records,
             size_t count, const zti_emit_options *options)
{
    write_c_prologue(out, target, options);
    for (size_t i = 0; i < count; i++)
        write_c_record(out, &records[i]);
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
