/* random-values SEED MODEL SPEC: writes one turn that computes with every kind of value, first in
 * the spec and then in the model, and folds all that it sees into a digest.
 *
 * The model needs `-D Input`, and the spec the constants Input, Digest and Agrees. Capitals are
 * signs, so all other names are in small letters. */
#include <stdbool.h>

#include "tests/prove/generator.h"

static bool is_spec;

/* A fault hides the digest, so the forms that may have one are rare. */
static bool is_rash(void) {
  return below(24) == 0;
}

static const char *spec_number(unsigned depth) {
  if (depth == 0)
    return ANY("A", "A", "i", "r", "p.0", "o.v", "d[A]", "b[A]", "size(q)", "size(m)");
  if (is_rash())
    return ANY("(N / N)", "(N % N)", "(1 << N % 4)", "m[N]", "l[N]", "q.first", "l.last", "min(S)",
               "max(L)", "w[N].first", "(sum x in s: 6 / x)");
  switch (below(4)) {
  case 0:
    return ANY("(N + N)", "(N - N)", "(N * -3)", "(N * n)", "(N / 2)", "(N / -3)", "(N % 3)",
               "(N % -4)", "(N / (n * 2 + 1))", "(N % (n * 2 - 1))", "(-N)", "abs(N)", "min(N, N)",
               "max(N, N)");
  case 1:
    return ANY("(N & 6)", "(N | -4)", "(N ^ N % 5)", "(~N)", "(N >> 1)", "(N << (N & 3))",
               "(N >> (N & 3))", "(T ? N : N)", "twice(N)", "P.0", "O.v");
  case 2:
    return ANY("size(S)", "size(B)", "size(L)", "B[N]", "d[N]", "size(w[N])", "u[N][N]",
               "(A in m ? size(m) : 7)", "(n in m ? m[n] : 7)", "(size(l) > 1 ? l[1] : 7)",
               "(size(q) > 0 ? q.first - q.last : 7)", "(sum x in L: x + A)", "(sum x in b: x)",
               "(sum x in A % 2..A % 4: x)", "max([N, N])");
  default:
    return spec_number(0);
  }
}

static const char *spec_truth(unsigned depth) {
  if (depth == 0)
    return ANY("f", "p.1", "(U)", "(U)", "(A == A)", "(A in s)", "(e == red)", "(o == one(A))");
  if (is_rash())
    return ANY("(forall x in s: m[x] > A)", "(exists x in l: 6 / x > A)",
               "(forall x in 0..2: l[x] != A)");
  switch (below(4)) {
  case 0:
    return ANY("(T && T)", "(T || T)", "(!T)", "(T ^ T)", "(T == T)", "(N < N)", "(N >= N)",
               "(N in N..N)", "(n != 0 && 6 / n > N)", "(n not in m || m[n] > N)");
  case 1:
    return ANY("(O == O)", "(O != O)", "(P == P)", "(E < E)", "(E == E)", "(W == W)", "(R == R)",
               "(S == S)", "(B == B)", "(L != L)", "(m == d)", "((O, L) == (O, L))");
  case 2:
    return ANY("(A in S)", "(A in S)", "(N in B)", "(N in L)", "(N in q)", "(N in d)", "(N in w)",
               "(N in u)", "(P in c)", "(O in [O, O])", "(R in {R})");
  default:
    return ANY("(forall x in S: x > A)", "(exists x in B: x == A)", "(forall x in L: x in s)",
               "(exists x in A..A: x in b)", "(forall x in m: m[x] >= A)",
               "(exists (x, y) in c: y && x < A)", "(forall x in s: exists y in l: y >= x)",
               "(exists x in w: A in w[x])");
  }
}

static const char *spec_statement(unsigned depth) {
  if (is_rash())
    return ANY("take s[N]", "take b[N]", "take q[N]", "take q", "take m[N]", "take w[N].first",
               "m[N] += N", "l[N] = N", "q.last = N", "r = N", "r += N");
  switch (below(depth > 1 ? 6 : 5)) {
  case 0:
    return ANY("i = N % 50", "i -= N % 9", "i /= 2", "r = (N & 3) - 1", "f = T", "f ^= T", "p = P",
               "p.1 = T", "o = O", "o.v = N % 9", "e = E", "t = W");
  case 1:
    return ANY("s += N", "s -= N", "s = S", "s += S", "s -= L", "b += N", "b -= N", "b = B",
               "b += L", "b -= s", "c += P", "delete c[P]");
  case 2:
    return ANY("l += N", "l -= N", "l = L", "l += L", "delete l.first", "q += N", "q -= N",
               "q -= L", "delete q", "if size(l) > 0 { l[size(l) - 1] += N }");
  case 3:
    return ANY("m[N] = N", "delete m[N]", "m -= [N, N]", "m = d", "d = m", "d[N] += N", "d[N]--",
               "w[N] += N", "w[A] -= A", "w[N] = {}", "delete w[A].first", "u[N][N] += N",
               "delete u[A][A]");
  case 4:
    return ANY("h = fold(h, N)", "h = fold(h, T ? 1 : 0)");
  default:
    return ANY("if T { Z }", "if T { Z; Z } else { Z }", "for z in [A, A] { i += z; Z }",
               "for z in 1..A % 3 { Z }", "for z in s { s -= z; b += z }", "for z in l { l += z }");
  }
}

