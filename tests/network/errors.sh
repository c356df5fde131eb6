#!/bin/sh
# What is refused gets its place and its cause.
# shellcheck source=tests/network/helpers.sh
. "$(dirname "$0")/helpers.sh"

# Each line is the rest of a file, and a part of the error.
while IFS='#' read -r rest message; do
  printf '%s\n' 'event a; event b; event n(v: 1..2); event m(v: 1..2); actor X { ping() }' \
    'spec P { on !a; on !n(_) }; spec Q(id: 1..2) { on ?a; on ?m(_) }' "$rest" >m.vd
  verify 2 m.vd
  says 'm.vd:3:' "$message"
done <<'END'
network N { }#needs at least one member
network N { P if false }#has no member
network N { Nope }#there is no spec or network named
network N { Q }#id
network N { Q(i) for i in 1..3 }#this has no value
network N { N }#nested more than 256 deep
network N { P for i in 0..10000 }#at most 10000 members
network N(k: int) { P }#needs one value
network N { P; hide c }#there is no event named
network N { P; hide n(1, 2) }#but this pattern has 2
network N { P; rename a -> ping }#is a message, and this must be an
network N { P; rename n(v) -> m(v + 1) }#this has no value
network N { P; sync b }#has no visible action
network N { P; sync b { } }#needs at least one member's action
network N { P; sync P.a }#a vector starts with the action that it makes
network N { P; sync b { P } }#and the member's action
network N { P; sync b { Q.a } }#has no member named
network N { P; sync b { P.b } }#the member P has no visible action
network N { x = P; x = Q(1); sync b { x.a } }#members of different kinds
network N { P; Q(1); sync n { Q.m if false; P.a } }#first line, which has no member here
network P { Q(1) }#already
event w(v: 0..2000000); spec W { on !w(_) }; network N { W }#the limit is 1048576
event w(v: 0..2000000); spec W { on ?w(_); on !w(1) }; network N { W }#more than 1048576 values
property R of Nope = true#there is no network or spec with this name
network N { P; hide a }; property R = <a> true#hid
abstraction A of P { state S { on a -> S } }#needs a state to
abstraction A of P { state S pending { on a -> T } accept T }#only says what can be reached
abstraction A of P { state S { on a -> T; otherwise reject } accept T }#rejects by a state
abstraction A of P { state S { on b -> T } accept T }#the model has no action
abstraction A of P { state S { on tau -> T } accept T }#does not see internal steps
abstraction A of P { var k = 0; invariant k > 0; state S { on a -> T } accept T }#fails at the start
network N { P; hide a }; abstraction A { state S { on a -> T } accept T }#hidden or renamed
END

cp "$studies/networks/shop.vd" .
printf 'des (0,1,1)\n(0,"a(x)",0)\n' >g.aut
echo 'event a(v: int); abstraction A { state S { on a -> T } accept T }' >a.vd
echo 'spec One { on tau }; spec Two { on tau }' >two.vd
echo 'event a' >none.vd

# Each line is a command, and a part of the error.
while IFS='#' read -r command message; do
  # shellcheck disable=SC2086 # it is several words
  run 2 $command
  says "$message"
done <<'END'
verify shop.vd Nope#has no network, spec, property or abstraction named
verify shop.vd:Nope#has no network or spec named
verify shop.vd -D Max#-D takes NAME=VALUE
verify shop.vd -D Mux=1#has no constant, variable, field or type named
verify shop.vd -D n=5..9#this has no value of type
verify shop.vd -D n=few#expected a range
verify shop.vd -D stock=1..2#starts outside the domain
verify shop.vd --no-groups#needs --compositional
verify shop.vd --keep-slot#only for Rebeca models
verify shop.vd --spec a.vd#only for Rebeca models
verify none.vd#has no network or spec
verify g.aut none.vd#has no property or abstraction
verify g.aut a.vd#is not of its type
verify g.aut --compositional#only for networks
export shop.vd --to smv#only for a Rebeca model
export shop.vd Answered --to aut#has no graph for the property
export two.vd --to aut#has several models
export two.vd:One --to aut -o two.vd#is named like a model
reduce g.aut --by strong -D n=1#nothing for -D to set
END
