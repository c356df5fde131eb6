#!/bin/sh
# The flight recorder: when it saves, and what can be made of its files.
# shellcheck source=tests/trace/helpers.sh
. "$(dirname "$0")/helpers.sh"

export VEDETTE_SPEC="$spec" VEDETTE_TRACE=run.vdt VEDETTE_TRACE_LAST=16K

# fly STATUS STEP...: a run in an empty directory.
fly() {
  rm -f run*.vdt
  verdict=$1
  shift
  expect "$verdict" "$depot" "$@"
}

# saved FEWEST [MOST]
saved() {
  count=$(find . -name 'run*.vdt' | wc -l)
  if [ "$count" -lt "$1" ] || [ "$count" -gt "${2:-$1}" ]; then fail "$count files were saved"; fi
}

# offline STATUS FILE: the trace and its export get that verdict, and every actor has its path.
offline() {
  expect 0 "$vedette" show "$2"
  never_said '<actor\|warning'
  "$vedette" show --format jsonl "$2" >export.jsonl
  expect "$1" "$vedette" check "$spec" export.jsonl
  expect "$1" "$vedette" check "$spec" "$2"
  never_said 'checking stopped'
}

fly 0 traffic 50
saved 0

fly 0 traffic 1 save 1
said 'save: OK'
said 'saved the trace ".*/run-1.vdt" after a request'
[ "$(stat -c %a run-1.vdt)" = 600 ] || fail "the file is not private"
offline 3 run-1.vdt
said 'the trace is cut: the flight recorder'
never_said 'lacks its beginning'

# Files from an earlier run stay as they are.
cp run-1.vdt kept
expect 0 "$depot" traffic 100 save 1 traffic 37 save 1 traffic 11 save 1
saved 4
cmp kept run-1.vdt
for file in run-2.vdt run-3.vdt run-4.vdt; do
  [ "$(wc -c <$file)" -lt 30000 ] || fail "$file is too large"
  offline 3 $file
  said 'lacks its beginning'
  said ' 0 violations'
done
for format in mermaid perfetto; do expect 0 "$vedette" show --format $format run-4.vdt; done
expect 0 "$vedette" show --stats run-4.vdt

# The offending message was sent long before the window begins.
VEDETTE_TRACE_LAST=200K
fly 1 hold 1 traffic 1500 rude 1 traffic 1500 hold 0
said 'after a violation'
saved 1
expect 0 "$vedette" show run-1.vdt
said 'create /elder: Counter'
said 'react / -> /elder.add(n: 1501, note: "rude")'
never_said 'emit .*"rude"'
offline 1 run-1.vdt
said 'violation of Polite'
said ' 1 violation;'
VEDETTE_TRACE_LAST=16K

fly 1 traffic 100 newcomer 5
offline 1 run-1.vdt
said 'violation of InOrder'
said ' 1 violation;'

# The class of an actor that stopped long before the horizon is not guessed.
fly 0 bury 1 traffic 400 bury 0 save 1
echo 'spec Quiet { on emit (v: Vault).greet() { require false } }' >quiet.vd
expect 3 "$vedette" check quiet.vd run-1.vdt
said 'a spec asks the class of an actor that the trace does not have'

# What is found as the actors stop, and a violation that aborts.
fly 1 owe 1
saved 1
offline 1 run-1.vdt
said 'violation of Repaid'
export VEDETTE_ON_VIOLATION=abort
fly 134 traffic 100 rude 1
unset VEDETTE_ON_VIOLATION
saved 1
offline 1 run-1.vdt

# What is found only once the run has ended.
echo 'spec Last { state Waiting pending { on react owe() -> Done }; state Done {} }' >last.vd
for VEDETTE_ON_VIOLATION in log abort; do
  export VEDETTE_ON_VIOLATION VEDETTE_SPEC=last.vd
  fly "$([ $VEDETTE_ON_VIOLATION = log ] && echo 1 || echo 134)" traffic 1
  saved 1
  expect 1 "$vedette" check last.vd run-1.vdt
  never_said 'is cut'
done
unset VEDETTE_ON_VIOLATION VEDETTE_SPEC

fly 0 crash 1
said 'after a failure'
expect 0 "$vedette" show run-1.vdt
said 'react / -> /#1.crash()'

# A storm is rationed, and leaves the other causes their own shares.
export VEDETTE_SPEC="$spec"
fly 1 crash 1000 rude 1 beg 1000
said 'after a violation'
said 'accepted: [3-9]$'
saved 2 20

export VEDETTE_TRACE_MAX=1500
fly 0 traffic 1 save 20
unset VEDETTE_TRACE_MAX
said 'save: VD_ETRACE'
said 'size limit'
[ "$(find . -name 'run*.vdt' -exec cat {} + | wc -c)" -le 1500 ] || fail "the files outgrew their limit"

expect 2 env VEDETTE_TRACE=missing/run.vdt "$depot"
said '^vedette: cannot create the trace "missing/run.vdt": No such file'
[ "$(wc -l <out)" -eq 1 ] || fail "the error is not one whole line"
expect 2 env VEDETTE_TRACE= "$depot"
said 'VEDETTE_TRACE_LAST needs VEDETTE_TRACE'
expect 0 env VEDETTE_TRACE_LAST= "$depot" save 1
said 'save: VD_ENOENT'
