/* philosophers.rebeca, packed by hand. */
#define N 5
#define BITS 3
#include "queues.pml"

/* A philosopher's letters, and then a fork's. Those that come in pairs are from left and right. */
#define INITIAL 1
#define ARRIVE 2
#define PERMIT 3
#define EAT 5
#define LEAVE 6
#define REQUEST 2
#define RETRY 4
#define RELEASE 5

short phil[N] = INITIAL, fork[N] = INITIAL;
byte eating, hasLeft, hasRight;
byte busy, askedByLeft;
byte letter;

#define TO_LEFT(i, letter) send(fork[(i == 0 -> 0 : i - 1)], letter + (i != 0), 3)
#define TO_RIGHT(i, letter) send(fork[(i == 0 -> N - 1 : i)], letter + (i == 0), 3)

inline philosopher(i) {
  d_step {
    phil[i] != 0; letter = HEAD(phil[i]); POP(phil[i]);
    if
    :: letter == INITIAL -> send(phil[i], ARRIVE, 3)
    :: letter == ARRIVE -> TO_LEFT(i, REQUEST)
    :: letter == PERMIT -> hasLeft = hasLeft | 1 << i; TO_RIGHT(i, REQUEST)
    :: letter == PERMIT + 1 -> hasRight = hasRight | 1 << i; send(phil[i], EAT, 3)
    :: letter == EAT -> eating = eating | 1 << i; send(phil[i], LEAVE, 3)
    :: letter == LEAVE ->
       eating = eating & ~(1 << i); hasLeft = hasLeft & ~(1 << i); hasRight = hasRight & ~(1 << i);
       TO_LEFT(i, RELEASE); TO_RIGHT(i, RELEASE); send(phil[i], ARRIVE, 3)
    fi;
    letter = 0
  }
}

inline holder(i) {
  d_step {
    fork[i] != 0; letter = HEAD(fork[i]); POP(fork[i]);
    if
    :: letter == INITIAL || letter >= RELEASE -> busy = busy & ~(1 << i)
    :: else ->
       if
       :: busy >> i & 1 ->
          if
          :: letter != RETRY -> askedByLeft = askedByLeft & ~(1 << i) | (letter == REQUEST) << i
          :: else
          fi;
          send(fork[i], RETRY, 3)
       :: else ->
          busy = busy | 1 << i;
          if
          :: letter == REQUEST || letter == RETRY && askedByLeft >> i & 1 ->
             send(phil[i], PERMIT + (i != 0), 3)
          :: else -> send(phil[(i + 1) % N], PERMIT + (i == N - 1), 3)
          fi
       fi
    fi;
    letter = 0
  }
}

active proctype all() {
  do
  :: philosopher(0) :: philosopher(1) :: philosopher(2) :: philosopher(3) :: philosopher(4)
  :: holder(0) :: holder(1) :: holder(2) :: holder(3) :: holder(4)
  od
}
