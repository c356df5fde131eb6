/* Numbers as the Redis protocol spells them: 64 bits, with no plus sign or leading zero. */
#ifndef NUMBER_H
#define NUMBER_H

#include <vedette.h>

enum { LONGEST_NUMBER = sizeof "-9223372036854775808" - 1 };

/* False unless `text` is exactly what number_spell gives for some number. */
bool number_parse(vd_bytes text, int64_t *number);

/* The result points into `room`. */
vd_bytes number_spell(int64_t number, char room[static LONGEST_NUMBER]);

#endif
