/* The protocol of runtime/sched/park.c, with a host that submits tasks,
 * waits for rest and stops the workers.
 *
 * A task that the host submits wakes a second on its own worker. It may leave that to an alarm, or
 * keep its worker until the second has run, as a long turn does. Timed sleeps may end early a few
 * times, and otherwise end when nothing else can move; each such stall must get a task moving. So a
 * lost wake-up or a missing watcher is a deadlock, and a watcher that never helps fails an assertion.
 * Memory is sequentially consistent here. Each FAULT_ macro plants a mistake that must be found. */
#define WORKERS 3
#define TASKS 2
#define HOST WORKERS

bool locked;
byte shared, busy = WORKERS, searching;
bool has_watcher, is_stopping;
byte parents[WORKERS], children[WORKERS]; /* the tasks that each worker has queued */
byte alarms, long_turns, finished;
byte early_wakings, stalls;

/* The two condition variables. */
bool asleep[WORKERS + 1];

#define has_work(w) (parents[w] + children[w] > 0)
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

inline sleep_for_a_time() {
  atomic {
    if
    :: !asleep[me]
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
    has_waited = false
  }
}

inline sleep_once() {
  if
  :: is_at_rest -> asleep[HOST] = false
  :: else
  fi;
  if
  :: busy > 0 && !has_watcher ->
    atomic { has_watcher = true; asleep[me] = true; unlock() };
    sleep_for_a_time();
    lock();
    has_watcher = false
#ifndef FAULT_NO_ALARM_CLOCK
  :: busy == 0 && alarms > 0 ->
    atomic { asleep[me] = true; unlock() };
    sleep_for_a_time();
    lock()
#endif
  :: else ->
    atomic { asleep[me] = true; unlock() };
    !asleep[me];
    lock()
  fi
}

inline await_work() {
  lock();
  busy--;
  may_look = true;
  do
  :: if
     :: shared > 0 -> shared--; parents[me]++
     :: else
     fi;
     if
     :: has_work(me) || is_stopping -> break
     :: else
     fi;
     if
     :: may_look ->
       searching++;
       unlock();
       search();
       may_look = false;
       lock();
       searching--
#ifdef FAULT_NO_SECOND_LOOK_AT_SHARED
       ; if
       :: !has_work(me) && !is_stopping -> sleep_once(); may_look = true
       :: else
       fi
#endif
     :: else -> sleep_once(); may_look = true
     fi
  od;
  busy++;
  may_look = false;
  must_stop = is_stopping;
#ifndef FAULT_NO_SUCCESSOR
  must_signal = searching == 0 && (shared > 0 || parents[me] + children[me] > 1 || !has_watcher);
#endif
  unlock();
  if
  :: must_signal -> signal(); must_signal = false
  :: else
  fi
}

active [WORKERS] proctype worker() {
  byte me = _pid;
  bool has_waited, may_look, must_signal, must_stop;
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
  bool must_signal;
  for (i : 1 .. TASKS) {
    lock();
    shared++;
    must_signal = searching == 0;
    unlock();
    if
    :: must_signal -> signal(); must_signal = false
    :: else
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
  unlock()
}
