/* Lookups through the system's resolver. */
#include "runtime/io/lookup.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/io/loop.h"
#include "runtime/io/offload.h"

struct lookup {
  struct place place;
  lookup_done *done;
  int error;
  struct addresses found;
};

static int error_from_resolver(int status) {
  switch (status) {
  case EAI_AGAIN:
    return VD_EAI_AGAIN;
  case EAI_NONAME:
    return VD_EAI_NONAME;
  case EAI_ADDRFAMILY:
  case EAI_NODATA:
    return VD_EAI_NODATA;
  case EAI_MEMORY:
    return VD_ENOMEM;
  case EAI_SYSTEM:
    return errno ? VD_ERRNO(errno) : VD_EAI_FAIL;
  default:
    return VD_EAI_FAIL;
  }
}

static bool contains(const struct addresses *addresses, const struct addrinfo *entry) {
  for (size_t i = 0; i < addresses->count; i++) {
    const struct address *address = &addresses->items[i];
    if (address->size == entry->ai_addrlen && !memcmp(&address->any, entry->ai_addr, address->size))
      return true;
  }
  return false;
}

/* A hosts file may give one address several times. */
static int collect_distinct(const struct addrinfo *first, struct addresses *found) {
  size_t count = 1;
  for (const struct addrinfo *entry = first->ai_next; entry; entry = entry->ai_next)
    count++;
  found->items = calloc(count, sizeof *found->items);
  if (!found->items)
    return VD_ENOMEM;
  for (const struct addrinfo *entry = first; entry; entry = entry->ai_next) {
    if (contains(found, entry))
      continue;
    struct address *address = &found->items[found->count++];
    address->size = entry->ai_addrlen;
    memcpy(&address->local, entry->ai_addr, entry->ai_addrlen);
  }
  return 0;
}

static void ask_resolver(void *data) {
  struct lookup *lookup = data;
  const struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  char port[sizeof "65535"];
  snprintf(port, sizeof port, "%u", lookup->place.port);
  struct addrinfo *first;
  const int status = getaddrinfo(lookup->place.host, port, &hints, &first);
  lookup->error = status ? error_from_resolver(status) : collect_distinct(first, &lookup->found);
  if (status == 0)
    freeaddrinfo(first);
}

static void take_answer(vd_ctx *cx, void *self, int status, void *data) {
  struct lookup *lookup = data;
  if (status == 0) {
    vd__set_engaged(cx, false);
    lookup->done(cx, self, lookup->error, lookup->found);
  } else {
    free(lookup->found.items);
    lookup->done(cx, self, status, (struct addresses){0});
  }
  free(lookup);
}

static int begin(vd_ctx *cx, const struct place *place, lookup_done *done) {
  struct lookup *lookup = malloc(sizeof *lookup);
  if (!lookup)
    return VD_ENOMEM;
  *lookup = (struct lookup){.place = *place, .done = done};
  const int error = vd__offload_engaged(cx, ask_resolver, take_answer, lookup);
  if (error)
    free(lookup);
  return error;
}

static int answer_now(vd_ctx *cx, void *self, const struct address *address, lookup_done *done) {
  const struct addresses found = {.items = malloc(sizeof *address), .count = 1};
  if (!found.items)
    return VD_ENOMEM;
  found.items[0] = *address;
  done(cx, self, 0, found);
  return 0;
}

void vd__lookup_address(vd_ctx *cx, void *self, const char *text, lookup_done *done) {
  struct place place;
  int error = vd__place_parse(text, &place);
  if (!error)
    error = place.is_named ? begin(cx, &place, done) : answer_now(cx, self, &place.address, done);
  if (error)
    done(cx, self, error, (struct addresses){0});
}

void vd__lookup_host(vd_ctx *cx, void *self, const char *host, lookup_done *done) {
  struct place place = {.is_named = true};
  const size_t length = strlen(host);
  int error = length == 0 ? VD_EAI_NONAME : VD_ERRNO(ENAMETOOLONG);
  if (length > 0 && length < sizeof place.host) {
    memcpy(place.host, host, length + 1);
    error = begin(cx, &place, done);
  }
  if (error)
    done(cx, self, error, (struct addresses){0});
}
