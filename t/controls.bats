#!/usr/bin/env bats
# gate-controls list, and the catalog that it writes.
# shellcheck disable=SC2154,SC2016 # run sets stderr, and the dollars are for jq
load common

ids() {
	gate-controls list "$@" | jq -r .id | paste -sd ' '
}

catalog() {
	cat <<'END'
controls:
  - id: X1
    title: Backups
    layer: ours
    minimum_tier: {sandbox: not_required, bounded: conditional, high_privilege: required}
    iso_42001: [resilience]
    owner: storage
END
}

# Edit the catalog with sed, and expect this refusal.
refused() {
	catalog | sed "$1" >bad.yaml
	run -2 --separate-stderr gate-controls list --catalog bad.yaml
	[ "$output" = "" ]
	[ "$stderr" = "gate-controls: bad.yaml:$2" ]
}

@test "the catalog has C01 to C19, each with a summary, evidence and both mappings" {
	[ "$(ids)" = "$(seq -f C%02g 19 | paste -sd ' ')" ]
	gate-controls list | jq -es 'all(.[] | .summary, .required_evidence, .nist_ai_rmf, .iso_42001;
		length > 0)'
	diff <(gate-controls list) <(gate-controls list --catalog "$TOP/share/controls.yaml")
}

@test "--tier keeps what is required or conditional there" {
	[ "$(ids --tier sandbox)" = "C01 C03 C05 C07 C08 C13" ]
	[ "$(ids --tier bounded)" = "$(ids)" ]
	[ "$(ids --tier HIGH_PRIVILEGE)" = "$(ids)" ]
	run -2 gate-controls list --tier low
	[[ $output == *sandbox*bounded*high_privilege* ]]
}

@test "every fact agrees with GATE's catalog, and no summary is the same" {
	need_shared
	gate-controls list >ours
	gate-controls list --catalog "$SHARED/reference/gate/control_catalog.yaml" >theirs
	facts='{id, title, layer, minimum_tier, conditional_on, required_evidence, nist_ai_rmf, iso_42001}'
	diff <(jq -S "$facts" theirs) <(jq -S 'del(.summary) | .conditional_on //= null' ours)
	phrases='[.summary | ascii_downcase | scan("[a-z]+")] | range(length - 4) as $i | .[$i:$i + 5]'
	[ "$(comm -12 <(jq -c "$phrases" ours | sort) <(jq -c "$phrases" theirs | sort))" = "" ]
}

@test "a catalog of one's own keeps its other fields, however it was saved" {
	catalog >plain.yaml
	{ printf '\xef\xbb\xbf' && catalog | sed 's/$/\r/'; } >windows.yaml
	run -0 gate-controls list --catalog plain.yaml
	[ "$(jq -c '[.id, .owner]' <<<"$output")" = '["X1","storage"]' ]
	[ "$(gate-controls list --catalog windows.yaml)" = "$output" ]
	[ "$(ids --catalog plain.yaml --tier sandbox)" = "" ]
	[ "$(ids --catalog plain.yaml --tier bounded)" = X1 ]
}

@test "a malformed catalog is refused, with the line" {
	words="must be required, conditional or not_required"
	refused 's/controls/control/' '1: a catalog needs "controls", a list of 1 to 1000 controls'
	refused '1s/$/ []/; 1q' '1: a catalog needs "controls", a list of 1 to 1000 controls'
	refused '1s/$/ {a: 1}/; 1q' '1: a catalog needs "controls", a list of 1 to 1000 controls'
	refused d ' the file is empty'
	refused '/title/d' '2: a control needs the key "title"'
	refused 's/X1/1/' '2: "id" must be text, and not empty'
	refused 's/conditional/maybe/' "5: minimum_tier.bounded $words"
	refused '/minimum_tier/d' "2: minimum_tier.sandbox $words"
	refused 's/\[resilience\]/resilience/' '6: "iso_42001" must be a list of texts'
	refused '2h; 3,7H; 7G' '8: two controls have the id "X1"'
}

@test "a missing catalog, or one given as an operand, is refused" {
	run -2 gate-controls list --catalog absent.yaml
	[ "$output" = "gate-controls: absent.yaml: No such file or directory" ]
	run -2 gate-controls list ours.yaml
	[[ $output == *"--catalog FILE"* ]]
}
