#include "fuzz.h"

#include "format/archive_index.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || data[0] != '!')
        return -1;
    struct cursor index = {archive_index((struct span){(const char *)data, size})};
    while (archive_next_symbol(&index))
        continue;
    const char *path = as_file("", data, size);
    read_and_verify(path);
    audit_and_fix(path);
    return 0;
}
