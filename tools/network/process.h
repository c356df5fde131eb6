/* One member of a network: a spec with its arguments, whose graph is made as it is needed. */
#ifndef TOOLS_NETWORK_PROCESS_H
#define TOOLS_NETWORK_PROCESS_H

#include <uv.h>

#include "tools/lts/edges.h"
#include "tools/network/locals.h"

/* An action, as one process offers or accepts it. The labels of a process's edges are these. */
typedef label_id port_id;

/* Stands for the action in what a handler's pattern may match. */
struct socket {
  port_id port;
  int64_t pivot; /* see below */
  vd_ref target;
  const void *arguments;
  const void *results;
};

/* All the actions that one handler may take. */
struct panel {
  const struct handler *handler;
  bool is_input;
  ARRAY(struct socket) sockets;

  /* NULL, or what its guard says that one field equals. The sockets are in the order of that. */
  const struct expression *pivot;
};

/* Those from one state, by port. Their targets are sequels. */
struct edges {
  const struct edge *items;
  size_t count;
};

struct process {
  struct locals locals;
  ARRAY(struct panel) panels;
  port_id port_count;
  bool *is_wired; /* for each port, whether any vector has it */
  sequel start;

  uv_mutex_t lock;           /* guards the rest, and `locals`, while threads explore */
  ARRAY(struct edges) known; /* by state, with no items until they are */
  struct arena arena;
};

/* For any thread. They last until the process is rewound. With no items if memory ran out. */
struct edges process_edges(struct process *process, part_value state);

/* Words the failure of one of the steps by a port. */
void process_word_failure(struct process *process, part_value state, port_id port,
                          struct mishap *mishap);

/* Forgets all that has been explored. */
void process_rewind(struct process *process);
void process_close(struct process *process);

#endif
