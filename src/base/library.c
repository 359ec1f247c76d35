/* zti_version and zti_free: the two public calls that belong to no job. */
#include <stdlib.h>
#include <zti/zti.h>

const char *zti_version()
{
    return ZTI_VERSION;
}

void zti_free(void *memory)
{
    free(memory);
}
