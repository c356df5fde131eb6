/* The protocol of runtime/sched/park.c, with a host that submits tasks,
 * waits for rest and stops the workers.
 *
 * A task that the host submits wakes a second on its own worker. It may leave that to an alarm, or
 * keep its worker until the second has run, as a long turn does. Timed sleeps may end early a few
 * times, and otherwise end when nothing else can move; each such stall must get a task moving. So a
 * lost wake-up or a missing watcher is a deadlock, and a watcher that never helps fails an assertion.
 *
 * The runtime may do I/O, and the host's last task then comes as input instead. That wakes only
 * the listener, which hears of all else by its bell. The machine may then have just one core to
 * give, which makes a second worker spare.
 *
 * Memory is sequentially consistent here. Each FAULT_ macro plants a mistake that must be found. */
#define WORKERS 3
#define TASKS 2
#define HOST WORKERS

bool locked;
byte shared, busy = WORKERS, searching;
bool has_watcher, has_timekeeper, is_stopping;
byte parents[WORKERS], children[WORKERS]; /* the tasks that each worker has queued */
byte alarms, long_turns, finished;
byte early_wakings, stalls;

/* The two condition variables. */
bool asleep[WORKERS + 1];
byte sleeping; /* as the lock shows it: one that is signalled counts until it has the lock again */

bool does_io, has_one_core, has_listener;
bool input, bell; /* whether each descriptor is readable */

#define has_work(w) (parents[w] + children[w] > 0)
#define is_next_spare (has_one_core && busy + searching > 0)
#define must_keep_time (busy == 0 && alarms > 0 && !has_timekeeper)
#define is_at_rest (busy == 0 && searching == 0 && shared == 0)

inline lock() { atomic { !locked -> locked = true } }
inline unlock() { locked = false }

/* Wakes any one sleeper. */
inline signal() {
  atomic {
    if
    :: asleep[0] -> asleep[0] = false
    :: asleep[1] -> asleep[1] = false
    :: asleep[2] -> asleep[2] = false
    :: else
    fi
  }
}

inline unlock_and_wake(needs_waking) {
  atomic {
    must_signal = needs_waking;
#ifndef FAULT_NO_BELL
    must_ring = must_signal && sleeping == 0 && has_listener;
#endif
    unlock()
  }
  atomic {
    if
    :: must_ring -> bell = true
    :: !must_ring && must_signal -> signal()
    :: else
    fi;
    must_ring = false;
    must_signal = false
  }
}

inline fall_asleep() { atomic { sleeping++; asleep[me] = true; unlock() } }
inline wake_up() { atomic { lock(); sleeping--; may_look = true } }

inline sleep_for_a_time(is_woken) {
  atomic {
    if
    :: is_woken
    :: early_wakings < 1 -> early_wakings++
    :: timeout -> stalls++; has_waited = true; assert(stalls <= 3 * TASKS)
    fi;
    asleep[me] = false
  }
}

/* A look may come back empty-handed, since thieves are patient, unless the work has waited. */
inline search() {
  atomic {
    if
    :: input && (!is_spare || has_waited) -> input = false; parents[me]++
    :: else
    fi;
    if
    :: alarms > 0 -> alarms--; children[me]++
#ifndef FAULT_NO_STEALING
    :: me != 0 && children[0] > 0 -> children[0]--; children[me]++
    :: me != 1 && children[1] > 0 -> children[1]--; children[me]++
    :: me != 2 && children[2] > 0 -> children[2]--; children[me]++
#endif
    :: me != 0 && parents[0] > 0 -> parents[0]--; parents[me]++
    :: me != 1 && parents[1] > 0 -> parents[1]--; parents[me]++
    :: me != 2 && parents[2] > 0 -> parents[2]--; parents[me]++
    :: !has_waited
    :: else
    fi;
    has_waited = false;
    is_spare = false
  }
}

