/* A connection serves one client, a batch of requests at a time: it calls the shards, waits for all
 * their answers, and writes the replies in order.
 *
 * A call holds the caller, so meanwhile further input waits in the mailbox, and once that is
 * overloaded the socket stops reading. The socket closes when the connection stops. The lines with
 * `faulty_` are where --fault plants bugs. */
#include <stdlib.h>
#include <xxhash.h>

#include "batch.h"
#include "check.h"
#include "command.h"
#include "faults.h"
#include "value.h"

/* After this many bytes of replies, it waits until the system has taken them. */
enum { MOST_UNFLUSHED = 256 * 1024 };

struct Connection {
  Socket_ref client;
  Shard_ref *shards;
  size_t shard_count;
  bool allows_crash;
  bool is_ending; /* it takes no more requests, and stops after this batch */
  int64_t requests;
  size_t unflushed;
  struct parser parser;
  struct batch batch;
};

static void free_connection(vd_ctx *cx, Connection *self) {
  free(self->shards);
  parser_free(&self->parser);
  batch_free(&self->batch);
}

VD_CLASS(Connection, .fini = free_connection);

void Connection_init(vd_ctx *cx, Connection *self, Socket_ref client, vd_list_Shard shards,
                     bool allows_crash) {
  self->client = client;
  self->allows_crash = allows_crash;
  self->shards = calloc(shards.count, sizeof *self->shards);
  if (!self->shards) {
    check(cx, VD_ENOMEM);
    return;
  }
  memcpy(self->shards, shards.items, shards.count * sizeof *self->shards);
  self->shard_count = shards.count;
  check(cx, Socket_send_read(cx, client, Connection_as_Reader(Connection_self(cx))));
}

static void serve(vd_ctx *cx, Connection *self);

static void hang_up(vd_ctx *cx) {
  check(cx, vd_stop(cx, vd_self(cx)));
}

static void on_flushed(vd_ctx *cx, void *self, int status, const Socket_flush_result *result,
                       uint64_t tag) {
  if (status < 0 || result->error < 0)
    hang_up(cx);
  else
    serve(cx, self);
}

/* The socket joins writes that arrive together into one system call. */
static int write_replies(vd_ctx *cx, Connection *self) {
  if (faulty_write(cx, self->client, &self->batch))
    return 0;
  int error = 0;
  for (size_t i = 0; i < self->batch.count && !error; i++)
    error = Socket_send_write(cx, self->client, batch_reply(&self->batch, i));
  return error;
}

static void finish_batch(vd_ctx *cx, Connection *self) {
  if (!check(cx, write_replies(cx, self)))
    return;
  self->unflushed += self->batch.replies.size;
  batch_clear(&self->batch);
  if (self->unflushed < MOST_UNFLUSHED || self->is_ending) {
    serve(cx, self);
  } else {
    self->unflushed = 0;
    check(cx, Socket_call_flush(cx, self->client, VD_FOREVER, on_flushed, 0));
  }
}

static int take_outcome(Connection *self, size_t index, int status,
                        const Shard_execute_result *result) {
  if (status == 0)
    return batch_answer(&self->batch, index, result->answer);
  if (status != VD_ECANCELED)
    return batch_fail(&self->batch, index, "SHARDFAILED the shard failed, and its keys are lost");
  self->is_ending = true;
  return batch_fail(&self->batch, index, "STOPPING the request may or may not have taken effect");
}

static void on_executed(vd_ctx *cx, void *state, int status, const Shard_execute_result *result,
                        uint64_t index) {
  Connection *self = state;
  if (check(cx, take_outcome(self, index, status, result)) && self->batch.awaited == 0)
    finish_batch(cx, self);
}

static Shard_ref shard_of(const Connection *self, vd_bytes key) {
  return self->shards[faulty_hash(XXH3_64bits(key.data, key.size)) % self->shard_count];
}

/* Calls the shard of each key, or if there is none, that of the empty key. */
static int submit(vd_ctx *cx, Connection *self, struct command command,
                  const struct request *request) {
  const size_t calls = command.key_count > 0 ? command.key_count : 1;
  const size_t index = batch_add(&self->batch, calls);
  self->requests++;
  self->is_ending = command.is_last;
  int error = 0;
  for (size_t i = 1; i <= calls && !error; i++) {
    const vd_bytes key = command.key_count > 0 ? request_word(request, i) : (vd_bytes){"", 0};
    error = Shard_call_execute(cx, shard_of(self, key), self->client, self->requests, command.verb,
                               key, command.value, VD_FOREVER, on_executed, index);
  }
  return error;
}

/* Starts the next batch, if a whole request is waiting. */
static void serve(vd_ctx *cx, Connection *self) {
  while (!self->is_ending && !batch_is_full(&self->batch)) {
    struct request request = {0};
    const enum parse_result result = parser_next(&self->parser, &request);
    if (result == PARSE_INCOMPLETE)
      break;
    const struct command command = result == PARSE_OK
                                       ? command_of(&request, self->allows_crash)
                                       : last_command(error_value(self->parser.error));
    if (!check(cx, submit(cx, self, command, &request)))
      return;
  }
  if (self->is_ending && self->batch.count == 0)
    hang_up(cx);
}

void Connection_on_received(vd_ctx *cx, Connection *self, Socket_ref socket, vd_bytes data) {
  if (check(cx, parser_feed(&self->parser, data)))
    serve(cx, self);
}

/* This waited its turn in the mailbox, so every request before it has had its reply. */
void Connection_on_ended(vd_ctx *cx, Connection *self, Socket_ref socket, int64_t error) {
  hang_up(cx);
}
