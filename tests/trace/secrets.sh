#!/bin/sh
# Secrets reach their handlers, and no report or trace; and the verdicts are the same offline.
# shellcheck source=tests/trace/helpers.sh
. "$(dirname "$0")/helpers.sh"

discreet() {
  never_said '\<739[12]\>\|card-4929\|token-5f3a\|key-0b7e'
}

export VEDETTE_SPEC="$spec" VEDETTE_SUMMARY=1
expect 0 env VEDETTE_TRACE=good.vdt "$depot" secrets 0
expect 0 "$vedette" check "$spec" good.vdt

expect 1 env VEDETTE_TRACE=bad.vdt "$depot" secrets 1
discreet
said 'violation of RightPin'
said 'violation of UsedOnce'
grep 'values:\|key:' out >live
expect 1 "$vedette" check "$spec" bad.vdt
discreet
said 'pin = secret([0-9a-f]\{16\}), code = secret('
grep 'values:\|key:' out | diff live - || fail "the hashes differ offline"
expect 1 "$vedette" check --json "$spec" bad.vdt
discreet

expect 0 "$vedette" show bad.vdt
discreet
said 'Card(owner: "ann", number: secret('
grep 'create /vault' out >first
expect 0 "$vedette" show good.vdt
never_said "$(sed 's/.*code: //' first)"
expect 0 "$vedette" show --declarations bad.vdt
said 'Vault(code: secret 0..9999)'
said 'keys: list<secret bytes>'

expect 0 "$vedette" show --format jsonl bad.vdt
discreet
mv out bad.jsonl
expect 1 "$vedette" check "$spec" bad.jsonl
grep 'values:\|key:' out | diff live - || fail "the hashes differ in an export"

echo 'actor Vault(code: 0..9999)' >plain.vd
expect 2 "$vedette" check plain.vd good.vdt
said 'but .(code: secret 0..9999). in the program'

cat >logins.vd <<'END'
event login(user: string, pin: secret int, word: secret string)
spec Unshared {
  var pins: set<secret int>
  var words: map<secret string, string>
  on login(user, pin, word) { require pin not in pins || word not in words; pins += pin; words[word] = user }
}
END
printf 'login,ann,7391,key-0b7e\nlogin,bob,7392,key-0b7e\n' >log.csv
expect 0 "$vedette" check logins.vd log.csv
echo login,cy,7391,key-0b7e >>log.csv
awk -F, '{ printf "{\"event\":\"login\",\"user\":\"%s\",\"pin\":%s,\"word\":\"%s\"}\n", $2, $3, $4 }' \
  log.csv >log.jsonl
for log in log.csv log.jsonl; do
  expect 1 "$vedette" check logins.vd $log
  discreet
  said 'login(user: "cy", pin: secret('
  expect 1 "$vedette" check --sort-by user logins.vd $log
  discreet
  expect 2 "$vedette" check --sort-by pin logins.vd $log
  said 'a secret cannot order a log'
done

echo login,ann,7391-,key-0b7e >broken.csv
echo '{"event":"login","user":"ann","word":"key-0b7e","pin":"7391-"}' >misfit.jsonl
echo '{"event":"login","user":"ann","pin":7391 "key-0b7e"}' >broken.jsonl
echo '{"event":"login","user":"ann","word":"","pin":-7391.0e400}' >huge.jsonl
for log in broken.csv misfit.jsonl broken.jsonl huge.jsonl; do
  expect 2 "$vedette" check logins.vd $log
  said "^$log:1:[0-9]*: error"
  discreet
done

# What is taken for the name of an undeclared event may be a secret.
printf 'word,user,pin\nkey-0b7e,ann,7391\n' >nameless.csv
printf 'login,ann,1,x\nlogin bob 7391 key-0b7e\nLogin,cy,2,y\n' >spaced.csv
expect 3 "$vedette" check logins.vd nameless.csv
discreet
expect 0 "$vedette" check --json logins.vd spaced.csv
discreet
expect 0 "$vedette" check logins.vd spaced.csv
discreet
said 'skipped: 1 "…" (line 2), 1 "…" (line 3)'
said '"Login" is skipped'
