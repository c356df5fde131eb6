/* Carries a node's packets through a NATS server.
 *
 * A packet from A to B has the subject REALM.B.A, so each node needs one subscription, and one more
 * for its group. Its reply subject is REALM.A.B, where the server says at once if nobody listens.
 * One thread connects and publishes, and the client's own threads deliver. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/sized.h"
#include "nats/connection.h"
#include "vedette/transport.h"

/* No node's name is spelled so. What a question from there gets is the kind of the name. */
#define ENQUIRER "%"
enum name_kind { NAME_FREE = 0, NAME_OF_NODE = 'n', NAME_OF_GROUP = 'g' };

/* In milliseconds. */
enum { ENQUIRY_TIMEOUT = 1000, FLUSH_TIMEOUT = 2000 };

struct courier;

struct inlet {
  struct courier *courier;
  enum name_kind kind;
  natsSubscription *subscription; /* or NULL */
};

struct courier {
  vd_transport transport;
  const vd_nats_options *options; /* while it opens; NULL if they ask for a later version */
  vd_node *node;
  struct text realm; /* as a token and a dot */
  struct text name;  /* as a token */
  natsConnection *connection;
  struct inlet own;
  struct inlet group;

  uv_thread_t thread;
  bool has_thread;
  atomic_bool is_closing;
  int status;      /* of connecting */
  uv_sem_t opened; /* that is known */
  uv_sem_t ended;  /* one of the client's threads has made its last callback */
};

static void report(const struct courier *courier, vd_report_level level, struct text *message) {
  vd_node_report(courier->node, level, vd__text_string(message));
  vd__text_free(message);
}

/* Only to an inbox, so that nobody can have this node publish where only it may. */
static void answer_enquiry(natsConnection *connection, const char *reply, enum name_kind kind) {
  static const char inbox[] = "_INBOX.";
  if (reply && strncmp(reply, inbox, strlen(inbox)) == 0)
    natsConnection_Publish(connection, reply, &(char){(char)kind}, 1);
}

static void take_message(natsConnection *connection, natsSubscription *subscription,
                         natsMsg *message, void *data) {
  (void)subscription;
  const struct inlet *inlet = data;
  vd_node *node = inlet->courier->node;
  const char *sender = strrchr(natsMsg_GetSubject(message), '.') + 1;
  const vd_bytes bytes = {natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message)};
  char peer[VD_LONGEST_NODE_NAME + 1];
  if (!vd__nats_read_token(sender, peer, sizeof peer))
    *peer = '\0';
  if (strcmp(sender, ENQUIRER) == 0)
    answer_enquiry(connection, natsMsg_GetReply(message), inlet->kind);
  else if (natsMsg_IsNoResponders(message))
    vd_node_bounce(node, peer);
  else
    (inlet->kind == NAME_OF_NODE ? vd_node_receive : vd_node_receive_for_group)(node, peer, bytes);
  natsMsg_Destroy(message);
}

static void note_disconnected(natsConnection *connection, void *data) {
  const struct courier *courier = data;
  vd_node_set_connected(courier->node, false);
  if (!natsConnection_IsClosed(connection))
    vd_node_report(courier->node, VD_REPORT_NOTICE, "the NATS server is lost; reconnecting");
}

static void note_reconnected(natsConnection *connection, void *data) {
  (void)connection;
  const struct courier *courier = data;
  vd_node_set_connected(courier->node, true);
}

/* What was dropped for a slow consumer shows as a gap. */
static void note_error(natsConnection *connection, natsSubscription *subscription,
                       natsStatus status, void *data) {
  (void)subscription;
  const char *words = NULL;
  if (natsConnection_GetLastError(connection, &words) != status || !words || !*words)
    words = natsStatus_GetText(status);
  struct text message = {0};
  vd__text_add(&message, "NATS: ");
  vd__text_escape(&message, words, strlen(words));
  report(data, VD_REPORT_NOTICE, &message);
}

static void note_ended(void *data) {
  uv_sem_post(&((struct courier *)data)->ended);
}

/* The client gives up when the server refuses its credentials twice, or has an unknown complaint.
 */
static void note_closed(natsConnection *connection, void *data) {
  struct courier *courier = data;
  vd_node_set_connected(courier->node, false);
  /* Relaxed: pairs with disconnect, and the client's own lock orders the two. */
  if (!atomic_load_explicit(&courier->is_closing, memory_order_relaxed)) {
    const char *words = NULL;
    (void)natsConnection_GetLastError(connection, &words);
    struct text message = {0};
    vd__text_add(&message, "the NATS server has turned this node away, so it goes on alone: ");
    vd__text_escape(&message, words, strlen(words));
    report(courier, VD_REPORT_ERROR, &message);
  }
  note_ended(data);
}

