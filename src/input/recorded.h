/* What a file tells of its RTTI. A list, or one form of JSON, tells only some of it. */
#ifndef ZTI_INPUT_RECORDED_H
#define ZTI_INPUT_RECORDED_H

enum recorded {
    RECORDS_TYPEINFOS = 1 << 0,
    RECORDS_VTABLES = 1 << 1,
    RECORDS_CONTENTS = 1 << 2,
    RECORDS_VERSIONS = 1 << 3,
    RECORDS_DEFAULTS = 1 << 4,   /* it tells name@@VERSION from name@VERSION */
    RECORDS_UNEXPORTED = 1 << 5, /* so that a record that it lacks was not there */
    RECORDS_ODDITIES = 1 << 6,   /* stand-ins, and pointers that are not as the ABI says */
};

#endif
