/* Books kept outside the actors, to check the bank against what was ordered. */
#ifndef AUDIT_H
#define AUDIT_H

#include "bank.vd.h"

/* False if memory ran out. */
bool audit_begin(int64_t accounts);

/* Any thread may call these. `change` is negative for money that leaves. */
void audit_order(int64_t account, int64_t change);
void audit_cash_due(int64_t change);
void audit_closing_balance(int64_t account, int64_t balance);

/* Prints a summary. True if every account closed with the sum of its orders, and no cash is due. */
bool audit_end(void);

#endif
