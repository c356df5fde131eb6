/* The server's database. */
#ifndef DATABASE_H
#define DATABASE_H

#include "server.vd.h"

static inline int64_t look_up(Database db, int64_t query) {
  return db.factor * query + db.offset;
}

#endif
