/* Writes one automaton, with the long keywords and a table of its behaviours. */
#include <inttypes.h>

#include "tools/interruption.h"
#include "tools/lts/fc2/fc2.h"

static void write_string(FILE *out, const char *string) {
  (void)fputc('"', out);
  for (; *string; string++) {
    if (*string == '"' || *string == '\\')
      (void)fputc('\\', out);
    (void)fputc(*string, out);
  }
  (void)fputc('"', out);
}

void fc2_write(FILE *out, const struct lts *lts, const struct alphabet *alphabet) {
  (void)fprintf(out, "nets 1\nhook \"main\">0\nnet 0\nbehavs %" PRIu32 "\n  :0 tau",
                alphabet_size(alphabet));
  for (label_id label = 1; label < alphabet_size(alphabet); label++) {
    (void)fprintf(out, "\n  :%" PRIu32 " ", label);
    write_string(out, alphabet_spell(alphabet, label));
  }
  (void)fprintf(out, "\nlogic \"initial\">%" PRIu32 "\nhook \"automaton\"\nvertice %" PRIu32 "\n",
                lts->initial, lts->state_count);
  for (state_index state = 0; state < lts->state_count && !ferror(out) && !was_interrupted();
       state++) {
    (void)fprintf(out, "vertex %" PRIu32, state);
    if (lts_degree(lts, state) > 0)
      (void)fprintf(out, " edges %" PRIu32, lts_degree(lts, state));
    edge_index number = 0;
    LTS_FOR_EACH_EDGE (edge, lts, state) {
      (void)fprintf(out, "\n  edge %" PRIu32 " behav %" PRIu32 " -> %" PRIu32, number++,
                    edge->label, edge->target);
    }
    (void)fputc('\n', out);
  }
}
