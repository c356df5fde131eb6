/* Parsing and formatting socket addresses. Nothing here blocks. */
#include "runtime/io/address.h"

#include <net/if.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/io/loop.h"

static const char unix_prefix[] = "unix:";

static int parse_path(const char *path, struct address *address) {
  const size_t length = strlen(path);
  if (length == 0)
    return VD_ERRNO(EINVAL);
  if (length >= sizeof address->local.sun_path)
    return VD_ERRNO(ENAMETOOLONG);
  address->local.sun_family = AF_UNIX;
  memcpy(address->local.sun_path, path, length + 1);
  address->size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length + 1);
  return 0;
}

static bool parse_port(const char *text, uint16_t *port) {
  const size_t digits = strspn(text, "0123456789");
  const unsigned long number = strtoul(text, NULL, 10);
  *port = (uint16_t)number;
  return digits > 0 && text[digits] == '\0' && number <= UINT16_MAX;
}

int vd__place_parse(const char *text, struct place *place) {
  *place = (struct place){0};
  if (strncmp(text, unix_prefix, strlen(unix_prefix)) == 0)
    return parse_path(text + strlen(unix_prefix), &place->address);

  const char *colon = strrchr(text, ':');
  if (!colon || colon == text || !parse_port(colon + 1, &place->port))
    return VD_ERRNO(EINVAL);
  const bool is_bracketed = text[0] == '[' && colon[-1] == ']';
  const size_t length = (size_t)(colon - text) - (is_bracketed ? 2 : 0);
  if (length >= sizeof place->host)
    return VD_ERRNO(ENAMETOOLONG);
  memcpy(place->host, is_bracketed ? text + 1 : text, length);

  struct address *address = &place->address;
  if (is_bracketed) {
    address->size = sizeof address->v6;
    return error_from_libuv(uv_ip6_addr(place->host, place->port, &address->v6));
  }
  if (strpbrk(place->host, ":[]"))
    return VD_ERRNO(EINVAL);
  address->size = sizeof address->v4;
  place->is_named = uv_ip4_addr(place->host, place->port, &address->v4) < 0;
  return 0;
}

void vd__address_format_host(const struct address *address, char text[ADDRESS_TEXT_SIZE]) {
  if (address->any.sa_family == AF_INET) {
    (void)uv_ip4_name(&address->v4, text, ADDRESS_TEXT_SIZE);
    return;
  }
  (void)uv_ip6_name(&address->v6, text, ADDRESS_TEXT_SIZE);
  char *end = text + strlen(text);
  if (address->v6.sin6_scope_id != 0 && if_indextoname(address->v6.sin6_scope_id, end + 1))
    *end = '%';
}

void vd__address_format(const struct address *address, char text[ADDRESS_TEXT_SIZE]) {
  if (address->any.sa_family == AF_UNIX) {
    /* A path that fills its field has no terminator. */
    snprintf(text, ADDRESS_TEXT_SIZE, "%s%.*s", unix_prefix, (int)sizeof address->local.sun_path,
             address->local.sun_path);
    return;
  }
  char host[ADDRESS_TEXT_SIZE];
  vd__address_format_host(address, host);
  const int longest = INET6_ADDRSTRLEN + IF_NAMESIZE;
  if (address->any.sa_family == AF_INET)
    snprintf(text, ADDRESS_TEXT_SIZE, "%.*s:%u", longest, host, ntohs(address->v4.sin_port));
  else
    snprintf(text, ADDRESS_TEXT_SIZE, "[%.*s]:%u", longest, host, ntohs(address->v6.sin6_port));
}
