/* Bugs to plant in the server, for the monitor to find. Each strikes once in every run. */
#ifndef FAULTS_H
#define FAULTS_H

#include "server.vd.h"

enum fault {
  FAULT_NONE,
  FAULT_REUSED_SESSION,
  FAULT_LOST_RESPONSE,
  FAULT_DUPLICATE_RESPONSE,
  FAULT_WRONG_RESPONSE,
  FAULT_MISADDRESSED_RESPONSE,
  FAULT_SMUGGLED_WORKER,
};

extern const char *const fault_names[];
extern enum fault planted_fault; /* set before the runtime starts */

/* Each stands in for the handler of its name, and returns true if it has taken the message. */
bool faulty_reqSess(vd_ctx *cx, Client_ref client, Database db);
bool faulty_run(vd_ctx *cx, Client_ref client, int64_t query, int64_t value);

/* Lets a client send to a worker whose name has leaked. */
void use_smuggled_worker(vd_ctx *cx);

#endif
