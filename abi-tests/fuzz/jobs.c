#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *write_file(int *fd, char path[32], const char *prefix, const void *data,
                              size_t size)
{
    if (!*fd)
        *fd = memfd_create("input", 0);
    const size_t length = strlen(prefix);
    if (ftruncate(*fd, 0) != 0 || pwrite(*fd, prefix, length, 0) < 0 ||
        pwrite(*fd, data, size, (off_t)length) < 0)
        abort();
    snprintf(path, 32, "/proc/self/fd/%d", *fd);
    return path;
}

const char *as_file(const char *prefix, const uint8_t *data, size_t size)
{
    static int fd;
    static char path[32];
    return write_file(&fd, path, prefix, data, size);
}

/* A runtime as a list, which suits any machine. */
static const char *runtime()
{
    static int fd;
    static char path[32];
    return fd ? path
              : write_file(&fd, path,
                           "_ZTIi@@V1\n_ZTIPi@V1\n_ZTI3Top\n_ZTIN10__cxxabiv116__shim_type_infoE\n",
                           "", 0);
}

static void visit(const zti_module *module)
{
    const zti_typeinfo **sorted = calloc(module->typeinfo_count + 1, sizeof(zti_typeinfo *));
    for (size_t i = 0; i < module->typeinfo_count; i++) {
        sorted[i] = &module->typeinfos[i];
        zti_free(zti_demangle(sorted[i]->symbol, 0, nullptr));
    }
    zti_sort(sorted, module->typeinfo_count, false, nullptr);
    for (size_t i = 1; i < module->typeinfo_count; i++)
        if (strcmp(sorted[i - 1]->symbol, sorted[i]->symbol) > 0)
            abort();
    free(sorted);
}

/* The entries lie within the group, and every offset belongs to a table. */
static void visit_vtable(const zti_vtable *vtable)
{
    size_t length = strlen(vtable->head.symbol);
    for (size_t i = 0; i < vtable->entry_count; i++) {
        const zti_entry *entry = zti_vtable_entry(vtable, i);
        const zti_entry *next = zti_vtable_entry(vtable, i + 1);
        length += entry->symbol ? strlen(entry->symbol) : 0;
        if (!length || entry->offset >= vtable->head.size ||
            (entry->role == ZTI_ROLE_OFFSET && !next))
            abort();
    }
}

static void read_vtables(const char *path)
{
    zti_file *file = zti_file_read(path, ZTI_READ_VTABLES, nullptr);
    const zti_module *module = nullptr;
    for (size_t i = 0; file && (module = zti_file_module(file, i)); i++)
        for (size_t j = 0; module->triple && zti_module_vtable(module, j); j++)
            visit_vtable(zti_module_vtable(module, j));
    zti_changes_free(file ? zti_diff(file, file, nullptr) : nullptr);
    zti_file_free(file);
}

static void read_and_compare(const char *path)
{
    zti_file *file = zti_file_read(path, 0, nullptr);
    zti_file *shallow = file ? zti_file_read(path, ZTI_READ_SHALLOW, nullptr) : nullptr;
    if (!file)
        return;
    for (size_t i = 0; zti_file_module(file, i); i++)
        visit(zti_file_module(file, i));
    zti_changes *none = zti_diff(file, file, nullptr);
    if (!shallow || !none || none->count || zti_diff(file, shallow, nullptr))
        abort();
    zti_changes_free(none);
    zti_file_free(shallow);
    zti_file_free(file);
}

void read_and_verify(const char *path)
{
    read_and_compare(path);
    read_vtables(path);
    zti_report_free(zti_verify(path, &(zti_verify_options){.selection.types = "i,Dd"}, nullptr));
}

void audit_and_fix(const char *path)
{
    const char *const runtimes[] = {runtime()};
    const zti_link link = {
        .inputs = {&path, 1}, .runtimes = {runtimes, 1}, .sysroot = "/proc/self/fdinfo"};
    zti_report_free(zti_audit(&link, nullptr, nullptr));
    zti_gap *gap = zti_find_gap(&(zti_fix_options){.link = link}, nullptr);
    size_t size = 0;
    if (gap)
        zti_free(zti_emit(gap->target, &(zti_emit_options){.selection.types = gap->types}, &size,
                          nullptr));
    zti_gap_free(gap);
}
