%% The workloads in which many compete for one: chameneos, philosophers and bounded-buffer.
-module(savina).
-export([plan/2]).
-import(common, [call/3, collect/1, sum_to/1]).

-define(CREATURES, 100).
-define(COLORS, 3).
-define(SEATS, 20).
-define(MAKERS, 40).
-define(SLOTS, 50).

plan("chameneos", Scaled) ->
    N = Scaled(500000),
    {meeting, N, 2 * N, fun() -> chameneos(N) end};
plan("philosophers", Scaled) ->
    N = Scaled(25000),
    {meal, ?SEATS * N, ?SEATS * sum_to(N), fun() -> philosophers(N) end};
plan("bounded-buffer", Scaled) ->
    N = Scaled(7500),
    {item, ?MAKERS * N, ?MAKERS * sum_to(N), fun() -> bounded_buffer(N) end};
plan(_, _) -> unknown.

%% chameneos

chameneos(Meetings) ->
    Tally = self(),
    Mall = spawn(fun() -> mall(Meetings) end),
    [spawn(fun() -> Tally ! {add, creature(Mall, I rem ?COLORS, 0)} end)
     || I <- lists:seq(0, ?CREATURES - 1)],
    collect(?CREATURES).

mall(0) ->
    receive {visit, Visitor, _} -> Visitor ! leave, mall(0) end;
mall(Left) ->
    Waiting = receive {visit, First, _} -> First end,
    receive {visit, Second, Color} -> Waiting ! {meet, Second, Color} end,
    mall(Left - 1).

creature(Mall, Color, Meetings) ->
    Mall ! {visit, self(), Color},
    receive
        {meet, Other, Theirs} ->
            Complement = complement(Color, Theirs),
            Other ! {change, Complement},
            creature(Mall, Complement, Meetings + 1);
        {change, Complement} -> creature(Mall, Complement, Meetings + 1);
        leave -> Meetings
    end.

complement(Color, Color) -> Color;
complement(One, Other) -> ?COLORS - One - Other.

%% philosophers

philosophers(Meals) ->
    Tally = self(),
    Waiter = spawn(fun() -> waiter(0, erlang:make_tuple(?SEATS, 0)) end),
    [spawn(fun() -> Tally ! {add, philosopher(Waiter, Seat, Meals, 0)} end)
     || Seat <- lists:seq(0, ?SEATS - 1)],
    collect(?SEATS).

forks(Seat) -> (1 bsl Seat) bor (1 bsl ((Seat + 1) rem ?SEATS)).

waiter(Taken, Served) ->
    receive
        {hungry, Guest, Seat} ->
            case Taken band forks(Seat) of
                0 ->
                    Meal = element(Seat + 1, Served) + 1,
                    Guest ! {eat, Meal},
                    waiter(Taken bor forks(Seat), setelement(Seat + 1, Served, Meal));
                _ ->
                    Guest ! denied,
                    waiter(Taken, Served)
            end;
        {finished, Seat} -> waiter(Taken bxor forks(Seat), Served)
    end.

philosopher(_, _, 0, Sum) -> Sum;
philosopher(Waiter, Seat, Left, Sum) ->
    Waiter ! {hungry, self(), Seat},
    receive
        {eat, Meal} -> Waiter ! {finished, Seat}, philosopher(Waiter, Seat, Left - 1, Sum + Meal);
        denied -> philosopher(Waiter, Seat, Left, Sum)
    end.

%% bounded-buffer: guards leave a call in the mailbox until it can be served.

bounded_buffer(Items) ->
    Tally = self(),
    Shelf = spawn(fun() -> shelf(queue:new(), 0) end),
    [spawn(fun() -> maker(Shelf, Items) end) || _ <- lists:seq(1, ?MAKERS)],
    [spawn(fun() -> Tally ! {add, taker(Shelf, Items, 0)} end) || _ <- lists:seq(1, ?MAKERS)],
    collect(?MAKERS).

shelf(Items, Count) ->
    receive
        {call, From, Ref, {put, Item}} when Count < ?SLOTS ->
            From ! {Ref, ok},
            shelf(queue:in(Item, Items), Count + 1);
        {call, From, Ref, get} when Count > 0 ->
            {{value, Item}, Rest} = queue:out(Items),
            From ! {Ref, Item},
            shelf(Rest, Count - 1)
    end.

maker(_, 0) -> ok;
maker(Shelf, Item) -> ok = call(Shelf, {put, Item}, infinity), maker(Shelf, Item - 1).

taker(_, 0, Sum) -> Sum;
taker(Shelf, Left, Sum) -> taker(Shelf, Left - 1, Sum + call(Shelf, get, infinity)).