static const char *spec_form(char sign, unsigned depth) {
  const bool is_leaf = depth == 0 || below(2) == 0;
  switch (sign) {
  case 'N':
    return spec_number(depth);
  case 'T':
    return spec_truth(depth);
  case 'U':
    return ANY("n > 0", "n != 1", "n % 2 == 0");
  case 'Z':
    return spec_statement(depth);
  case 'S':
    return is_leaf ? ANY("s", "{A, A}", "(m | d)", "(d - m)")
                   : ANY("(S | S)", "(S & S)", "(S - S)", "(m & S)", "(T ? S : S)", "(T ? S : S)");
  case 'B':
    return is_leaf ? "b" : ANY("(B | [N, N])", "(B & [A, A, A])", "(B - [A])", "(T ? B : B)");
  case 'L':
    return is_leaf ? "l" : ANY("[N, N]", "[A]", "(T ? L : L)");
  case 'P':
    return is_leaf ? "p" : ANY("(N, T)", "(A, f)", "(T ? P : P)");
  case 'O':
    return is_leaf ? ANY("o", "one(A)") : ANY("one(N)", "(T ? O : O)");
  case 'E':
    return is_leaf ? ANY("e", "red", "green") : "(T ? E : blue)";
  case 'W':
    return is_leaf ? ANY("t", "\"\"", "\"a\"") : "(T ? W : \"b\")";
  case 'R':
    return is_leaf ? "peer" : "(T ? R : null)";
  default:
    return NULL;
  }
}

static const char *model_number(unsigned depth) {
  if (depth == 0)
    return ANY("A", "A", "i", "b", "c", "row[1]", "2147483647", "-2147483648", "200", "40000");
  if (is_rash())
    return ANY("(N / N)", "(N % N)", "row[N]", "grid[A][A]");
  if (below(2))
    return ANY("(N + N)", "(N - N)", "(N * 77)", "(N * n)", "(N / -1)", "(N / 3)", "(N % -5)",
               "(N % (n * 2 + 1))", "(- N)", "(~N)", "(N & 109)", "(N | b)", "(N ^ -9)", "(N << A)",
               "(N >> 33)", "(N >>> A)");
  return ANY("((byte) N)", "((short) N)", "((char) N)", "(T ? N : N)", "row[N & 1]", "(b++)",
             "(--c)", "(i += N)", "grid[A & 1][A & 1]", "total(N & 3)", "first(row)");
}

static const char *model_truth(unsigned depth) {
  if (depth == 0)
    return ANY("f", "(n > 0)", "(b < A)", "(to == null)", "(t == \"a\")", "(to instanceof sink)");
  return ANY("(T && T)", "(T || T)", "(T -> T)", "(!T)", "(T ^ T)", "(N < N)", "(N == N)",
             "(n != 0 && 6 / n > N)");
}

static const char *model_statement(unsigned depth) {
  if (is_rash())
    return ANY("to.put(N);", "assertion(T);", "row[N] = N;", "if (T) return;");
  if (depth < 2 || below(3) > 0)
    return ANY("peer.put(N);", "peer.put(N);", "i = N;", "b = (byte) N;", "b += N;", "c -= N;",
               "f = T;", "row[A & 1] = N;", "grid[A & 1] = row;", "row = grid[A & 1];",
               "grid[1][A & 1] += N;", "to = T ? peer : null;", "t = T ? \"a\" : \"\";");
  return ANY("if (T) { Z } else { Z }", "switch (A) { case 0: Z case 1: Z break; default: Z }",
             "for (int z = 0; z < (A & 3); z++) { if (T) continue; Z }",
             "for (int z = 0; z < 2; z++) { Z if (T) break; }", "do { Z } while (false);");
}

/* A is a small number and Z a statement. N is a number, T a truth, U one that depends on the input,
 * S a set, B a bag, L a list, P a pair, O a record of one field, E an enumerator, W a string and R
 * a reference. */
