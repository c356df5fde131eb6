%% The workloads in which traffic passes 10,000 waiting messages. A guard tests each of them. To test
%% only the oldest, the dam keeps them in a queue of its own.
-module(constraints).
-export([plan/2]).

-define(BOATS, 10000).

plan("disabled", Scaled) -> plan_dam(fun() -> guarded_dam(0, 0, 0) end, Scaled(1000));
plan("disabled-in-order", Scaled) ->
    plan_dam(fun() -> queued_dam(queue:new(), 0, 0, 0) end, Scaled(1000000));
plan(_, _) -> unknown.

plan_dam(Serve, Strokes) ->
    Run = fun() ->
        Tally = self(),
        Dam = spawn(fun() -> Tally ! {add, Serve()} end),
        [Dam ! {pass, Strokes} || _ <- lists:seq(1, ?BOATS)],
        pump(Dam, Strokes),
        common:collect(1)
    end,
    {'round trip', Strokes, ?BOATS * Strokes, Run}.

pump(Dam, Strokes) ->
    Dam ! {fill, self()},
    receive
        {filled, Strokes} -> ok;
        {filled, _} -> pump(Dam, Strokes)
    end.

guarded_dam(_, ?BOATS, Sum) -> Sum;
guarded_dam(Level, Passed, Sum) ->
    receive
        {pass, Draft} when Draft =< Level -> guarded_dam(Level, Passed + 1, Sum + Level);
        {fill, Pump} -> Pump ! {filled, Level + 1}, guarded_dam(Level + 1, Passed, Sum)
    end.

queued_dam(_, _, ?BOATS, Sum) -> Sum;
queued_dam(Boats, Level, Passed, Sum) ->
    case queue:peek(Boats) of
        {value, Oldest} when Oldest =< Level ->
            queued_dam(queue:drop(Boats), Level, Passed + 1, Sum + Level);
        _ ->
            receive
                {pass, Draft} -> queued_dam(queue:in(Draft, Boats), Level, Passed, Sum);
                {fill, Pump} -> Pump ! {filled, Level + 1}, queued_dam(Boats, Level + 1, Passed, Sum)
            end
    end.
