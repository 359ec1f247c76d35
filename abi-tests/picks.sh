# Seeded choices, which are the same in every version of bash.
# shellcheck shell=bash

seed_picks() { pick_state=$(($1 * 2654435761 % 2147483648)); }

# pick NAME CHOICE...: sets the variable. A choice that is written twice is twice as likely.
pick() {
    pick_state=$(((pick_state * 1103515245 + 12345) % 2147483648))
    local at=$((2 + (pick_state >> 12) % ($# - 1)))
    printf -v "$1" %s "${!at}"
}
