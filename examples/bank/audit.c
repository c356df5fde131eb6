/* Books kept outside the actors. */
#include "audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
  int64_t accounts;
  _Atomic int64_t *differences; /* what was ordered, less the closing balance */
  _Atomic int64_t cash_due;
  _Atomic int64_t total;
} books;

bool audit_begin(int64_t accounts) {
  books.accounts = accounts;
  books.differences = calloc((size_t)accounts, sizeof *books.differences);
  return books.differences != NULL;
}

void audit_order(int64_t account, int64_t change) {
  books.differences[account] += change;
}

void audit_cash_due(int64_t change) {
  books.cash_due += change;
}

void audit_closing_balance(int64_t account, int64_t balance) {
  books.differences[account] -= balance;
  books.total += balance;
}

bool audit_end(void) {
  int64_t right = 0;
  for (int64_t i = 0; i < books.accounts; i++)
    right += books.differences[i] == 0;
  free(books.differences);
  printf("%" PRId64 " of %" PRId64 " accounts closed as ordered, with %" PRId64 " in all\n", right,
         books.accounts, books.total);
  return right == books.accounts && books.cash_due == 0;
}
