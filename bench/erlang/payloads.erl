%% The workloads that measure a payload. Erlang shares a binary of over 64 bytes, which stands for
%% a move. To send one with a new number in it is to build it anew, which is the one copy.
-module(payloads).
-export([plan/2]).

-define(PAIRS, 4).
-define(WINDOW, 8).
-define(FILLING, 7).

plan("copy-100", Scaled) -> plan(fun copy/2, 100, Scaled(250000));
plan("copy-4k", Scaled) -> plan(fun copy/2, 4 bsl 10, Scaled(150000));
plan("copy-1m", Scaled) -> plan(fun copy/2, 1 bsl 20, Scaled(200));
plan("move-100", Scaled) -> plan(fun move/2, 100, Scaled(400000));
plan("move-4k", Scaled) -> plan(fun move/2, 4 bsl 10, Scaled(400000));
plan("move-1m", Scaled) -> plan(fun move/2, 1 bsl 20, Scaled(250000));
plan(_, _) -> unknown.

plan(Source, Size, Count) ->
    Run = fun() ->
        Tally = self(),
        [spawn(fun() -> Tally ! {add, Source(Size, Count)} end) || _ <- lists:seq(1, ?PAIRS)],
        common:collect(?PAIRS)
    end,
    {'round trip', ?PAIRS * Count, ?PAIRS * (common:sum_to(Count) + Count * ?FILLING), Run}.

block(Size) -> binary:copy(<<?FILLING>>, Size).

%% The numbers that are sent at once. Each answer then lets one more go.
first_window(Count) -> lists:seq(Count, max(1, Count - ?WINDOW + 1), -1).

%% copy

copy(Size, Count) ->
    Sink = spawn(fun copy_sink/0),
    Rest = block(Size - 8),
    [Sink ! {read, self(), <<Number:64, Rest/binary>>} || Number <- first_window(Count)],
    copy_source(Sink, Rest, Count, 0).

copy_source(_, _, 0, Sum) -> Sum;
copy_source(Sink, Rest, Left, Sum) ->
    receive {answer, Value} -> ok end,
    Left > ?WINDOW andalso (Sink ! {read, self(), <<(Left - ?WINDOW):64, Rest/binary>>}),
    copy_source(Sink, Rest, Left - 1, Sum + Value).

copy_sink() ->
    receive {read, Source, <<Number:64, _/binary>> = Payload} ->
        Source ! {answer, Number + binary:last(Payload)}
    end,
    copy_sink().

%% move

move(Size, Count) ->
    Sink = spawn(fun move_sink/0),
    [Sink ! {read, self(), Number, block(Size)} || Number <- first_window(Count)],
    move_source(Sink, Count, 0).

move_source(_, 0, Sum) -> Sum;
move_source(Sink, Left, Sum) ->
    receive {answer, Value, Payload} -> ok end,
    Left > ?WINDOW andalso (Sink ! {read, self(), Left - ?WINDOW, Payload}),
    move_source(Sink, Left - 1, Sum + Value).

move_sink() ->
    receive {read, Source, Number, Payload} ->
        Source ! {answer, Number + binary:last(Payload), Payload}
    end,
    move_sink().
