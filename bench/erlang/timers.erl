%% The workload that measures a timer.
-module(timers).
-export([plan/2]).

-define(LONGEST_DELAY_MS, 20).

plan("timers", Scaled) ->
    N = Scaled(1000000),
    common:expect_many_senders(),
    {timer, N, common:sum_to(N), fun() -> set(N, 1), common:collect(N) end};
plan(_, _) -> unknown.

set(0, _) -> ok;
set(Value, Seed) ->
    Next = common:next_random(Seed),
    erlang:send_after(1 + Next rem ?LONGEST_DELAY_MS, self(), {add, Value}),
    set(Value - 1, Next).
