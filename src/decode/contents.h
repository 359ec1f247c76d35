/* The fields of one type_info, recorded as found. Judging them is for others. */
#ifndef ZTI_DECODE_CONTENTS_H
#define ZTI_DECODE_CONTENTS_H

#include "decode/decoder.h"

bool read_contents(struct decoder *decoder, size_t index);

/* Between STAGE_DISCOVERY and STAGE_CONTENTS, for a job that wants only a few. */
bool read_one_record(struct decoder *decoder, size_t index, zti_error *error);

#endif
