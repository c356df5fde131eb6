/* Connecting to a NATS server. */
#include "nats/connection.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/thread.h"

/* In milliseconds. A server that has gone silent is given up after three pings. */
enum { RECONNECT_WAIT = 100, RECONNECT_JITTER = 50, PING_INTERVAL = 2000, MOST_PINGS = 2 };
enum { WRITE_DEADLINE = 5000 };

int vd__nats_start_thread(uv_thread_t *thread, uv_thread_cb run, void *data) {
  return thread_start_masked(thread, run, data) == 0 ? 0 : VD_ESYSTEM;
}

/* The client's start-up has the whole process ignore SIGPIPE. */
static natsStatus open_client(void) {
  struct sigaction action;
  sigaction(SIGPIPE, NULL, &action);
  const natsStatus status = nats_Open(-1);
  sigaction(SIGPIPE, &action, NULL);
  return status == NATS_FAILED_TO_INITIALIZE || status == NATS_ILLEGAL_STATE ? NATS_OK : status;
}

static const char *setting(const char *given, const char *variable) {
  const char *value = given ? given : secure_getenv(variable);
  return value && *value ? value : NULL;
}

static natsStatus set_servers(natsOptions *options, const char *urls) {
  ARRAY(const char *) servers = {0};
  char *copy = strdup(urls);
  bool has_memory = copy != NULL;
  for (char *rest = copy, *url; has_memory && (url = strtok_r(rest, ", ", &rest));)
    has_memory = ARRAY_PUSH(&servers, url);
  const natsStatus status =
      !has_memory          ? NATS_NO_MEMORY
      : servers.count == 0 ? NATS_INVALID_ARG
                           : natsOptions_SetServers(options, servers.items, (int)servers.count);
  free(servers.items);
  free(copy);
  return status;
}

static natsStatus set_recovery(natsOptions *options) {
  natsOptions_SetMaxReconnect(options, -1);
  natsOptions_SetReconnectWait(options, RECONNECT_WAIT);
  natsOptions_SetReconnectJitter(options, RECONNECT_JITTER, RECONNECT_JITTER);
  natsOptions_SetReconnectBufSize(options, 1); /* 0 would mean 8 MiB */
  natsOptions_SetPingInterval(options, PING_INTERVAL);
  natsOptions_SetMaxPingsOut(options, MOST_PINGS);
  return natsOptions_SetWriteDeadline(options, WRITE_DEADLINE);
}

static natsStatus set_trust(natsOptions *options, const vd_nats_server *server) {
  natsStatus status = NATS_OK;
  if (server->credentials)
    status = natsOptions_SetUserCredentialsFromFiles(options, server->credentials, NULL);
  if (!status && (server->ca || server->certificate || strstr(server->url, "tls://")))
    status = natsOptions_SetSecure(options, true);
  if (!status && server->ca)
    status = natsOptions_LoadCATrustedCertificates(options, server->ca);
  if (!status && server->certificate)
    status = natsOptions_LoadCertificatesChain(options, server->certificate,
                                               server->key ? server->key : server->certificate);
  return status;
}

static bool can_read(const char *path, struct text *error) {
  if (!path || access(path, R_OK) == 0)
    return true;
  const char *cause = strerror(errno);
  vd__text_add(error, "cannot read ");
  vd__text_quote(error, path, strlen(path));
  vd__text_printf(error, ": %s", cause);
  return false;
}

static bool can_sign(const char *seed) {
  unsigned char *signature = NULL;
  int size;
  const natsStatus status = nats_Sign(seed, "nonce", &signature, &size);
  free(signature);
  return status == NATS_OK;
}

/* The client reads the file only as it connects, and then fails as it does when a server is busy.
 */
static bool has_seed(const char *path, struct text *error) {
  FILE *file = fopen(path, "re");
  char word[128];
  bool is_found = false;
  while (file && !is_found && fscanf(file, "%127s", word) == 1)
    is_found = strncmp(word, "SU", strlen("SU")) == 0 && can_sign(word);
  explicit_bzero(word, sizeof word);
  if (file)
    fclose(file);
  if (!is_found) {
    vd__text_quote(error, path, strlen(path));
    vd__text_add(error, " is no credentials file: it has no valid seed of a user");
  }
  return is_found;
}

