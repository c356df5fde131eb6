%% What several workloads need.
-module(common).
-export([call/3, collect/1, expect_many_senders/0, next_random/1, pick/2, sum_to/1]).

%% What gen_server:call does, without its layers, which would make Erlang look twice as slow.
call(Server, Request, Timeout) ->
    Ref = monitor(process, Server),
    Server ! {call, self(), Ref, Request},
    receive
        {Ref, Result} -> demonitor(Ref, [flush]), Result;
        {'DOWN', Ref, _, _, Reason} -> exit(Reason)
    after Timeout -> exit(timeout)
    end.

collect(Count) -> collect(Count, 0).

collect(0, Sum) -> Sum;
collect(Count, Sum) -> receive {add, Value} -> collect(Count - 1, Sum + Value) end.

%% This about halves the cost of fan-in and fork-join, but slows counting.
expect_many_senders() -> process_flag(message_queue_data, off_heap).

next_random(Seed) -> Seed * 48271 rem 2147483647.

pick(Seed, Tuple) -> element(Seed rem tuple_size(Tuple) + 1, Tuple).

sum_to(N) -> N * (N + 1) div 2.
