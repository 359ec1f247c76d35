#include "fuzz.h"

/* The start keeps the text from being taken for any other kind of file. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const bool is_json = size && data[0] == '"';
    const char *path =
        as_file(is_json ? "{\"tapi_tbd_version\": 5, " : "--- !tapi-tbd", data, size);
    const char *archs[ZTI_MOST_ARCHS];
    zti_file_archs(path, archs);
    read_and_verify(path);
    audit_and_fix(path);
    return 0;
}
