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

is_asleep() {
  grep -q '^State:.S' "/proc/$job/status"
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

# interrupt_show TEXT ARGUMENT...: once it has read all that there is.
interrupt_show() {
  text=$1
  shift
  feed piped.vdt
  start show piped.vdt "$@"
  soon has_opened piped.vdt
  soon is_asleep
  ends_with INT 3 "$text"
}
cut='the trace is cut: the reading was interrupted'
echo old >kept.jsonl
cp run.vdt start
interrupt_show "$cut" --stats
interrupt_show "$cut" --actor /nobody
interrupt_show "$cut" --causes 1000000
interrupt_show "$cut" --causes 10
says '10  '
interrupt_show '"verdict":"inconclusive",.*"cut":"the reading was interrupted"}$' --json
interrupt_show 'Note over a0: the trace is cut' --format mermaid
interrupt_show "$cut" --format perfetto
says '"name":"withdraw"'
interrupt_show 'the page is cut after event [1-9].*</script>$' --html --spec "$specs/bank/bank.vd"
interrupt_show '{"end":"cut"' --format jsonl
mv output cut.jsonl
has_status 3 "$vedette" check "$specs/bank/bank.vd" cut.jsonl
says "$cut"
interrupt_show 'kept.jsonl is not written' -o kept.jsonl
[ "$(cat kept.jsonl)" = old ]

# Nobody ever opens this one to write.
mkfifo unopened
start show --json unopened
ends_with TERM 3 '"cut": "the reading was interrupted before the trace began"'

# The wait for a model cannot be ended, so it is killed. That takes a second, which the rest shares.
(
  mkdir aside
  cd aside
  start verify ../unopened
  soon is_asleep
  ends_with TERM 143
) &
aside=$!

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

# A graph that is being written, to a reader who takes one byte and then pauses.
awk 'BEGIN { n = 60000; print "des (0," n "," n ")"; while (n--) print "(" n ",a," (n + 1) % 60000 ")" }' >long.aut
mkfifo graph
for format in aut fc2; do
  "$vedette" export long.aut --to $format >graph 2>output &
  job=$! status=0
  { head -c 1 && kill -s TERM $job && cat; } <graph >part
  wait $job || status=$?
  [ $status -eq 3 ] || fail "the status is $status"
  [ "$(wc -l <part)" -lt 60000 ] || fail "the $format graph was not stopped short"
  says 'the graph is not whole: it was interrupted'
done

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

# Each of these notes its number, and but for the bank never answers.
mkdir bin
printf '#!/bin/sh\necho $$ >>processes\nexec sleep 60\n' >bin/z3
printf '#!/bin/sh\necho $$ >>processes\nexec "%s"\n' "$bank" >bin/bank
cp bin/z3 bin/dot
cp bin/z3 bin/laggard
chmod +x bin/*
PATH=$scratch/bin:$PATH
mkdir temporary
export TMPDIR="$scratch/temporary"
# interrupt_parent TEXT ARGUMENT...
interrupt_parent() {
  text=$1
  shift
  rm -f processes
  start "$@"
  soon test -s processes
  ends_with INT 3 "$text"
  [ -z "$(ls temporary)" ] || fail "$1 left a temporary file"
  while read -r process; do
    [ ! -e "/proc/$process" ] || fail "$1 left a process"
  done <processes
}
interrupt_parent 'it was interrupted' prove "$specs/bank/account.rebeca" "$specs/bank/proof.vd"
interrupt_parent 'it was interrupted' test --allow cycle --time 1h -- bank
interrupt_parent 'it was interrupted' mutate --allow cycle --schedules 100000 -- bank
interrupt_parent 'it was interrupted' test --patience 1h -- laggard
interrupt_parent 'doors.svg is not written' draw doors.vd -o doors.svg
interrupt_parent 'the replay was ended before it began' replay run.vdt -- laggard
wait $aside