static int connect_to_server(struct courier *courier, struct text *error) {
  natsOptions *options;
  int status =
      vd__nats_configure(&courier->options->server, courier->options->name, &options, error);
  if (status)
    return status;
  natsOptions_SetSendAsap(options, true);
  natsOptions_SetDisconnectedCB(options, note_disconnected, courier);
  natsOptions_SetReconnectedCB(options, note_reconnected, courier);
  natsOptions_SetClosedCB(options, note_closed, courier);
  natsOptions_SetErrorHandler(options, note_error, courier);
  status = vd__nats_connect(options, &courier->connection, error);
  natsOptions_Destroy(options);
  return status;
}

/* Makes `subject` REALM.NAME.LAST. */
static const char *spell(struct text *subject, const struct courier *courier, const char *name,
                         const char *last) {
  vd__text_clear(subject);
  vd__text_add(subject, vd__text_string(&courier->realm));
  vd__nats_add_token(subject, name);
  vd__text_add(subject, ".");
  vd__text_add(subject, last);
  return subject->failed ? NULL : vd__text_string(subject);
}

/* A node that does not answer has lost its name, though the server may not know that yet. */
static enum name_kind enquire(const struct courier *courier, const char *name) {
  struct text subject = {0};
  natsMsg *answer = NULL;
  natsConnection_Request(&answer, courier->connection, spell(&subject, courier, name, ENQUIRER),
                         NULL, 0, ENQUIRY_TIMEOUT);
  const enum name_kind kind = answer && natsMsg_GetDataLength(answer) == 1
                                  ? (unsigned char)*natsMsg_GetData(answer)
                                  : NAME_FREE;
  natsMsg_Destroy(answer);
  vd__text_free(&subject);
  return kind;
}

static int listen_as(struct inlet *inlet, const char *name, struct text *error) {
  struct courier *courier = inlet->courier;
  const enum name_kind kind = enquire(courier, name);
  if (kind == NAME_OF_NODE || (kind == NAME_OF_GROUP && inlet->kind == NAME_OF_NODE)) {
    vd__text_printf(error, "a %s has the name ", kind == NAME_OF_NODE ? "node" : "group");
    vd__text_quote(error, name, strlen(name));
    return VD_EEXIST;
  }
  struct text subject = {0};
  natsStatus status =
      natsConnection_Subscribe(&inlet->subscription, courier->connection,
                               spell(&subject, courier, name, "*"), take_message, inlet);
  if (!status)
    status = natsSubscription_SetOnCompleteCB(inlet->subscription, note_ended, courier);
  if (status) {
    natsSubscription_Destroy(inlet->subscription);
    inlet->subscription = NULL;
  }
  /* Each peer's window bounds what can wait here. */
  if (!status)
    status = natsSubscription_SetPendingLimits(inlet->subscription, -1, 1 << 30);
  if (!status)
    status = natsConnection_FlushTimeout(courier->connection, FLUSH_TIMEOUT);
  /* A refusal of the enquiry's own subjects does no harm. */
  const char *words = NULL;
  const bool is_refused =
      !status && natsConnection_GetLastError(courier->connection, &words) == NATS_NOT_PERMITTED &&
      strstr(words, vd__text_string(&subject));
  vd__text_free(&subject);
  if (is_refused) {
    vd__text_escape(error, words, strlen(words));
    return VD_ERRNO(EACCES);
  }
  if (status)
    vd__text_add(error, natsStatus_GetText(status));
  return status ? VD_ERRNO(ECONNREFUSED) : 0;
}

static int enter(struct courier *courier) {
  const vd_nats_options *options = courier->options;
  const char *realm = options->realm ?: "vedette";
  struct text error = {0};
  vd__text_add(&error, "cannot join through NATS: ");
  int status = *realm && strlen(realm) <= VD_LONGEST_NODE_NAME ? 0 : VD_EINVAL;
  if (status) {
    vd__text_add(&error, "a realm's name has 1 to 64 bytes");
  } else {
    vd__nats_add_token(&courier->realm, realm);
    vd__text_add(&courier->realm, ".");
    vd__nats_add_token(&courier->name, options->name);
    status = courier->realm.failed || courier->name.failed ? VD_ENOMEM
                                                           : connect_to_server(courier, &error);
  }
  if (!status)
    status = listen_as(&courier->own, options->name, &error);
  if (!status && options->group)
    status = listen_as(&courier->group, options->group, &error);
  if (status)
    report(courier, VD_REPORT_ERROR, &error);
  vd__text_free(&error);
  return status;
}

