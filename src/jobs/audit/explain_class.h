/* Why a class's type_info or vtable is defined nowhere, as far as its other symbols tell. */
#ifndef ZTI_JOBS_AUDIT_EXPLAIN_CLASS_H
#define ZTI_JOBS_AUDIT_EXPLAIN_CLASS_H

#include "jobs/audit/diagnosis.h"

/* The module that has the class's vtable without its type_info, or NULL. */
const struct loaded_module *built_without_rtti(const struct unmet_need *unmet);
zti_finding explain_no_rtti(const struct unmet_need *unmet, const struct loaded_module *owner);

/* Blames the key function if the evidence does, and else says what cannot be told. */
zti_finding explain_class(const struct unmet_need *unmet);

#endif
