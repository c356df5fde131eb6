/* Bugs to plant in the key-value server, for the monitor to find. */
#ifndef FAULTS_H
#define FAULTS_H

#include "batch.h"
#include "store.h"

enum fault {
  FAULT_NONE,
  FAULT_STALE_READ,
  FAULT_WRONG_SHARD,
  FAULT_LOST_REPLY,
  FAULT_DOUBLED_REPLY,
  FAULT_REORDERED_REPLY,
};

extern const char *const fault_names[];
extern enum fault planted_fault; /* set before the runtime starts */

/* Each stands in for the step of its name, and returns true if it has taken that step. */
bool faulty_put(const struct store *store, vd_bytes key);
bool faulty_write(vd_ctx *cx, Socket_ref client, const struct batch *batch);

/* The hash that picks a key's shard, or a wrong one. */
uint64_t faulty_hash(uint64_t hash);

#endif
