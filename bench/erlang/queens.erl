%% The workload of load balance: N-queens.
-module(queens).
-export([plan/2]).

-define(SOLVERS, 20).
-define(DEALT_ROWS, 3).
%% The published numbers of solutions, from a width of 4.
-define(SOLUTIONS, [2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512]).

plan("queens", Scaled) ->
    Most = max(2, Scaled(400000)),
    {Width, Count} = lists:last([{W, C} || {W, C} <- lists:enumerate(4, ?SOLUTIONS), C =< Most]),
    {solution, Count, Count, fun() -> queens(Width) end};
plan(_, _) -> unknown.

queens(Width) ->
    Solvers = list_to_tuple([spawn(fun solver/0) || _ <- lists:seq(1, ?SOLVERS)]),
    self() ! {deal, {0, (1 bsl Width) - 1, 0, 0}},
    dealer(Solvers, 0, 0, 0).

dealer(Solvers, Dealt, Solved, Sum) ->
    receive
        {deal, Board} ->
            common:pick(Dealt, Solvers) ! {solve, self(), Board},
            dealer(Solvers, Dealt + 1, Solved, Sum);
        {solved, Count} when Solved + 1 =:= Dealt -> Sum + Count;
        {solved, Count} -> dealer(Solvers, Dealt, Solved + 1, Sum + Count)
    end.

solver() ->
    receive
        {solve, Dealer, {?DEALT_ROWS, Columns, Rising, Falling}} ->
            Dealer ! {solved, count(Columns, Rising, Falling, 0)};
        {solve, Dealer, {_, Columns, Rising, Falling} = Board} ->
            deal(Dealer, Board, Columns band bnot (Rising bor Falling)),
            Dealer ! {solved, 0}
    end,
    solver().

deal(_, _, 0) -> ok;
deal(Dealer, {Row, Columns, Rising, Falling} = Board, Safe) ->
    Square = Safe band -Safe,
    Dealer ! {deal, {Row + 1, Columns bxor Square, (Rising bor Square) bsl 1,
                     (Falling bor Square) bsr 1}},
    deal(Dealer, Board, Safe bxor Square).

count(0, _, _, Sum) -> Sum + 1;
count(Columns, Rising, Falling, Sum) ->
    try_each(Columns band bnot (Rising bor Falling), Columns, Rising, Falling, Sum).

try_each(0, _, _, _, Sum) -> Sum;
try_each(Safe, Columns, Rising, Falling, Sum) ->
    Square = Safe band -Safe,
    More = count(Columns bxor Square, (Rising bor Square) bsl 1, (Falling bor Square) bsr 1, Sum),
    try_each(Safe bxor Square, Columns, Rising, Falling, More).
