%% The workloads that measure a call: call, and bank, whose calls nest.
-module(calls).
-export([plan/2]).
-import(common, [call/3, collect/1, next_random/1, pick/2]).

-define(CLIENTS, 100).
-define(ACCOUNTS, 1000).
-define(LARGEST_AMOUNT, 100).
-define(TIMEOUT, 5000).

plan("call", Scaled) ->
    N = Scaled(10000),
    {call, ?CLIENTS * N, deposits_checksum(N), fun() -> deposits(N) end};
plan("bank", Scaled) ->
    N = Scaled(3000),
    {transfer, ?CLIENTS * N, bank_checksum(N), fun() -> bank(N) end};
plan(_, _) -> unknown.

open_accounts() -> list_to_tuple([spawn(fun() -> account(0) end) || _ <- lists:seq(1, ?ACCOUNTS)]).

account(Balance) ->
    receive
        {call, From, Ref, {deposit, Amount}} ->
            From ! {Ref, Balance + Amount},
            account(Balance + Amount);
        {call, From, Ref, {transfer, To, Amount}} ->
            call(To, {deposit, Amount}, ?TIMEOUT),
            From ! {Ref, ok},
            account(Balance - Amount);
        {audit, Tally, Weight} ->
            Tally ! {add, Weight * Balance}
    end.

%% Runs Client(Seed) in each of the clients, and adds up the results.
run_clients(Client) ->
    Tally = self(),
    [spawn(fun() -> Tally ! {add, Client(Seed)} end) || Seed <- lists:seq(1, ?CLIENTS)],
    collect(?CLIENTS).

%% call

deposits(Calls) ->
    Accounts = open_accounts(),
    Deposit = fun(Seed) -> call(pick(Seed, Accounts), {deposit, 1}, ?TIMEOUT) end,
    run_clients(fun(Seed) -> caller(Deposit, Seed, Calls, 0) end).

caller(_, _, 0, Sum) -> Sum;
caller(Deposit, Seed, Left, Sum) ->
    Next = next_random(Seed),
    caller(Deposit, Next, Left - 1, Sum + Deposit(Next)).

deposits_checksum(Calls) ->
    Balances = atomics:new(?ACCOUNTS, []),
    Deposit = fun(Seed) -> atomics:add_get(Balances, Seed rem ?ACCOUNTS + 1, 1) end,
    lists:sum([caller(Deposit, Seed, Calls, 0) || Seed <- lists:seq(1, ?CLIENTS)]).

%% bank

bank(Transfers) ->
    Accounts = open_accounts(),
    Transfer = fun(From, To, Amount) ->
        ok = call(pick(From, Accounts), {transfer, pick(To, Accounts), Amount}, ?TIMEOUT),
        0
    end,
    run_clients(fun(Seed) -> teller(Transfer, Seed, Transfers, 0) end),
    [pick(I, Accounts) ! {audit, self(), I} || I <- lists:seq(0, ?ACCOUNTS - 1)],
    collect(?ACCOUNTS).

teller(_, _, 0, Sum) -> Sum;
teller(Transfer, Seed, Left, Sum) ->
    First = next_random(Seed),
    Second = next_random(First),
    Third = next_random(Second),
    From = First rem (?ACCOUNTS - 1),
    To = From + 1 + Second rem (?ACCOUNTS - 1 - From),
    teller(Transfer, Third, Left - 1, Sum + Transfer(From, To, 1 + Third rem ?LARGEST_AMOUNT)).

bank_checksum(Transfers) ->
    Weigh = fun(From, To, Amount) -> Amount * (To - From) end,
    lists:sum([teller(Weigh, Seed, Transfers, 0) || Seed <- lists:seq(1, ?CLIENTS)]).
