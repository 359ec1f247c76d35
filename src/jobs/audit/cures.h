/* Advice that more than one finding gives. */
#ifndef ZTI_JOBS_AUDIT_CURES_H
#define ZTI_JOBS_AUDIT_CURES_H

#define CURE_EXPORT                                                                                \
    "export the type: mark it __attribute__((visibility(\"default\"))), and let _ZTI* and _ZTS* "  \
    "through any version script"
#define CURE_EXPORT_FROM_PROGRAM                                                                   \
    "link the program with -rdynamic, and keep the type's visibility default"
#define CURE_SHARED_RUNTIME                                                                        \
    "link every module against the shared runtime, without -static-libstdc++"

#endif
