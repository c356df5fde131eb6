/* The server's limits. */
#ifndef SERVER_H
#define SERVER_H

enum {
  MOST_SHARDS = 256,
  MOST_RESTARTS = 1000, /* of one shard in ten seconds; after that the server fails */
};

#endif
