#include "decode/vtables.h"

bool read_vtables(struct decoder *decoder)
{
    return module_list_vtables(decoder->module, decoder->error);
}
