%% The workloads that send from outside the schedulers: host-sends, and latency idle and under load.
%% The threads that send are in hosts.c.
-module(hosts).
-export([plan/2]).
-nifs([nanoseconds/0, start_adding/1, start_sampling/1]).
-on_load(load/0).

-define(HOST_THREADS, 4).
-define(RALLIES, 50).

load() -> erlang:load_nif(filename:rootname(code:which(?MODULE)), 0).

nanoseconds() -> erlang:nif_error(not_loaded).
start_adding(_Count) -> erlang:nif_error(not_loaded).
start_sampling(_Count) -> erlang:nif_error(not_loaded).

plan("host-sends", Scaled) ->
    N = Scaled(250000),
    common:expect_many_senders(),
    {message, ?HOST_THREADS * N, ?HOST_THREADS * common:sum_to(N), fun() -> host_sends(N) end};
plan("latency-idle", Scaled) -> plan_latency(0, Scaled(1000));
plan("latency-loaded", Scaled) -> plan_latency(?RALLIES, Scaled(1000));
plan(_, _) -> unknown.

host_sends(Count) ->
    [start_adding(Count) || _ <- lists:seq(1, ?HOST_THREADS)],
    common:collect(?HOST_THREADS * Count).

plan_latency(Rallies, Samples) -> {sample, Samples, Samples, fun() -> latency(Rallies, Samples) end}.

latency(Rallies, Samples) ->
    [spawn(fun player/0) ! {ball, spawn(fun player/0)} || _ <- lists:seq(1, Rallies)],
    start_sampling(Samples),
    Delays = lists:sort([receive {sample, Sent} -> nanoseconds() - Sent end
                         || _ <- lists:seq(1, Samples)]),
    [io:format("~b ns at p~b~n", [lists:nth(Samples * Percent div 100 + 1, Delays), Percent])
     || Percent <- [50, 99]],
    length(Delays).

player() -> receive {ball, From} -> From ! {ball, self()}, player() end.
