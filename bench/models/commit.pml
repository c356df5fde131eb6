/* commit.rebeca, packed by hand. */
#define N 7
#define BITS 4
#include "queues.pml"

/* A vote is 2 + 2 * member + yes. */
#define BEGIN 1
#define PREPARE 1
#define ABORT 2
#define COMMIT 3

int coordinator = BEGIN;
byte member[N], willing;
unsigned votes : 3;
bit vetoed;
byte letter, each;

inline tell_all(what) {
  for (each : 0 .. N - 1) { send(member[each], what, 2) }
}

inline coordinate() {
  d_step {
    coordinator != 0; letter = HEAD(coordinator); POP(coordinator);
    if
    :: letter == BEGIN -> tell_all(PREPARE)
    :: else ->
       vetoed = vetoed || !(letter & 1);
       votes++;
       if
       :: votes == N ->
          tell_all(COMMIT - vetoed); votes = 0; vetoed = 0; send(coordinator, BEGIN, N)
       :: else
       fi
    fi;
    letter = 0; each = 0
  }
}

inline vote(i, yes) {
  d_step {
    HEAD(member[i]) == PREPARE; POP(member[i]);
    willing = willing & ~(1 << i) | yes << i;
    send(coordinator, 2 + 2 * i + yes, N)
  }
}

inline decide(i) {
  d_step {
    HEAD(member[i]) > PREPARE;
    assert(willing >> i & 1 || HEAD(member[i]) == ABORT);
    POP(member[i]);
    willing = willing & ~(1 << i)
  }
}

#define MEMBER(i) :: vote(i, 0) :: vote(i, 1) :: decide(i)

active proctype all() {
  do
  :: coordinate()
  MEMBER(0) MEMBER(1) MEMBER(2) MEMBER(3) MEMBER(4) MEMBER(5) MEMBER(6)
  od
}