static const char *form_of(char sign, unsigned depth) {
  if (sign == 'A')
    return ANY("n", "n", "(n + 1)", "0", "1", "2", "(-1)");
  if (is_spec)
    return spec_form(sign, depth);
  return sign == 'N'   ? model_number(depth)
         : sign == 'T' ? model_truth(depth)
         : sign == 'Z' ? model_statement(depth)
                       : NULL;
}

static void write_model(uint64_t plot) {
  seed = plot;
  fputs("env int Input;\n"
        "reactiveclass sink(99) { msgsrv put(int v) {} }\n"
        "reactiveclass subject(2) { knownrebecs { sink peer; }\n"
        "int total(int n) { if (n <= 0) return 0; return n + total(n - 1); }\n"
        "int first(int[2] row) { return row[0]++; }\n"
        "msgsrv stir() {}\n"
        "msgsrv go(int n) {\n"
        "int i = n; byte b = 127; char c; boolean f; String t; sink to = peer;\n"
        "int[2] row = {n, 5}; int[2][2] grid = {{1}, {2, n}};\n",
        out);
  expand("Z\nZ\nZ\npeer.put(i + b + c + row[0] + grid[1][0]);\n} }\n", 3);
  fputs("reactiveclass driver(1) { driver(subject it) { it.go(Input); } }\n"
        "main { sink peer():(); subject it(peer):(); driver start():(it); }\n",
        out);
}

/* One of these outlasts the turn, so that the proof knows its value only by an `assume`. */
static const struct {
  const char *name;
  const char *type;
  const char *first;
} variables[] = {
    {"i", "int", "3"},
    {"r", "-1..2", "1"},
    {"f", "bool", "true"},
    {"e", "hue", "green"},
    {"t", "string", "\"a\""},
    {"p", "(int, bool)", "(2, false)"},
    {"o", "one", "one(1)"},
    {"s", "set<int>", "{0, 2}"},
    {"b", "bag<int>", "[1, 1, 2]"},
    {"l", "list<int>", "[2, 1, 2]"},
    {"q", "queue<int>", "[0, 1]"},
    {"c", "set<(int, bool)>", "{(1, true)}"},
    {"m", "map<int, int>", "{}"},
    {"d", "map<int, int> default 4", "{}"},
    {"w", "map<int, queue<int>>", "{}"},
    {"u", "map<int, map<int, int>> default -1", "{}"},
};

/* What every turn looks at in the end, so that each kind of value counts. */
static const char *const sights[] = {"N",
                                     "N",
                                     "T ? 1 : 0",
                                     "T ? 1 : 0",
                                     "members(U ? S : S)",
                                     "members(U ? S : S)",
                                     "members(w | u)",
                                     "b[1] + B[A]",
                                     "sum x in L: x",
                                     "O == one(A) ? 1 : 0",
                                     "P == P ? 1 : 0",
                                     "E < E ? 1 : 0",
                                     "W == W ? 1 : 0",
                                     "i + r + d[A]",
                                     "size(m) + size(q) + size(c)"};

static void declare(size_t place) {
  fprintf(out, "var %s: %s = %s\n", variables[place].name, variables[place].type,
          variables[place].first);
}

static void write_specs(uint64_t plot) {
  seed = ~plot;
  is_spec = true;
  const size_t lasting = below(COUNT_OF(variables));
  const char *name = variables[lasting].name;
  fputs("record one { v: int }\nenum hue { red, green, blue }\n"
        "function twice(x: int) { let y = x; x + y }\n"
        "function members(s: set<int>) = sum x in 0..3: (x - 1 in s ? 1 << x : 0)\n"
        "function fold(h: int, x: int) = h * 2 + x\n"
        "spec Computes for subject {\n",
        out);
  declare(lasting);
  fprintf(out, "on react stir { var zero: %s; %s = zero }\n", variables[lasting].type, name);
  fprintf(out, "state Idle { on react go(n) {\nassume n == Input && %s == %s\nvar h = 0\n", name,
          variables[lasting].first);
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    if (i != lasting)
      declare(i);
  expand("m[1] = n; m[n] = 2; d[2] = 0; w[1] += n; w[2] += n; w[A] -= A\nZ\nZ\nZ\nZ\nZ\nZ\n", 3);
  for (size_t i = 0; i < COUNT_OF(sights); i++) {
    fputs("h = fold(h, ", out);
    expand(sights[i], 2);
    fputs(")\n", out);
  }
  fputs("-> Busy(h)\n} }\n"
        "state Busy(h: int) {\non emit _.put(v) -> Busy(fold(h, v))\n"
        "on done { require (h == Digest) == Agrees } -> Idle\n}\n"
        "otherwise ignore\n}\n",
        out);
}

int main(int count, char **arguments) {
  return generate(count, arguments, write_model, write_specs);
}
