/* Reads the main net of an FC2 file, which must be an automaton. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lts/fc2/fc2.h"
#include "tools/lts/fc2/tables.h"

/* `+` on both sides of an edge multiplies. */
enum { SPARE_EDGES = 1 << 20 };

struct reader {
  struct fc2_scanner *scanner;
  struct fc2_tables tables;
  struct lts *lts;
  struct alphabet *alphabet;
  struct aut_dialect *dialect;
  struct lts_builder builder;

  /* What the fields so far have said. */
  struct fc2_term main;
  struct fc2_term initial;
  bool is_network;
  ARRAY(label_id) behaviours;
};

static bool got_memory(struct reader *reader, bool has_memory) {
  return fc2_needs(reader->scanner, effort_got_memory(reader->scanner->effort, has_memory));
}

/* NO_LABEL if memory ran out. */
static label_id label_of(struct reader *reader, struct fc2_term term) {
  const size_t length = strlen(term.text);
  const label_id known = alphabet_size(reader->alphabet);
  const label_id label = term.is_tau || aut_is_internal(reader->dialect, term.text, length)
                             ? INTERNAL
                             : alphabet_add(reader->alphabet, term.text, length);
  if (label == known)
    (void)fc2_may_keep(&reader->tables, reader->scanner->token.span, length);
  reader->dialect->keeps_quotes |= strchr(term.text, '"') != NULL;
  return label;
}

static void add_behaviour(struct reader *reader, struct fc2_term term) {
  const label_id label =
      term.entry && term.entry->label != NO_LABEL ? term.entry->label : label_of(reader, term);
  if (term.entry)
    term.entry->label = label;
  (void)got_memory(reader, label != NO_LABEL && ARRAY_PUSH(&reader->behaviours, label));
}

enum owner { OWNER_FILE, OWNER_NET, OWNER_VERTEX, OWNER_EDGE };

static void take_term(struct reader *reader, enum owner owner, enum fc2_kind field,
                      struct fc2_term term) {
  if (owner == OWNER_EDGE && field == FC2_BEHAV)
    add_behaviour(reader, term);
  else if (owner == OWNER_FILE && field == FC2_HOOK && strcmp(term.text, "main") == 0)
    reader->main = term;
  else if (owner == OWNER_NET && field == FC2_LOGIC && strcmp(term.text, "initial") == 0)
    reader->initial = term;
  else if (owner == OWNER_NET && field == FC2_HOOK)
    reader->is_network |= strcmp(term.text, "synch_vector") == 0;
  else if (owner == OWNER_NET && field == FC2_STRUCT)
    reader->is_network |= strncmp(term.text, "_<", strlen("_<")) == 0;
}

static void read_fields(struct reader *reader, enum owner owner) {
  struct fc2_scanner *scanner = reader->scanner;
  while (scanner->token.kind <= FC2_HOOK) {
    const enum fc2_kind field = fc2_advance(scanner).kind;
    do
      take_term(reader, owner, field, fc2_read_term(&reader->tables, field));
    while (fc2_accept_mark(scanner, '+') || (field != FC2_BEHAV && fc2_accept_mark(scanner, ',')));
  }
}

static bool check_vertex(struct reader *reader, struct fc2_token vertex) {
  return vertex.number < reader->lts->state_count ||
         fc2_fail(reader->scanner, vertex.span, "the net has only the vertices from 0 to %" PRIu32,
                  reader->lts->state_count - 1);
}

/* After a keyword, the number that may follow it, or else `next`. */
static struct fc2_token read_index(struct fc2_scanner *scanner, uint32_t next) {
  const struct fc2_token keyword = fc2_advance(scanner);
  return scanner->token.kind == FC2_NUMBER ? fc2_advance(scanner)
                                           : (struct fc2_token){FC2_NUMBER, next, keyword.span};
}

static void read_edge(struct reader *reader, state_index source) {
  struct fc2_scanner *scanner = reader->scanner;
  const struct span start = scanner->token.span;
  if (scanner->token.kind == FC2_EDGE)
    (void)read_index(scanner, 0);
  reader->behaviours.count = 0;
  read_fields(reader, OWNER_EDGE);
  if (reader->behaviours.count == 0)
    fc2_fail(scanner, start, "expected an edge, with its `behav`");
  if (!fc2_accept(scanner, FC2_RESULT))
    fc2_fail(scanner, scanner->token.span, "expected `->` and the edge's target");
  do {
    const struct fc2_token target = fc2_expect_number(scanner, "the number of a vertex");
    if (reader->builder.edges.count + reader->behaviours.count >
        scanner->source.length + SPARE_EDGES)
      fc2_fail(scanner, start, "a file may have only %d more transitions than bytes", SPARE_EDGES);
    for (size_t i = 0;
         i < reader->behaviours.count && check_vertex(reader, target) && !scanner->has_failed; i++)
      (void)fc2_needs(scanner,
                      lts_builder_add(&reader->builder, source,
                                      (struct edge){reader->behaviours.items[i], target.number},
                                      scanner->effort));
  } while (fc2_accept_mark(scanner, '+'));
}

