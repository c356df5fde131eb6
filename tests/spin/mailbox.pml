/* The hand-over of an actor in runtime/actor/mailbox.h and actor_raise: two senders push, a third
 * thread raises a signal, and whoever wakes the actor runs it until it goes idle. At most one may
 * own it at a time, and in the end every message and the signal must have been taken. */
#define IDLE 0
#define STUB 1
#define MESSAGES 4 /* numbered from 2 */

byte tail = IDLE, first, last;
byte next[2 + MESSAGES];
bool signal, signal_taken;
byte owners;
bool taken[2 + MESSAGES];

inline try_wake() {
  atomic {
    is_owner = tail == IDLE;
    if
    :: is_owner -> tail = STUB; owners++; assert(owners == 1)
    :: else
    fi
  }
}

inline run_actor() {
  do
  :: !is_owner -> break
  :: else ->
    if
    :: first == 0 && tail != STUB ->
      next[STUB] != 0; /* stalled until the sender has linked */
      first = next[STUB];
      next[STUB] = 0;
      atomic { last = tail; tail = STUB }
    :: else
    fi;
    if
    :: atomic { signal -> signal = false; signal_taken = true }
    :: else ->
      if
      :: first != 0 ->
        first == last || next[first] != 0;
        atomic {
          /* A sender's second message has the odd number. */
          assert(!taken[first] && (first % 2 == 0 || taken[first - 1]));
          taken[first] = true;
          first = next[first]
        }
      :: else ->
        atomic {
          if
          :: tail == STUB -> tail = IDLE; owners--; is_owner = false
          :: else
          fi
        }
#ifndef FAULT_NO_LAST_LOOK_AT_SIGNALS
        ; if
        :: !is_owner && signal -> try_wake()
        :: else
        fi
#endif
      fi
    fi
  od
}

inline push(message) {
  try_wake();
  if
  :: is_owner -> first = message; last = message
  :: else ->
    atomic {
      previous = tail;
      tail = message;
      is_owner = previous == IDLE;
      owners = owners + is_owner;
      assert(owners == 1)
    }
    next[(is_owner -> STUB : previous)] = message;
    previous = 0
  fi;
  run_actor()
}

proctype sender(byte message) {
  bool is_owner;
  byte previous;
  push(message);
  message++;
  push(message)
}

proctype raiser() {
  bool is_owner;
  signal = true;
  try_wake();
  run_actor()
}

init {
  atomic { run sender(2); run sender(4); run raiser() };
  _nr_pr == 1;
  assert(tail == IDLE && signal_taken && taken[3] && taken[5])
}
