#!/bin/sh
# Ctrl-C ends long work as inconclusive, and leaves no process and no partial file.
#   interrupt.sh VEDETTE BANK SPECS_DIR
# shellcheck source=../common.sh
. "$(dirname "$0")/../common.sh"
vedette=$(realpath "$1") bank=$(realpath "$2") specs=$(realpath "$3")
cd "$scratch"

soon() {
  tries=0
  until "$@"; do
    [ $((tries += 1)) -lt 1000 ] || fail "it never came that $*"
    sleep 0.01
  done
}

catches_interrupts() {
  [ "$(readlink "/proc/$job/exe")" = "$vedette" ] && grep -q '^SigCgt:.*[2367abef]$' "/proc/$job/status"
}

has_opened() {
  [ -n "$(find "/proc/$job/fd" -lname "*/$1")" ]
}

# The shell would have a command in the background ignore SIGINT, and nohup would SIGHUP.
start() {
  env --default-signal=HUP,INT,TERM "$vedette" "$@" >output 2>&1 3>&- &
  job=$!
  soon catches_interrupts
}

# ends_with SIGNAL STATUS [TEXT]
ends_with() {
  status=0
  kill -s "$1" "$job"
  wait "$job" || status=$?
  [ $status -eq "$2" ] || fail "the status is $status"
  [ -z "${3-}" ] || grep -q -- "$3" output || fail "it does not say: $3"
  [ -z "$(find . -name '.vedette-*')" ] || fail 'a draft is left'
}

# Makes a pipe with the file `start` in it. It stays open, so whoever reads it waits for more.
feed() {
  rm -f "$1"
  mkfifo "$1"
  exec 3<>"$1"
  cat start >&3
}

printf 'event open(id: int)\nevent close(id: int)
spec Closes { state Shut { on open(_) -> Open }  state Open pending { on close(_) -> Shut } }\n' >doors.vd
echo '{"event": "open", "id": 1}' >start
feed doors.jsonl
start check --junit report.xml doors.vd doors.jsonl
ends_with INT 3 '^inconclusive: .* 0 violations; the check was interrupted'
grep -q 'type="inconclusive"' report.xml

VEDETTE_TRACE=run.vdt "$bank" >output 2>&1
head -c 2000 run.vdt >start
feed piped.vdt
start check --json "$specs/bank/bank.vd" piped.vdt
ends_with TERM 3 '"verdict": "inconclusive"'

feed piped.vdt
start show --stats piped.vdt
soon has_opened piped.vdt
soon grep -q '^State:.S' "/proc/$job/status"
ends_with INT 3 'the trace is cut: the reading was interrupted'

# The traces of nodes, before the first has its declarations.
head -c 20 run.vdt >start
feed piped.vdt
start check "$specs/bank/bank.vd" piped.vdt run.vdt
soon has_opened piped.vdt
ends_with INT 3 'interrupted before the trace began'

printf 'des (0,2,2)\n(0,a,1)\n' >start
echo old >kept.aut
for command in 'verify' 'reduce --by strong -o kept.aut' 'export --to aut -o kept.aut'; do
  feed piped.aut
  # shellcheck disable=SC2086 # several words
  start $command piped.aut
  ends_with INT 3 'inconclusive: .*it was interrupted'
done
start compare --json --by weak piped.aut piped.aut
ends_with INT 3 '"inconclusive": \["it was interrupted"\]'

# A search that would not end, with its draft open.
cat >wide.rebeca <<'END'
reactiveclass Counter(2) {
  statevars { int count; }
  Counter() { self.step(); }
  msgsrv step() { count = count + 1; self.step(); }
}
main { Counter a():(); Counter b():(); }
END
has_draft() {
  [ -n "$(find . -name '.vedette-*')" ]
}
for ending in 'INT 3' 'HUP 129'; do
  start export wide.rebeca --to aut -o kept.aut
  soon has_draft
  ends_with "${ending% *}" "${ending#* }"
done
[ "$(cat kept.aut)" = old ]

# Each of these notes its number, and this Z3 never answers.
mkdir bin
printf '#!/bin/sh\necho $$ >>processes\nexec sleep 60\n' >bin/z3
printf '#!/bin/sh\necho $$ >>processes\nexec "%s"\n' "$bank" >bin/bank
chmod +x bin/*
PATH=$scratch/bin:$PATH
interrupt_parent() {
  rm -f processes
  start "$@"
  soon test -s processes
  ends_with INT 3 'it was interrupted'
  while read -r process; do
    [ ! -e "/proc/$process" ] || fail "$1 left a process"
  done <processes
}
interrupt_parent prove "$specs/bank/account.rebeca" "$specs/bank/proof.vd"
interrupt_parent test --allow cycle --time 1h -- bank
interrupt_parent mutate --allow cycle --schedules 100000 -- bank
