# What the tests of signatures share. Each starts with the keys a and b, and trusts both in keys/.
# shellcheck disable=SC2034 # for the tests
load common
load chain

ALGORITHMS='ES256 ES384 RS256 EdDSA'
FROZEN=$TOP/t/frozen

setup() {
	enter_test
	mkdir keys
	trust a
	trust b
}

# trust ID [ALGORITHM]
trust() {
	gate-sign keygen --algorithm "${2:-ES256}" "$1"
	cp "$1.pem" keys
}

# sign ID [ARGUMENT...]
sign() {
	gate-sign sign --key "$1.key" --key-id "$@"
}

# These two are of the run in examples/evidence-chain, and meet their contracts.
common_members() {
	printf '"schema_version":"v1","time":"2026-11-03T09:14:00Z","trace_id":"t-1",'
	printf '"run_id":"3f6c1d52-8a47-4b0e-9c15-72d0e4a9b631","tenant_id":"parcels"'
}

approval() {
	local id=7be0c3a4-19d6-4c52-a8f7-03e5d92b61c8
	printf '{%s,"environment":"prod","approval_id":"%s",' "$(common_members)" "$id"
	printf '"request":{"tool_name":"parcel.refund","request_hash":"%s"},' "$(echo {} | gate-hash)"
	printf '"context":{"orm_risk_score":0.50,"policy_decision_id":"%s"},' "$id"
	printf '"decision":{"approver_id":"finance","action":"deny","limit":%s,' "${1:-500.0}"
	printf '"justification":"over the limit for refunds"},'
	printf '"evidence":{"signature":"","ledger_event_id":"%s"}}\n' "$id"
}

message() {
	{
		printf '{%s,"event_type":"gate.agent.message",' "$(common_members)"
		printf '"protocol":{"version":"1.0","nonce":"n-0123456789abcdef",'
		printf '"expires_at":"2026-11-03T09:20:00Z"},'
		printf '"sender":{"agent_instance_id":"router-7","subject_id":"router"},'
		printf '"recipient":{"subject_id":"depot"},"payload":{"type":"delegate_task",'
		printf '"task_id":"7be0c3a4-19d6-4c52-a8f7-03e5d92b61c8","inputs":{"kg":2.50}}}\n'
	} | gate-hash --of .payload --into .hashes.payload_hash
}

# reports 'POLICY@LINE...' COMMAND...: it fails with exactly these findings, less their "gate.".
reports() {
	local status=0 found
	"${@:2}" >findings 2>summary || status=$?
	found=$(jq -r '"\(.policy[5:])@\(.source.line)"' findings | paste -sd ' ' -)
	cat findings summary
	[ "$status $found" = "1 $1" ]
}

# fails 'POLICY@LINE...' FILE: the same, of gate-sign verify.
fails() {
	reports "$1" gate-sign verify --keys keys "${@:2}"
}

# Both checkers of events agree on FILE.
both_fail() {
	reports "$1" gate-chain verify --keys keys "$2"
	fails "$@"
}

to_base64url() {
	openssl base64 -A | tr '+/' '-_' | tr -d =
}

from_base64url() {
	awk '{ printf "%s%s", $0, substr("===", 1, (4 - length % 4) % 4) }' | tr -- '-_' '+/' |
		openssl base64 -d -A
}

# with_signature TEXT: put it in place of each event's or approval's.
with_signature() {
	sed 's|"signature":"[^"]*"|"signature":"'"$1"'"|'
}
