#!/bin/sh
# The server's own credentials, permissions and TLS decide who joins.
#   credentials.sh NODE
node=$(realpath "$1")
# shellcheck source=helpers.sh
. "$(dirname "$0")/helpers.sh"

# joins OUTCOME [VARIABLE=VALUE...]
joins() {
  outcome=$1
  shift
  env "$@" "$node" alice >alice.out 2>&1
  expect alice.out "join: $outcome"
  ! grep -q sesame alice.out || fail 'a password was shown'
}

cat >users.conf <<END
authorization {
  users = [
    {user: alice, password: sesame, permissions: {publish: "vedette.*.alice", subscribe: "vedette.alice.*"}}
    {user: carol, password: sesame, permissions: {subscribe: "vedette.alice.*"}}
    {user: bob, password: sesame, permissions: {subscribe: "vedette.bob.*"}}
  ]
}
END
start_server --config users.conf
joins EACCES
joins EACCES "VEDETTE_NATS_URL=nats://alice:sesame2@127.0.0.1:$port"
expect alice.out 'cannot join through NATS: .*[Aa]uthorization'
joins EACCES "VEDETTE_NATS_URL=nats://bob:sesame@127.0.0.1:$port"
joins 'done' "VEDETTE_NATS_URL=nats://alice:sesame@127.0.0.1:$port"
joins 'done' "VEDETTE_NATS_URL=nats://carol:sesame@127.0.0.1:$port"
launch revoked env "VEDETTE_NATS_URL=nats://bob:sesame@127.0.0.1:$port" "$node" bob await revoked
await revoked.out 'join: done'
sed -i '/user: bob/d' users.conf
kill -HUP "$server"
await revoked.out 'turned this node away.*[Aa]uthorization'
touch revoked
expect_exit "$pid" 0
joins VD_ECONFIG VEDETTE_NATS_CREDENTIALS=missing.creds
expect alice.out 'cannot read "missing.creds"'
credentials() {
  printf -- '-----BEGIN NATS USER JWT-----\nx\n------END NATS USER JWT------\n'
  printf -- '-----BEGIN USER NKEY SEED-----\n%s\n------END USER NKEY SEED------\n' "$1"
}
zeroes=SUAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEQ # a seed, with its checksum
credentials "$zeroes" >stranger.creds
credentials "SUB${zeroes#SUA}" >damaged.creds
joins EACCES VEDETTE_NATS_CREDENTIALS=stranger.creds
joins VD_ECONFIG VEDETTE_NATS_CREDENTIALS=damaged.creds
joins VD_ECONFIG VEDETTE_NATS_CREDENTIALS=users.conf
expect alice.out '"users.conf" is no credentials file'
kill_server
joins ECONNREFUSED

for name in ours theirs; do
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=localhost \
    -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout $name.key -out $name.pem 2>openssl.log
done
start_server --tlsverify --tlscert ours.pem --tlskey ours.key --tlscacert ours.pem
export VEDETTE_NATS_URL="tls://localhost:$port" VEDETTE_NATS_CERTIFICATE=ours.pem VEDETTE_NATS_KEY=ours.key
joins EPROTO VEDETTE_NATS_CA=theirs.pem
joins 'E[A-Z]+' VEDETTE_NATS_CA=ours.pem VEDETTE_NATS_CERTIFICATE=theirs.pem VEDETTE_NATS_KEY=theirs.key
export VEDETTE_NATS_CA=ours.pem
launch bob "$node" bob await over
"$node" alice find bob:/store call 5 total >alice.out
expect alice.out 'total: 5, '
