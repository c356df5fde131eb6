/* The switch for the bug that --fault plants in accounts. */
#ifndef ACCOUNT_H
#define ACCOUNT_H

#include <stdbool.h>

/* Removes the constraint on withdrawals. Set it before the runtime starts. */
extern bool overdraft_is_planted;

#endif