/* A packet that cannot be published is lost, and the session sees to that. */
static void carry(const struct courier *courier) {
  struct text subject = {0};
  struct text reply = {0};
  const char *own = vd__text_string(&courier->name);
  for (vd_packet packet; vd_node_next(
           courier->node, (size_t)natsConnection_GetMaxPayload(courier->connection), &packet);) {
    const char *to = spell(&subject, courier, packet.peer, own);
    vd__text_clear(&reply);
    vd__text_printf(&reply, "%s%s.", vd__text_string(&courier->realm), own);
    vd__nats_add_token(&reply, packet.peer);
    if (packet.wants_bounce && !reply.failed)
      natsConnection_PublishRequest(courier->connection, to, vd__text_string(&reply),
                                    packet.bytes.data, (int)packet.bytes.size);
    else
      natsConnection_Publish(courier->connection, to, packet.bytes.data, (int)packet.bytes.size);
  }
  vd__text_free(&subject);
  vd__text_free(&reply);
  if (natsConnection_Status(courier->connection) == NATS_CONN_STATUS_CONNECTED)
    natsConnection_FlushTimeout(courier->connection, FLUSH_TIMEOUT);
}

/* The client's callbacks go on after it is closed, so this waits for the last of each thread. */
static void disconnect(struct courier *courier) {
  natsSubscription *subscriptions[] = {courier->own.subscription, courier->group.subscription};
  /* Relaxed: see note_closed. */
  atomic_store_explicit(&courier->is_closing, true, memory_order_relaxed);
  natsConnection_Close(courier->connection);
  uv_sem_wait(&courier->ended);
  for (size_t i = 0; i < COUNT_OF(subscriptions); i++)
    if (subscriptions[i])
      uv_sem_wait(&courier->ended);
  for (size_t i = 0; i < COUNT_OF(subscriptions); i++)
    natsSubscription_Destroy(subscriptions[i]);
  natsConnection_Destroy(courier->connection);
}

static void run(void *data) {
  struct courier *courier = data;
  const int status = courier->status = enter(courier);
  uv_sem_post(&courier->opened);
  if (!status)
    carry(courier);
  if (courier->connection)
    disconnect(courier);
}

static int open_courier(vd_transport *transport, vd_node *node) {
  struct courier *courier = CONTAINER_OF(transport, struct courier, transport);
  courier->node = node;
  if (!courier->options) {
    vd_node_report(node, VD_REPORT_ERROR, "vd_nats_options" SETS_A_LATER_FIELD);
    return VD_ECONFIG;
  }
  const int error = vd__nats_start_thread(&courier->thread, run, courier);
  if (error)
    return error;
  courier->has_thread = true;
  uv_sem_wait(&courier->opened);
  return courier->status;
}

static void close_courier(vd_transport *transport) {
  struct courier *courier = CONTAINER_OF(transport, struct courier, transport);
  if (courier->has_thread)
    (void)uv_thread_join(&courier->thread);
  uv_sem_destroy(&courier->opened);
  uv_sem_destroy(&courier->ended);
  vd__text_free(&courier->realm);
  vd__text_free(&courier->name);
  free(courier);
}

int vd_nats_join_sized(vd_ctx *host, const vd_nats_options *options, size_t size) {
  if (!options)
    return VD_EINVAL;
  vd_nats_options given;
  const bool is_understood = copy_sized(&given, sizeof given, options, size);
  struct courier *courier = malloc(sizeof *courier);
  if (!courier)
    return VD_ENOMEM;
  *courier = (struct courier){.transport = {open_courier, close_courier},
                              .options = is_understood ? &given : NULL,
                              .own = {courier, NAME_OF_NODE, NULL},
                              .group = {courier, NAME_OF_GROUP, NULL}};
  /* A semaphore that starts at 0 needs nothing that could be refused. */
  (void)uv_sem_init(&courier->opened, 0);
  (void)uv_sem_init(&courier->ended, 0);
  const vd_node_options node = {given.name, given.group, given.patience, given.largest_message};
  return vd_node_join(host, &node, &courier->transport);
}