static void read_vertices(struct reader *reader) {
  struct fc2_scanner *scanner = reader->scanner;
  const struct fc2_token size = fc2_expect_number(scanner, "the number of vertices");
  reader->lts->state_count = size.number;
  uint32_t count = 0;
  for (uint32_t next = 0; scanner->token.kind == FC2_VERTEX; count++) {
    const struct fc2_token vertex = read_index(scanner, next);
    if (vertex.number < next)
      fc2_fail(scanner, vertex.span, "vertices must be in order, and each only once");
    next = vertex.number + 1;
    if (size.number == 0 || !check_vertex(reader, vertex))
      break;
    read_fields(reader, OWNER_VERTEX);
    const uint32_t degree = fc2_accept(scanner, FC2_EDGES)
                                ? fc2_expect_number(scanner, "the number of edges").number
                                : 0;
    for (uint32_t i = 0; i < degree && !scanner->has_failed; i++)
      read_edge(reader, vertex.number);
  }
  if (size.number == 0)
    fc2_fail(scanner, size.span, "there must be at least the initial vertex");
  if (scanner->token.kind != FC2_END && scanner->token.kind != FC2_NET)
    fc2_fail(scanner, scanner->token.span,
             "expected `vertex`, `net` or the end, since `edges` promised no more");
  if (count < size.number)
    fc2_fail(scanner, size.span, "the net lists only %" PRIu32 " of these vertices", count);
}

static void read_net(struct reader *reader, struct span start) {
  struct fc2_scanner *scanner = reader->scanner;
  fc2_read_tables(&reader->tables, FC2_LOCAL);
  read_fields(reader, OWNER_NET);
  if (reader->is_network)
    fc2_fail(
        scanner, start,
        "this net is a network with synchronisation vectors, and only an automaton can be read");
  if (!fc2_accept(scanner, FC2_VERTICES))
    fc2_fail(scanner, scanner->token.span, "expected `vertice` and the number of vertices");
  read_vertices(reader);
  if (!reader->initial.has_number)
    fc2_fail(scanner, start, "this net names no initial vertex, as in `logic \"initial\">0`");
  else if (check_vertex(reader, reader->initial.number))
    reader->lts->initial = reader->initial.number.number;
}

static void skip_to(struct fc2_scanner *scanner, enum fc2_kind kind) {
  while (scanner->token.kind != kind && scanner->token.kind != FC2_END)
    (void)fc2_advance(scanner);
}

static void read_file(struct reader *reader) {
  struct fc2_scanner *scanner = reader->scanner;
  if (fc2_accept(scanner, FC2_VERSION))
    (void)fc2_accept(scanner, FC2_STRING);
  if (fc2_accept(scanner, FC2_DECLARATIONS))
    skip_to(scanner, FC2_NETS);
  if (!fc2_accept(scanner, FC2_NETS))
    fc2_fail(scanner, scanner->token.span,
             "expected the start of an FC2 file: `nets` and their number");
  const struct fc2_token size = fc2_expect_number(scanner, "the number of nets");
  fc2_read_tables(&reader->tables, FC2_GLOBAL);
  read_fields(reader, OWNER_FILE);
  if (size.number > 1 && !reader->main.has_number)
    fc2_fail(scanner, size.span,
             "one of several nets must be the main one, as in `hook \"main\">0`");
  for (uint32_t next = 0; scanner->token.kind == FC2_NET; skip_to(scanner, FC2_NET)) {
    const struct fc2_token net = read_index(scanner, next);
    if (!reader->main.has_number || net.number == reader->main.number.number) {
      read_net(reader, net.span);
      return;
    }
    next = net.number + 1;
  }
  fc2_fail(scanner, scanner->token.span, "expected `net %" PRIu32 "`", reader->main.number.number);
}

bool fc2_read(struct aut_input input, struct lts *lts, struct alphabet *alphabet,
              struct aut_dialect *dialect, struct effort *effort) {
  struct fc2_scanner scanner;
  struct reader reader = {&scanner, {.scanner = &scanner}, lts, alphabet, .dialect = dialect};
  *lts = (struct lts){0};
  fc2_scanner_open(&scanner, input, effort);
  read_file(&reader);
  vd__text_free(&scanner.bytes);
  fc2_tables_free(&reader.tables);
  free(reader.behaviours.items);
  lts->label_count = alphabet_size(alphabet);
  const bool is_read = !scanner.has_failed && lts_build(lts, &reader.builder, effort);
  lts_builder_free(&reader.builder);
  return is_read;
}
