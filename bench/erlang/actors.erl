%% The workloads that measure an actor: fork-join, skynet, chain and idle.
-module(actors).
-export([plan/2]).
-import(common, [collect/1, expect_many_senders/0, sum_to/1]).

-define(FAN_OUT, 10).
-define(IDLE_BATCH, 1000).

plan("fork-join", Scaled) ->
    N = Scaled(1000000),
    expect_many_senders(),
    {actor, N, sum_to(N), fun() -> fork(self(), N), collect(N) end};
plan("skynet", Scaled) ->
    N = Scaled(1000000),
    {actor, count_branches(N), sum_to(N), fun() -> spawn_branch(1, N), collect(1) end};
plan("chain", Scaled) ->
    N = Scaled(1000000),
    {actor, N, sum_to(N), fun() -> chain(N) end};
plan("idle", Scaled) ->
    N = Scaled(1000000),
    {actor, N, N, fun() -> idle(N) end};
plan(_, _) -> unknown.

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

%% chain

chain(0) -> 0;
chain(Height) ->
    Parent = self(),
    spawn(fun() -> Parent ! {add, Height + chain(Height - 1)} end),
    collect(1).

%% idle

idle(0) -> 0;
idle(Count) ->
    Tally = self(),
    Batch = min(Count, ?IDLE_BATCH),
    [spawn(fun() -> Tally ! {add, 1}, receive stop -> ok end end) || _ <- lists:seq(1, Batch)],
    collect(Batch) + idle(Count - Batch).
