%% Runs one workload, checks its result, and prints its cost per unit:
%%   erl +S 2 +P 2000000 -noshell -run workloads main NAME SCALE [traced]
%% The time runs from the first spawn to the result. The few processes that are left by then, 1,100
%% at most, are not made to stop.
-module(workloads).
-export([main/1]).

%% Each has plan(Name, Scaled), which gives `unknown`, or else the unit, how many of it there are,
%% the right checksum, and the function to measure.
-define(TOPICS, [messages, actors, calls, savina, queens, payloads, constraints, timers, hosts]).

main([Name, ScaleText | Options]) ->
    Scale = try list_to_float(ScaleText) catch error:badarg -> list_to_integer(ScaleText) end,
    Scaled = fun(Size) -> max(1, round(Size * Scale)) end,
    [{Unit, Units, Checksum, Run}] =
        [Plan || Topic <- ?TOPICS, Plan <- [Topic:plan(Name, Scaled)], Plan =/= unknown],
    Verified = fun() -> Checksum = Run() end,
    erlang:garbage_collect(),
    case {Name, Options} of
        {"latency" ++ _, []} ->
            Verified();
        {"idle", []} ->
            measure(fun resident_bytes/0, Verified, bytes, Unit, Units);
        {_, []} ->
            measure(fun nanoseconds/0, Verified, ns, Unit, Units);
        {_, ["traced"]} ->
            Events = measure(fun nanoseconds/0, fun() -> traced(Verified) end, ns, Unit, Units),
            io:format("~b events~n", [Events])
    end,
    halt().

measure(Gauge, Run, Label, Unit, Units) ->
    Before = Gauge(),
    Result = Run(),
    io:format("~.1f ~s per ~s, ~b times~n", [(Gauge() - Before) / Units, Label, Unit, Units]),
    Result.

nanoseconds() -> erlang:monotonic_time(nanosecond).

resident_bytes() ->
    {ok, File} = file:open("/proc/self/status", [read]),
    {ok, Status} = file:read(File, 65536),
    ok = file:close(File),
    {Kibibytes, _} = string:to_integer(string:trim(lists:last(string:split(Status, "VmRSS:")))),
    Kibibytes * 1024.

%% Traces every send and receive to a process that only counts them, and returns the count.
traced(Run) ->
    Tracer = spawn_opt(fun() -> count_events(0) end, [{message_queue_data, off_heap}]),
    erlang:trace(self(), true, [send, 'receive', set_on_spawn, {tracer, Tracer}]),
    Run(),
    erlang:trace(self(), false, [all]),
    Delivery = erlang:trace_delivered(all),
    receive {trace_delivered, all, Delivery} -> common:call(Tracer, count, infinity) end.

count_events(Count) ->
    receive
        {call, From, Ref, count} -> From ! {Ref, Count};
        _ -> count_events(Count + 1)
    end.
