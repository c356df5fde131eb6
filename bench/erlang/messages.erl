%% The workloads that measure a message: ping-pong, ring, counting, fan-in, big and crowded.
-module(messages).
-export([plan/2]).
-import(common, [collect/1, expect_many_senders/0, next_random/1, pick/2, sum_to/1]).

-define(LINKS, 100).
-define(SENDERS, 100).
-define(PEERS, 120).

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
plan(Name, Scaled) when Name =:= "big"; Name =:= "crowded" ->
    N = Scaled(10000),
    {message, 2 * ?PEERS * N, ?PEERS * sum_to(N), fun() -> big(N) end};
plan(_, _) -> unknown.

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
