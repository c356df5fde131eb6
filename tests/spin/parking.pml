/* The protocol of runtime/sched/park.c, with a host that submits tasks,
 * waits for rest and stops the workers.
 *
 * A task that the host submits wakes a second on its own worker, and may then keep that worker until
 * the second has run, as a long turn does. So a lost wake-up or a missing watcher is a deadlock.
 * Each FAULT_ macro plants a mistake that the check must find. */
#ifndef WORKERS
#define WORKERS 3
#endif
#define TASKS 2
#define HOST WORKERS

bool locked;
byte shared, busy = WORKERS, searching;
bool has_watcher, is_stopping;
byte parents[WORKERS], children[WORKERS]; /* the tasks that each worker has queued */
byte long_turns, finished;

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
#if WORKERS > 2
    :: asleep[2] -> asleep[2] = false
#endif
    :: else
    fi
  }
}

/* Looks at the others. Work that its worker is about to reach may be left, and stuck work may not
 * have waited long enough yet, so a look can always come back empty-handed. */
inline search() {
  atomic {
    select (victim : 0 .. WORKERS - 1);
    if
    :: victim != me && children[victim] > 0 -> children[victim]--; children[me]++
    :: victim != me && parents[victim] > 0 -> parents[victim]--; parents[me]++
    :: true
    fi;
    victim = 0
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
    asleep[me] = false; /* the watch period ends, if nothing woke it first */
    lock();
    has_watcher = false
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
  byte me = _pid, victim;
  bool may_look, must_signal, must_stop;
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
        :: true
        fi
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
  lock();
  do
  :: is_at_rest -> break
  :: else -> atomic { asleep[HOST] = true; unlock() }; !asleep[HOST]; lock()
  od;
  assert(finished == 2 * TASKS);
  is_stopping = true;
  d_step { for (i : 0 .. WORKERS - 1) { asleep[i] = false }; i = 0 };
  unlock()
}
