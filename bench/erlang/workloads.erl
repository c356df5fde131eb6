%% The nine workloads in Erlang, with the same sizes and checksums as in C:
%%   erl +S 2 +P 2000000 -noshell -run workloads main ping-pong 1
-module(workloads).
-export([main/1]).

-define(LINKS, 100).
-define(SENDERS, 100).
-define(PEERS, 120).
-define(FAN_OUT, 10).
-define(IDLE_BATCH, 1000).
-define(CALLERS, 100).
-define(LEDGERS, 1000).

main([Name, ScaleText]) ->
    Scale = try list_to_float(ScaleText) catch error:badarg -> list_to_integer(ScaleText) end,
    {Unit, Units, Checksum, Run} = plan(Name, fun(Size) -> max(1, round(Size * Scale)) end),
    erlang:garbage_collect(),
    {Measure, Label} = case Name of
        "idle" -> {fun resident_bytes/0, "bytes"};
        _ -> {fun() -> erlang:monotonic_time(nanosecond) end, "ns"}
    end,
    Before = Measure(),
    Checksum = Run(),
    io:format("~.1f ~s per ~s~n", [(Measure() - Before) / Units, Label, Unit]),
    halt().

%% The unit, how many of it there are, the right checksum, and the function to measure.
plan("ping-pong", Scaled) ->
    N = Scaled(1000000),
    {message, 2 * N, sum_to(N), fun() -> ping_pong(N) end};
plan("ring", Scaled) ->
    N = Scaled(2000000),
    {message, N, N div ?LINKS * sum_to(?LINKS) + sum_to(N rem ?LINKS), fun() -> ring(N) end};
plan("counting", Scaled) ->
    N = Scaled(2000000),
    {message, N, sum_to(N), fun() -> count(1, N) end};
plan("fan-in", Scaled) ->
    N = Scaled(20000),
    expect_many_senders(),
    {message, ?SENDERS * N, ?SENDERS * sum_to(N), fun() -> count(?SENDERS, N) end};
plan("fork-join", Scaled) ->
    N = Scaled(1000000),
    expect_many_senders(),
    {actor, N, sum_to(N), fun() -> fork(self(), N), collect(N) end};
plan("skynet", Scaled) ->
    N = Scaled(1000000),
    {actor, count_branches(N), sum_to(N), fun() -> spawn_branch(1, N), collect(1) end};
plan("big", Scaled) ->
    N = Scaled(10000),
    {message, 2 * ?PEERS * N, ?PEERS * sum_to(N), fun() -> big(N) end};
plan("call", Scaled) ->
    N = Scaled(10000),
    {call, ?CALLERS * N, call_checksum(N), fun() -> call(N) end};
plan("idle", Scaled) ->
    N = Scaled(1000000),
    {actor, N, N, fun() -> idle(N) end}.

%% This about halves the cost of fan-in and fork-join, but slows counting.
expect_many_senders() -> process_flag(message_queue_data, off_heap).

sum_to(N) -> N * (N + 1) div 2.

next_random(Seed) -> Seed * 48271 rem 2147483647.

pick(Seed, Tuple) -> element(Seed rem tuple_size(Tuple) + 1, Tuple).

collect(Count) -> collect(Count, 0).

collect(0, Sum) -> Sum;
collect(Count, Sum) -> receive {add, Value} -> collect(Count - 1, Sum + Value) end.

resident_bytes() ->
    {ok, File} = file:open("/proc/self/status", [read]),
    {ok, Status} = file:read(File, 65536),
    ok = file:close(File),
    {Kibibytes, _} = string:to_integer(string:trim(lists:last(string:split(Status, "VmRSS:")))),
    Kibibytes * 1024.

%% ping-pong

ping_pong(Rounds) -> pinger(spawn(fun ponger/0), Rounds, 0).

pinger(_, 0, Sum) -> Sum;
pinger(Ponger, Round, Sum) ->
    Ponger ! {ping, self(), Round},
    receive {pong, Echo} -> pinger(Ponger, Echo - 1, Sum + Echo) end.

ponger() ->
    receive {ping, Pinger, Round} -> Pinger ! {pong, Round}, ponger() end.

%% ring

ring(Hops) ->
    Tally = self(),
    [First | Rest] = Links =
        [spawn(fun() -> receive {connect, Next} -> relay(Tally, Position, Next) end end)
         || Position <- lists:seq(1, ?LINKS)],
    [Link ! {connect, Next} || {Link, Next} <- lists:zip(Links, Rest ++ [First])],
    First ! {token, Hops, 0},
    collect(1).

