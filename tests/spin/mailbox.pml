/* The hand-over of an actor in runtime/actor/mailbox.h and actor_raise: two senders push, a third
 * thread raises a signal, and whoever wakes the actor runs it until it goes idle. At most one may
 * own it at a time, and in the end every message and signal must have been taken.
 *
 * Before one of the messages the actor pauses, and parks with its mail untouched, until a fourth
 * thread ends the pause and signals that. Each FAULT_ macro plants a mistake that must be found. */
#define IDLE 0
#define STUB 1
#define MESSAGES 4 /* numbered from 2 */
#define PAUSED_MESSAGE 3

byte tail = IDLE, first, last;
byte next[2 + MESSAGES];
bool signal, parked; /* in the status word */
bool is_listed, was_relieved;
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

inline try_park() {
  atomic {
    if
#ifdef FAULT_PARKS_WITH_A_SIGNAL
    :: true -> parked = true; owners--; is_owner = false
#else
    :: !signal -> parked = true; owners--; is_owner = false
#endif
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
    :: atomic { signal -> signal = false }
    :: else ->
      if
      :: atomic { first == PAUSED_MESSAGE && !was_relieved -> is_listed = true }; try_park()
      :: first != 0 && (first != PAUSED_MESSAGE || was_relieved) ->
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
      assert(owners + parked == 1)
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

proctype raiser(bool ends_pause) {
  bool is_owner;
  if
  :: atomic { ends_pause && is_listed -> was_relieved = true }
  :: !ends_pause
  fi;
  atomic {
    signal = true;
    is_owner = parked;
#ifndef FAULT_STAYS_PARKED
    parked = false;
#endif
    owners = owners + is_owner;
    assert(owners <= 1)
  }
  if
  :: !is_owner -> try_wake()
  :: else
  fi;
  run_actor()
}

init {
  atomic { run sender(2); run sender(4); run raiser(false); run raiser(true) };
  _nr_pr == 1;
  assert(tail == IDLE && !signal && !parked && taken[3] && taken[5])
}
