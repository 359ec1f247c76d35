/* Running a program, without a shell, and keeping what it prints. */
#ifndef ZTI_BASE_PROCESS_H
#define ZTI_BASE_PROCESS_H

#include "base/buffer.h"
#include "base/span.h"
#include "base/vec.h"

#include <signal.h>

enum process_flags {
    /*
     * As if the user had run it: their locale and standard input, a terminal if their standard
     * error is one, and a single stream if theirs are. Otherwise it runs in the C locale.
     */
    PROCESS_AS_USER = 1,
    PROCESS_ONE_STREAM = 2, /* standard output goes among the messages */
};

struct process_setup {
    unsigned flags;
    const char *input;                   /* a file for standard input, or NULL */
    const volatile sig_atomic_t *signal; /* if this becomes nonzero, the child is sent it */
};

struct outcome {
    int exit_code; /* 128 plus the signal, if one ended it; 126 or 127 if it could not start */
    int signal;
    struct buffer output, messages;
};

/* A program that ran and failed is not an error. Free `outcome` either way. */
bool process_run(const string_vec *words, struct process_setup setup, struct outcome *outcome,
                 zti_error *error);
void outcome_set_signal(struct outcome *outcome, int signal_number);
void outcome_free(struct outcome *outcome);

#endif
