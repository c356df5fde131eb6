#!/bin/sh
# Shows the main job on the server example: a clean run, a planted fault flagged live, and the same
# fault found offline in the recording.
#   demo.sh VEDETTE SERVER
set -eu
vedette=$(realpath "$1")
server=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")/../specs/server/server.vd" "$scratch"
cd "$scratch"
ln -s "$server" "$vedette" .

# Explains a command, shows it, runs it and insists on its exit status.
step() {
  printf '\n== %s\n$ %s\n' "$1" "$3"
  status=0
  sh -c "$3" 2>&1 || status=$?
  echo "(exit status $status)"
  [ "$status" = "$2" ]
}

step 'A correct server on four threads, checked live' 0 \
  'VEDETTE_THREADS=4 VEDETTE_SPEC=server.vd ./server'
step 'A worker gives one wrong answer: flagged live, and recorded' 1 \
  'VEDETTE_THREADS=4 VEDETTE_SPEC=server.vd VEDETTE_TRACE=run.vdt ./server --fault wrong-response'
step 'The same fault, found offline in the recording' 1 './vedette check server.vd run.vdt'
step 'How the recording begins' 0 './vedette show run.vdt | head -n 8'