relay(Tally, Position, Next) ->
    receive
        {token, 1, Sum} -> Tally ! {add, Sum + Position};
        {token, Hops, Sum} -> Next ! {token, Hops - 1, Sum + Position}, relay(Tally, Position, Next)
    end.

%% counting and fan-in

count(Producers, Count) ->
    Counter = self(),
    [spawn(fun() -> produce(Counter, Count) end) || _ <- lists:seq(1, Producers)],
    collect(Producers * Count).

produce(_, 0) -> ok;
produce(Counter, Value) -> Counter ! {add, Value}, produce(Counter, Value - 1).

%% fork-join

fork(_, 0) -> ok;
fork(Parent, Value) -> spawn(fun job/0) ! {work, Parent, Value}, fork(Parent, Value - 1).

job() -> receive {work, Parent, Value} -> Parent ! {add, Value} end.

%% skynet

spawn_branch(First, Leaves) ->
    Parent = self(),
    spawn(fun() -> Parent ! {add, branch(First, Leaves)} end).

branch(First, 1) -> First;
branch(First, Leaves) ->
    collect(length([spawn_branch(First + Skipped, Share) || {Skipped, Share} <- shares(Leaves)])).

shares(Leaves) ->
    [{Skipped, Share} || I <- lists:seq(0, ?FAN_OUT - 1),
                         Skipped <- [Leaves * I div ?FAN_OUT],
                         Share <- [Leaves * (I + 1) div ?FAN_OUT - Skipped],
                         Share > 0].

count_branches(1) -> 1;
count_branches(Leaves) -> 1 + lists:sum([count_branches(Share) || {_, Share} <- shares(Leaves)]).

%% big

big(Pings) ->
    Tally = self(),
    Peers = [spawn(fun() -> receive {start, All} -> ping_any(Tally, All, Seed, Pings, 0) end end)
             || Seed <- lists:seq(1, ?PEERS)],
    Tuple = list_to_tuple(Peers),
    [Peer ! {start, Tuple} || Peer <- Peers],
    collect(?PEERS).

ping_any(Tally, _, _, 0, Sum) ->
    Tally ! {add, Sum},
    ponger();
ping_any(Tally, Peers, Seed, Round, Sum) ->
    Next = next_random(Seed),
    pick(Next, Peers) ! {ping, self(), Round},
    peer(Tally, Peers, Next, Sum).

peer(Tally, Peers, Seed, Sum) ->
    receive
        {ping, Sender, Round} -> Sender ! {pong, Round}, peer(Tally, Peers, Seed, Sum);
        {pong, Round} -> ping_any(Tally, Peers, Seed, Round - 1, Sum + Round)
    end.

%% call

call(Calls) ->
    Tally = self(),
    Ledgers = list_to_tuple([spawn(fun() -> ledger(0) end) || _ <- lists:seq(1, ?LEDGERS)]),
    Deposit = fun(Seed) -> deposit(pick(Seed, Ledgers), 1) end,
    [spawn(fun() -> Tally ! {add, caller(Deposit, Seed, Calls, 0)} end)
     || Seed <- lists:seq(1, ?CALLERS)],
    collect(?CALLERS).

caller(_, _, 0, Sum) -> Sum;
caller(Deposit, Seed, Left, Sum) ->
    Next = next_random(Seed),
    caller(Deposit, Next, Left - 1, Sum + Deposit(Next)).

call_checksum(Calls) ->
    Balances = atomics:new(?LEDGERS, []),
    Deposit = fun(Seed) -> atomics:add_get(Balances, Seed rem ?LEDGERS + 1, 1) end,
    lists:sum([caller(Deposit, Seed, Calls, 0) || Seed <- lists:seq(1, ?CALLERS)]).

%% What gen_server:call does, without its layers, which would make Erlang look twice as slow.
deposit(Ledger, Amount) ->
    Ref = monitor(process, Ledger),
    Ledger ! {deposit, self(), Ref, Amount},
    receive
        {Ref, Balance} -> demonitor(Ref, [flush]), Balance;
        {'DOWN', Ref, _, _, Reason} -> exit(Reason)
    after 5000 -> exit(timeout)
    end.

ledger(Balance) ->
    receive
        {deposit, From, Ref, Amount} ->
            From ! {Ref, Balance + Amount},
            ledger(Balance + Amount)
    end.

%% idle

idle(0) -> 0;
idle(Count) ->
    Tally = self(),
    Batch = min(Count, ?IDLE_BATCH),
    [spawn(fun() -> Tally ! {add, 1}, receive stop -> ok end end) || _ <- lists:seq(1, Batch)],
    collect(Batch) + idle(Count - Batch).
