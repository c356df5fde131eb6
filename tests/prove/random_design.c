/* random-design SEED MODEL SPEC: writes a small model with a `main`, and specs of its parts.
 *
 * A front passes each message to a cell, which computes and reports. Each spec repeats the cell's
 * computation, from the same seed, but may slip in one constant or operator. So some hold, some
 * fail at once, and some fail only for rare values or where Java's integers wrap. */
#include <stdbool.h>

#include "tests/prove/generator.h"

static bool is_spec;
static unsigned slip; /* counts down to the choice that goes wrong */

static const char *choose(const char *const *forms, size_t count) {
  const size_t choice = below(count);
  return forms[--slip == 0 ? (choice + 1) % count : choice];
}

/* A slip takes the next form, which has the same signs. */
#define ALIKE(...) \
  choose((const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static const char *number_form(unsigned depth) {
  if (depth == 0 || below(3) == 0)
    return ALIKE("a", "n", "b", "1", "a", "2", "n", "0", "100");
  if (below(4) == 0)
    return ALIKE("(N / 2)", "(N % 3)", "(N * 2)", "(-N)");
  return ALIKE("(N + N)", "(N - N)");
}

static const char *truth_form(unsigned depth) {
  if (depth == 0)
    return ALIKE("f", "(!f)", "(n > 0)", "(n >= 0)", "(a == b)", "(a <= b)");
  if (below(3) == 0)
    return ALIKE("(T && T)", "(T || T)");
  return ALIKE("(N < N)", "(N <= N)", "(N == N)", "(N != N)");
}

static const char *statement_form(unsigned depth) {
  if (depth > 0 && below(3) == 0)
    return ANY("if (T) { S }\n", "if (T) { S } else { S }\n");
  switch (below(7)) {
  case 0:
    return is_spec ? "b = N\n" : "b = (byte) N;\n";
  case 1:
    return is_spec ? "b = N % 50\n" : "b = (byte) (N % 50);\n";
  case 2:
    return is_spec ? "f = T\n" : "f = T;\n";
  case 3:
  case 4:
    return is_spec ? "a = N % 7\n" : "a = N % 7;\n";
  default:
    return is_spec ? "owed += N\n" : "sink.out(N);\n";
  }
}

/* N is a number, T a truth and S a statement. */
static const char *form_of(char sign, unsigned depth) {
  return sign == 'N'   ? number_form(depth)
         : sign == 'T' ? truth_form(depth)
         : sign == 'S' ? statement_form(depth)
                       : NULL;
}

/* The same for each call with one `plot`, but for a slip. */
static void write_handlers(uint64_t plot, bool may_slip) {
  slip = may_slip && below(2) ? 1 + below(12) : 0;
  const uint64_t later = seed;
  seed = plot;
  for (int i = 0; i < 2; i++) {
    fprintf(out, is_spec ? "on react m%d(n) {\n" : "msgsrv m%d(byte n) {\n", i);
    expand("SS}\n", 2);
  }
  seed = later;
}

static void write_model(uint64_t plot) {
  fputs("reactiveclass Sink(30) { msgsrv out(int v) {} }\n"
        "reactiveclass Cell(3) { knownrebecs { Sink sink; }\n"
        "statevars { int a; byte b; boolean f; }\n"
        "Cell(byte start) { b = start; }\n",
        out);
  write_handlers(plot, false);
  fprintf(out,
          "}\nreactiveclass Front(3) { knownrebecs { Sink sink; }\n"
          "statevars { Cell cell; byte seed; }\n"
          "Front(byte start) { seed = start; }\n"
          "void open(byte n) { if (cell == null%s) cell = new Cell(sink):(seed); }\n"
          "msgsrv m0(byte n) { open(n); cell.m0(n); }\n"
          "msgsrv m1(byte n) { open(n); cell.m1(n); }\n}\n",
          below(6) ? "" : " || n == 100");
  fputs("reactiveclass Driver(1) { knownrebecs { Sink sink; } statevars { Front front; }\n"
        "Driver() { front = new Front(sink):((byte) ?(-1, 0, 2, 100)); self.go(3); }\n"
        "msgsrv go(int left) { byte n = (byte) ?(-1, 0, 2, 100);\n"
        "if (?(true, false)) front.m0(n); else front.m1(n);\n"
        "if (left > 1) self.go(left - 1); }\n}\n"
        "main { Sink sink():(); Driver driver(sink):(); }\n",
        out);
}

static void write_spec(const char *heading, uint64_t plot) {
  fprintf(out, "spec %s {\nvar a = 0\nvar b: int = start\nvar f = false\nvar owed: bag<int>\n",
          heading);
  write_handlers(plot, true);
  fputs("on emit s.out(v) { require s == sink; take owed[v] }\neventually empty owed\n", out);
}

static void write_specs(uint64_t plot) {
  is_spec = true;
  write_spec("Computes for Cell", plot);
  fputs("invariant self.a == a && self.b == b && self.f == f\n", out);
  fprintf(out, "invariant %s\n}\n",
          below(4) ? "a > -7 && a < 7"
                   : ANY("a > -7 && a < 6", "a >= 0 && a < 7", "a != 3 && a * a < 49"));
  if (below(2)) {
    write_spec("Inner for component Cell", plot);
    fputs("}\n", out);
  }
  write_spec("Outer for component Front", plot);
  fputs("}\nspec Passes for Front {\nvar own: Cell\n"
        "state Idle { on react m0(n) -> Holding(0, n)\non react m1(n) -> Holding(1, n) }\n"
        "state Holding(kind: int, held: int) pending {\n"
        "on create c: Cell(s, n) { require own == null && s == sink && n == start; own = c }\n"
        "on emit (c: Cell).m0(n) { require c == own && kind == 0 && n == held } -> Idle\n"
        "on emit (c: Cell).m1(n) { require c == own && kind == 1 && n == held } -> Idle\n}\n"
        "invariant self.cell == own\n}\n",
        out);
}

int main(int count, char **arguments) {
  return generate(count, arguments, write_model, write_specs);
}
