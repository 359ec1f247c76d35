/* The symbols that an archive says it defines. They can be read even where its members cannot. */
#ifndef ZTI_FORMAT_ARCHIVE_INDEX_H
#define ZTI_FORMAT_ARCHIVE_INDEX_H

#include "base/span.h"

/* The names, each ending in a NUL, as the format spells them. Empty if there is no index. */
struct span archive_index(struct span archive);

/* The next of those, or NULL. A C++ name is bare, as the ABI spells it. */
const char *archive_next_symbol(struct cursor *index);

/* Whether the index points past the end. Nothing else tells of a cut between two members. */
bool archive_lacks_members(struct span archive);

#endif
