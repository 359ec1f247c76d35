/* The four ways in which a PE/COFF file begins. */
#ifndef ZTI_FORMAT_COFF_HEADERS_H
#define ZTI_FORMAT_COFF_HEADERS_H

#include "format/coff/coff_image.h"

enum header_form {
    HEADER_NONE,
    HEADER_OBJECT,
    HEADER_BIG_OBJECT,   /* with 32-bit section numbers */
    HEADER_SHORT_IMPORT, /* one name in a DLL */
    HEADER_ANONYMOUS,    /* whatever else Microsoft's tools keep in an object */
    HEADER_LINKED,
};

struct coff_header {
    enum header_form form;
    unsigned machine;
    bool is_dll;
    struct span optional; /* the header that only a linked file has */
    struct span rest;     /* from the table of sections on */
    uint32_t section_count;
    uint32_t symbol_offset, symbol_count;
};

enum header_form coff_form_of(struct span start);

/* `bytes` may be only the start of a file. */
bool coff_read_header(struct span bytes, struct coff_header *header, zti_error *error);

/* Takes the load address and the directories from a linked file's optional header. */
bool coff_read_optional_header(struct coff_image *image, struct span optional, zti_error *error);

#endif
