#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The first line keeps the text from being taken for any other kind of file. */
    const char *path = as_file("_Z\n", data, size);
    read_and_verify(path);
    return 0;
}
