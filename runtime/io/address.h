/* Socket addresses, and the text that stands for them in messages. */
#ifndef RUNTIME_IO_ADDRESS_H
#define RUNTIME_IO_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

enum {
  HOST_SIZE = 256,         /* holds any name that DNS allows */
  ADDRESS_TEXT_SIZE = 128, /* holds any address that is formatted */
};

struct address {
  union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    struct sockaddr_un local;
  };
  socklen_t size;
};

/* Room for the system to write an address into. */
#define BLANK_ADDRESS ((struct address){.local = {0}, .size = sizeof(struct sockaddr_un)})

/* What a text means: an address, or else a name to look up. */
struct place {
  bool is_named;
  struct address address;
  char host[HOST_SIZE];
  uint16_t port;
};

int vd__place_parse(const char *text, struct place *place);

void vd__address_format(const struct address *address, char text[ADDRESS_TEXT_SIZE]);

/* For an IP address: its host alone, with no brackets. */
void vd__address_format_host(const struct address *address, char text[ADDRESS_TEXT_SIZE]);

#endif