inline await_input() {
  atomic { has_listener = true; is_timed = must_keep_time; has_timekeeper = has_timekeeper || is_timed; unlock() };
  if
  :: is_timed -> sleep_for_a_time(bell || input)
  :: else -> bell || input
  fi;
  bell = false;
  atomic {
    lock();
    has_listener = false;
    has_timekeeper = has_timekeeper && !is_timed;
    is_timed = false;
    may_look = true
  }
}

#ifdef FAULT_NO_LISTENER
#define must_listen false
#else
#define must_listen (does_io && busy == 0 && !has_listener)
#endif

inline sleep_once() {
  asleep[HOST] = asleep[HOST] && !is_at_rest;
  if
  :: atomic { (busy > 0 || is_next_spare) && !has_watcher -> has_watcher = true; fall_asleep() };
    sleep_for_a_time(!asleep[me]);
    atomic { wake_up(); has_watcher = false }
  :: must_listen -> await_input()
#ifndef FAULT_NO_ALARM_CLOCK
  :: atomic { must_keep_time && !must_listen -> has_timekeeper = true; fall_asleep() };
    sleep_for_a_time(!asleep[me]);
    atomic { wake_up(); has_timekeeper = false }
#endif
  :: else ->
    fall_asleep();
    !asleep[me];
    wake_up()
  fi
}

inline await_work() {
  atomic { lock(); busy--; may_look = true };
  do
  :: if
     :: atomic { shared > 0 -> shared--; parents[me]++ }
     :: else
     fi;
     if
     :: has_work(me) || is_stopping -> break
     :: else
     fi;
     if
     :: atomic { may_look -> may_look = false; is_spare = is_next_spare; searching++; unlock() };
       search();
       atomic { lock(); searching-- }
#ifdef FAULT_NO_SECOND_LOOK_AT_SHARED
       ; if
       :: !has_work(me) && !is_stopping -> sleep_once()
       :: else
       fi
#endif
     :: else -> sleep_once()
     fi
  od;
  atomic { busy++; may_look = false; must_stop = is_stopping };
#ifdef FAULT_NO_SUCCESSOR
  unlock()
#else
  unlock_and_wake(searching == 0 &&
                  (shared > 0 || (parents[me] + children[me] > 1 && !is_next_spare) || !has_watcher))
#endif
}

proctype worker(byte me) {
  bool has_waited, is_spare, is_timed, may_look, must_ring, must_signal, must_stop;
  do
  :: await_work();
     if
     :: must_stop -> break
     :: else
     fi;
     do
     :: atomic { children[me] > 0 -> children[me]--; finished++ }
     :: atomic { parents[me] > 0 -> parents[me]--; children[me]++; finished++ };
        if
        :: atomic { long_turns < WORKERS - 1 -> long_turns++ };
           atomic { children[me] == 0 -> long_turns-- }
        :: atomic { children[me] > 0 -> children[me]--; alarms++ }
        :: true
        fi
     :: atomic { !locked && shared > 0 -> shared--; parents[me]++ }
     :: !has_work(me) -> break
     od
  od
}

active proctype host() {
  byte i;
  bool must_ring, must_signal;
  atomic {
    if
    :: does_io = true
    :: does_io = true; has_one_core = true
    :: skip
    fi;
    for (i : 0 .. WORKERS - 1) { run worker(i) }
  }
  for (i : 1 .. TASKS) {
    if
    :: atomic { does_io && i == TASKS -> input = true }
    :: atomic { !locked && !(does_io && i == TASKS) -> locked = true; shared++ }; unlock_and_wake(searching == 0)
    fi
  }
  finished == 2 * TASKS;
  lock();
  do
  :: is_at_rest -> break
  :: else -> atomic { asleep[HOST] = true; unlock() }; !asleep[HOST]; lock()
  od;
  is_stopping = true;
  d_step { for (i : 0 .. WORKERS - 1) { asleep[i] = false }; i = 0 };
  bell = bell || has_listener;
  unlock()
}
