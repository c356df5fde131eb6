# Writes in.rebeca, of the given `shape` and size `n`, and any properties or specs of it.
function put(text) { print text >"in.rebeca" }

# Two dials, with about `n` states together.
function dials() {
  put("reactiveclass Dial(2) {\n  statevars { int at, size; }\n  Dial(int s) { size = s; self.turn(); }\n" \
      "  msgsrv turn() { at = (at + ?(1, 7)) % size; self.turn(); }\n}\n" \
      "main { Dial a():(" int(n / 100) "); Dial b():(100); }")
  print "property { LTL { Moves: G(F(a.at != 0)); } }" >"in.property"
  print "actor Dial(s: int) { turn() }\nspec Turns for Dial {\n  state Idle { on react turn() -> Busy }\n" \
        "  state Busy { on emit (_: Dial).turn() -> Idle }\n  otherwise ignore\n}" >"in.vd"
}

# One token goes round `n` rebecs.
function rebecs(  i) {
  put("reactiveclass Node(2) {\n  knownrebecs { Node next; }\n  statevars { boolean odd; }\n" \
      "  Node(boolean first) { if (first) self.pass(); }\n" \
      "  msgsrv pass() { odd = !odd; next.pass(); }\n}\nmain {")
  for (i = 0; i < n; i++) put("  Node r" i "(r" (i + 1) % n "):(" (i ? "false" : "true") ");")
  put("}")
  print "actor Node(next: Node, first: bool) { pass() }\nspec Passes for Node {\n" \
        "  state Idle { on react pass() -> Busy }\n  state Busy { on emit (_: Node).pass() -> Idle }\n" \
        "  otherwise ignore\n}" >"in.vd"
}

# Each makes the next, and word comes back from the last.
function births() {
  put("reactiveclass Heir(2) {\n  statevars { int left; Heir parent; }\n" \
      "  Heir(int n, Heir p) { left = n; parent = p; self.beget(); }\n" \
      "  msgsrv beget() { if (left > 1) new Heir():(left - 1, self); else self.back(); }\n" \
      "  msgsrv back() { left = 0; if (parent != null) parent.back(); }\n}\n" \
      "main { Heir first():(" n ", null); }")
}

function servers(  i) {
  put("reactiveclass Wide(2) {\n  statevars { int last; }\n  Wide() { self.m0(); }")
  for (i = 0; i < n; i++) put("  msgsrv m" i "() { last = " i "; self.m" (i + 1) % n "(); }")
  put("}\nmain { Wide wide():(); }")
}

function echoes(  i) {
  put("interface Client { msgsrv got(int n); }")
  print "interface Client { got(n: int) }" >"in.vd"
  for (i = 0; i < n; i++) {
    put("reactiveclass E" i "(2) { msgsrv ask(Client c, int n) { c.got(n); } }")
    print "actor E" i " { ask(c: Client, n: int) }\nspec S" i " for E" i " {\n" \
          "  state Idle { on react ask(_, n) -> Owing(n) }\n" \
          "  state Owing(due: int) pending { on emit c.got(n) { require n == due } -> Idle }\n}" >"in.vd"
  }
}

BEGIN {
  if (shape == "dials") dials()
  if (shape == "rebecs") rebecs()
  if (shape == "births") births()
  if (shape == "servers") servers()
  if (shape == "echoes") echoes()
}
