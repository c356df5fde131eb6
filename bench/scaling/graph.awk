# Writes in.aut, of the given `shape` and with `n` states, and properties of it. In other.aut, the
# last edge has another label, and less.aut lacks it.
function edge(from, name, to,  line) {
  line = "(" from ",\"" name "\"," to ")"
  print line >"in.aut"
  if (--left) print line >"less.aut"
  print (left ? line : "(" from ",odd," to ")") >"other.aut"
}

function any(count) { return int(rand() * count) }
function label(count) { return any(shape == "silent" ? 3 : 5) ? "a(" any(count) ")" : "tau" }

BEGIN {
  srand(1)
  left = (shape == "chain" || shape == "fan" ? 2 : 5) * n
  print "des (0," left "," n ")" >"in.aut"
  print "des (0," left "," n ")" >"other.aut"
  print "des (0," left - 1 "," n ")" >"less.aut"
  for (i = 0; i < n; i++) {
    if (shape == "chain") {
      edge(i, i % 3 ? "a(0)" : "tau", i + 1 < n ? i + 1 : i)
      edge(i, i + 1 < n ? "a(2)" : "a(1)", i)
    } else if (shape == "fan") {
      edge(0, i % 2 ? "a(" i ")" : "tau", i)
      edge(i, "a(" int(i / 2) ")", 0)
    } else {
      edge(i, "a(0)", (i + 1) % n)
      for (j = 0; j < 4; j++) edge(i, label(shape == "labels" ? n : 8), any(n))
    }
  }
  print "property Live = AG <true> true\nproperty Recurs = AG EF <a(1)> true" >"in.vd"
}
