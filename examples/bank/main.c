/* Runs the bank with some random customers, and audits it. */
#include <stdio.h>

#include "account.h"
#include "audit.h"
#include "example.h"

enum { LARGEST_OPENING = 100, MOST_ROUNDS = 12 };

#define PATIENCE VD_SECONDS(60)

static bool open_accounts(vd_ctx *cx, Bank_ref bank, struct options *options) {
  for (int i = 0; i < options->size; i++) {
    char holder[32];
    snprintf(holder, sizeof holder, "account%d", i);
    const int64_t opening = random_between(&options->seed, 0, LARGEST_OPENING);
    Bank_openAccount_result opened;
    if (!succeeded(Bank_wait_openAccount(cx, bank, holder, opening, PATIENCE, &opened),
                   "reach the bank") ||
        !succeeded((int)opened.id, "open an account"))
      return false;
    audit_order(opened.id, opening);
  }
  return true;
}

static void start_customers(vd_ctx *cx, Bank_ref bank, struct options *options) {
  for (int i = 0; i < options->size; i++) {
    char name[32];
    snprintf(name, sizeof name, "customer%d", i);
    const int64_t seed = random_between(&options->seed, 0, INT32_MAX);
    Customer_ref customer;
    if (!succeeded(Customer_spawn(cx, name, bank, i, options->size, seed, &customer),
                   "create a customer"))
      return;

    /* Nobody has paid into the first account yet, so this withdrawal always has to wait. */
    if (i == 0)
      succeeded(Customer_wait_splurge(cx, customer, LARGEST_OPENING + 1, PATIENCE), "splurge");
    succeeded(Customer_send_shop(cx, customer, random_between(&options->seed, 1, MOST_ROUNDS)),
              "start shopping");
  }
}

int main(int argc, char **argv) {
  static const char *const faults[] = {"none", "overdraft", "double-credit", "lost-transfer", NULL};
  struct options options = parse_options(argc, argv, faults);
  planted_fault = (enum fault)options.fault;

  vd_ctx *cx;
  if (!succeeded(audit_begin(options.size) ? 0 : VD_ENOMEM, "open the books") ||
      !succeeded(vd_start(NULL, &cx), "start the runtime"))
    return VD_EXIT_BAD_INPUT;
  Bank_ref bank;
  if (succeeded(Bank_spawn(cx, "bank", &bank), "create the bank") &&
      open_accounts(cx, bank, &options))
    start_customers(cx, bank, &options);
  const int verdict = vd_finish(cx);
  return exit_status(verdict, audit_end());
}