/* The client's own words follow the place in its source, and may quote a URL with its password. */
void vd__nats_explain(natsStatus status, struct text *error) {
  const char *words = strstr(nats_GetLastError(NULL) ?: "", "): ");
  words = words && !strchr(words, '@') ? words + strlen("): ") : natsStatus_GetText(status);
  vd__text_escape(error, words, strlen(words));
}

int vd__nats_configure(const vd_nats_server *server, const char *client, natsOptions **options,
                       struct text *error) {
  const vd_nats_server settled = {
      .url = setting(server->url, "VEDETTE_NATS_URL") ?: "nats://127.0.0.1:4222",
      .credentials = setting(server->credentials, "VEDETTE_NATS_CREDENTIALS"),
      .ca = setting(server->ca, "VEDETTE_NATS_CA"),
      .certificate = setting(server->certificate, "VEDETTE_NATS_CERTIFICATE"),
      .key = setting(server->key, "VEDETTE_NATS_KEY"),
  };
  *options = NULL;
  if (!can_read(settled.credentials, error) || !can_read(settled.ca, error) ||
      !can_read(settled.certificate, error) || !can_read(settled.key, error))
    return VD_ECONFIG;
  natsStatus status = open_client();
  if (!status && settled.credentials && !has_seed(settled.credentials, error))
    return VD_ECONFIG;
  if (!status)
    status = natsOptions_Create(options);
  if (!status)
    status = natsOptions_SetName(*options, client);
  if (!status)
    status = set_servers(*options, settled.url);
  if (!status)
    status = set_recovery(*options);
  if (!status)
    status = set_trust(*options, &settled);
  if (!status)
    return 0;
  vd__nats_explain(status, error);
  natsOptions_Destroy(*options);
  *options = NULL;
  return status == NATS_NO_MEMORY ? VD_ENOMEM : VD_ECONFIG;
}

int vd__nats_connect(natsOptions *options, natsConnection **connection, struct text *error) {
  const natsStatus status = natsConnection_Connect(connection, options);
  if (status != NATS_OK)
    vd__nats_explain(status, error);
  switch (status) {
  case NATS_OK:
    return 0;
  case NATS_NO_MEMORY:
    return VD_ENOMEM;
  case NATS_INVALID_ARG:
  case NATS_ADDRESS_MISSING:
    return VD_ECONFIG;
  case NATS_CONNECTION_AUTH_FAILED:
  case NATS_NOT_PERMITTED:
    return VD_ERRNO(EACCES);
  case NATS_SSL_ERROR:
  case NATS_SECURE_CONNECTION_REQUIRED:
  case NATS_SECURE_CONNECTION_WANTED:
    return VD_ERRNO(EPROTO);
  default:
    return VD_ERRNO(ECONNREFUSED);
  }
}

static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

void vd__nats_add_token(struct text *subject, const char *name) {
  for (; *name; name++) {
    if (strchr(plain, *name))
      vd__text_append(subject, name, 1);
    else
      vd__text_printf(subject, "%%%02X", (unsigned char)*name);
  }
}

bool vd__nats_read_token(const char *token, char *name, size_t size) {
  size_t length = 0;
  for (; *token && length + 1 < size; token++) {
    char byte = *token;
    const bool is_escaped = byte == '%';
    if (is_escaped) {
      if (strspn(token + 1, "0123456789ABCDEF") < 2)
        return false;
      byte = (char)strtol((char[]){token[1], token[2], '\0'}, NULL, 16);
      token += 2;
    }
    /* With a second spelling, a name could get past the server's permissions. */
    if (is_escaped == (strchr(plain, byte) != NULL))
      return false;
    name[length++] = byte;
  }
  name[length] = '\0';
  return !*token;
}
