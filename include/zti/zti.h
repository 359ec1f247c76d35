/*
 * libzti: C++ run-time type information under the Itanium ABI. Usable from C11 and C++11.
 *
 * Errors     A call that can fail returns false or NULL and fills in its zti_error, which may be
 *            NULL. The library never prints or exits. What is wrong with a file that could be
 *            read is not a failure: it is a finding in a report.
 * Ownership  A pointer to non-const that a call returns is yours. Release it with the matching
 *            zti_*_free, or with zti_free for text and bytes; all of these accept NULL. A pointer
 *            to const lives as long as the object it came from. Arguments are never kept.
 * Options    Zero is the default for every field of an options struct.
 * Growth     Enums and structs only gain members at their end. Structs keep their size (see
 *            ZTI_RESERVED), except those that only the library allocates, one at a time.
 * Threads    There is no shared state, and objects do not change once made. Any number of threads
 *            may call the library, and read the same object, at once.
 * Text       Names and paths are raw bytes from the input. Escape them before you show them.
 */
#ifndef ZTI_ZTI_H
#define ZTI_ZTI_H

#include <zti/audit.h>
#include <zti/base.h>
#include <zti/diff.h>
#include <zti/emit.h>
#include <zti/file.h>
#include <zti/fix.h>
#include <zti/launch.h>
#include <zti/report.h>
#include <zti/target.h>
#include <zti/types.h>
#include <zti/verify.h>
#include <zti/vtable.h>

#endif
