/* Decodes JSON Lines, where one key names each record and fields go by name. */
#ifndef TOOLS_LOGS_JSON_DECODER_H
#define TOOLS_LOGS_JSON_DECODER_H

#include "tools/logs/catalogue.h"
#include "tools/logs/pipeline.h"

/* It holds no memory, and never changes. */
struct json_decoder {
  struct decoder decoder;
  const struct catalogue *catalogue;
};

void json_decoder_open(struct json_decoder *json, const struct catalogue *catalogue);

#endif
