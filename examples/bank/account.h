/* The switch for the bugs that --fault plants in accounts. */
#ifndef ACCOUNT_H
#define ACCOUNT_H

enum fault {
  FAULT_NONE,
  FAULT_OVERDRAFT,     /* a withdrawal does not wait for the money */
  FAULT_DOUBLE_CREDIT, /* a transfer is credited twice */
  FAULT_LOST_TRANSFER, /* a transfer is never credited */
};

/* Set it before the runtime starts. */
extern enum fault planted_fault;

#endif
