/* Why a definition that is among the files does not meet the need. */
#ifndef ZTI_JOBS_AUDIT_EXPLAIN_DEFINITION_H
#define ZTI_JOBS_AUDIT_EXPLAIN_DEFINITION_H

#include "jobs/audit/diagnosis.h"

/* A log says that it is undefined, and yet these files would resolve it. */
zti_finding explain_unused_definition(const struct unmet_need *unmet,
                                      const struct occurrence *definition);

zti_finding explain_wrong_version(const struct unmet_need *unmet,
                                  const struct occurrence *definition);
zti_finding explain_in_other_library(const struct unmet_need *unmet,
                                     const struct occurrence *definition);
zti_finding explain_out_of_sight(const struct unmet_need *unmet,
                                 const struct occurrence *definition);
zti_finding explain_not_exported(const struct diagnosis *diagnosis,
                                 const struct loaded_module *owner);
zti_finding explain_hidden_by_link(const struct unmet_need *unmet);

/* The library that an import is bound in, where the loader looks in no other; else NULL. */
static inline const char *only_library(const struct need *need)
{
    return need->at.record->version ? nullptr : need->at.record->library;
}

#endif
