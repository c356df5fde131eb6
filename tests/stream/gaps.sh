#!/bin/sh
# A stream that lacks any part of a run never passes.
# shellcheck source=tests/stream/helpers.sh
. "$(dirname "$0")/helpers.sh"
start_jetstream

ends_with 0 record "$url/holed" 'add 1' 'store 1500' 'add 2'
ends_with 0 check "$url/holed"

# This relay drops its one connection in the middle of the run.
mkfifo answers
launch relay sh -c "nc -Nlvn 127.0.0.1 0 <answers | nc 127.0.0.1 $port | stdbuf -o0 head -c 1000000 >answers"
await relay.out '^Listening on'
launch fetch "$vedette" fetch "nats://127.0.0.1:$(sed -n 's/^Listening on .* //p' relay.out)/holed" some/parts
await fetch.out 'waiting for'
kill "$pid"
expect_exit "$pid" 3
ends_with 3 check some/parts/*.vdt
expect last.out '^inconclusive: .* the trace is cut'

api STREAM.MSG.DELETE.holed '{"seq":3}'
ends_with 3 check "$url/holed"
expect last.out 'the stream lacks bytes [0-9]+ to [0-9]+ of run'
ends_with 3 check --follow "$url/holed"
ends_with 3 "$vedette" fetch "$url/holed" saved

# A whole run beside it does not make up for one with no beginning.
api STREAM.MSG.DELETE.holed '{"seq":1}'
ends_with 3 check "$url/holed"
ends_with 0 record "$url/holed" 'add 1'
ends_with 3 check "$url/holed"
expect last.out 'the beginning of run [0-9a-f]+ is missing'

# In so small pieces, a gap can lie within the declarations.
api STREAM.CREATE.tiny '{"name":"tiny","subjects":["vedette-trace.tiny.*"],"max_msg_size":448}'
ends_with 0 record "$url/tiny" 'add 1'
ends_with 0 check "$url/tiny"
api STREAM.MSG.DELETE.tiny '{"seq":2}'
ends_with 3 check "$url/tiny"

api STREAM.PURGE.holed ''
ends_with 3 check "$url/holed"
expect last.out 'holds no run'

# An idle program is never silent for long, and a killed one is.
start_program "$url/killed"
order 'add 1'
launch follower "$vedette" check --follow --patience 1s "$spec" "$url/killed" 3>&-
follower=$pid
launch interrupted "$vedette" check --follow "$spec" "$url/killed" 3>&-
await_more killed 8
[ ! -s follower.out ] || fail 'the follower gave up a run that was only idle'
kill "$pid"
expect_exit "$pid" 3
expect interrupted.out 'interrupted'
kill -KILL "$program"
ends_with 3 check "$url/killed"
expect_exit "$follower" 3
expect follower.out 'has been silent'

# Its spool says that nothing more will come.
ends_with 0 "$vedette" ship "$url/killed" spool/*
ends_with 3 check --follow "$url/killed"
! grep -q silent last.out || fail 'the follower waited for a run that was over'
