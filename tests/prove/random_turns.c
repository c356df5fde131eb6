/* random-turns SEED MODEL SPEC: writes a class that takes a few messages from a driver, and a spec.
 *
 * They are about what lasts from one turn to the next: references and nulls, children, constraints,
 * states and keys. Most forms are harmless, so a run often breaks in only one way, and a proof that
 * overlooks that way goes through. No other rebec passes a null, and only a constraint can fail a
 * cast. None holds back a message of the driver's, since `verify` runs no constraints. Capitals are
 * signs, so all other names are in small letters. */
#include "tests/prove/generator.h"

static const char *statement_form(unsigned depth) {
  if (depth > 1 && below(4) == 0)
    return ANY("if (T) { S }", "if (T) { S } else { S }");
  if (below(8) == 0)
    return ANY("held.poke();", "assertion(T);", "held = null;", "pair[n & 1].poke();");
  return ANY("a = N;", "peer.put(N);", "twin = self;", "held = new kid():();", "pair[a & 1] = K;",
             "if (held != null) peer.meet(held);", "peer.meet(new kid():());", "self.pass(K);",
             "if (twin != null) twin.pass(K);", "(T ? self : other).pass(K);");
}

static const char *handler_form(void) {
  return ANY("on react go(n, _) { v = (v + n) % 3 }", "on react go(n, _) if n != v { v = n } G",
             "on react go(n, _) { assume n in 0..2 } G", "on react go(n, _) { owed += n } G",
             "on emit _.put(n) { owed -= n } G", "on emit _.put(n) { require n != v + 2 }",
             "on emit _.meet(fresh k) G", "on emit _.meet(k) { require k != last; last = k }",
             "on create k: kid { last = k } G", "on react pass(k) { require k != last || v == 0 }",
             "on arrive go(n, _) { v = n } G", "on done G", "on done { owed = {} }");
}

/* S is a statement, N a number, T a truth, K a kid or null, and C a constraint's body. H is a
 * handler, G its transition, and I an invariant or an obligation. */
static const char *form_of(char sign, unsigned depth) {
  switch (sign) {
  case 'S':
    return statement_form(depth);
  case 'N':
    return ANY("n", "a", "0", "1", "(a + n) % 3", "?(0, n)");
  case 'T':
    return ANY("n != 1", "n == a", "a < 2", "held != null", "who == peer");
  case 'K':
    return ANY("held", "null", "new kid():()", "pair[0]");
  case 'C':
    return ANY("return n > 2;", "sink it = (sink) who; return 6 / (a | 1) > 6;",
               "kid it = (kid) who; return pair[n & 1] == it;");
  case 'H':
    return handler_form();
  case 'I':
    return ANY("", "eventually empty owed", "invariant v < 2", "invariant size(owed) < 2",
               "invariant self.a != 2", "invariant last == null || last == self.held");
  case 'G':
    return ANY("", "", "-> one", "-> two");
  default:
    return NULL;
  }
}

static void write_model(uint64_t plot) {
  seed = plot;
  fputs("interface any {}\n"
        "reactiveclass kid implements any(30) { msgsrv poke() {} }\n"
        "reactiveclass sink implements any(30) { msgsrv put(int n) {} msgsrv meet(kid k) {} }\n"
        "reactiveclass subject(30) { knownrebecs { sink peer; subject other; }\n"
        "statevars { int a; kid held; kid[2] pair; subject twin; }\n",
        out);
  expand(ANY("", "subject() { held = new kid():(); pair[0] = held; }\n",
             "msgsrv initial() { held = new kid():(); twin = self; }\n"),
         0);
  expand(ANY("msgsrv pass(kid k) { k.poke(); }\n", "msgsrv pass(kid k) { held = k; }\n"), 0);
  expand(ANY("", "boolean go_disabled(int n, any who) { C }\n"), 0);
  expand(
      below(4)
          ? "msgsrv go(int n, any who) { S S }\n}\n"
          : "msgsrv go(int n, any who) { S assertion(who == null || who instanceof sink); }\n}\n",
      2);
  fputs("reactiveclass driver implements any(1) { knownrebecs { subject it; sink peer; }\n"
        "driver() { self.drive(2); }\n"
        "msgsrv drive(int left) { any who = peer; if (?(true, false)) who = self;\n"
        "it.go(?(0, 1, 2), who); if (left > 1) self.drive(left - 1); }\n}\n"
        "main { sink peer():(); subject it(peer, it):(); driver start(it, peer):(); }\n",
        out);
}

static void write_specs(uint64_t plot) {
  seed = ~plot;
  fputs("spec Keeps for subject", out);
  expand(ANY(" {\non react go {}\n",
             " {\nvar v = 0\nvar last: kid\nvar owed: bag<int>\nI\n"
             "state one { H }\nstate two { H }\notherwise ignore\n",
             " {\nvar v = 0\nvar last: kid\nvar owed: set<int>\n"
             "state one { H }\nstate two final\nH\n",
             " each (n: int) {\nvar v = 0\nvar last: kid\nvar owed: bag<int>\n"
             "state one { on react go(n, _) { v = 1 } G }\nstate two { H }\notherwise ignore\n"),
         0);
  fputs("}\n", out);
}

int main(int count, char **arguments) {
  return generate(count, arguments, write_model, write_specs);
}
