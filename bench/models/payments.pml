/* payments.rebeca, packed by hand. A letter is the amount, plus 4 if it goes to the right. */
#define N 5
#define BITS 3
#include "queues.pml"

short queue[N] = {0, 5, 5, 5, 0};
byte balance[N] = 2;
byte next;

inline pay(i, wanted, to_right) {
  d_step {
    queue[i] != 0;
    balance[i] = balance[i] + (queue[i] & 3); POP(queue[i]);
    next = (wanted > balance[i] -> balance[i] : wanted);
    balance[i] = balance[i] - next;
    send(queue[(i + (to_right -> 1 : N - 1)) % N], next + 4 * to_right, 3);
    next = 0
  }
}

#define WAYS(i, to_right) :: pay(i, 1, to_right) :: pay(i, 2, to_right) :: pay(i, 3, to_right)
#define ACCOUNT(i) WAYS(i, 0) WAYS(i, 1)

active proctype all() {
  do
  ACCOUNT(0) ACCOUNT(1) ACCOUNT(2) ACCOUNT(3) ACCOUNT(4)
  od
}
