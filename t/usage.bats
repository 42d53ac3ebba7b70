#!/usr/bin/env bats
# A command that is called wrongly says how, writes nothing, and ends with status 2.
load common

# Each line of input is "COMMAND :: MESSAGE". The message must be all that the command writes.
ends_with_2() {
	local row status
	while read -r row; do
		status=0
		eval "${row%% :: *}" </dev/null >said 2>&1 || status=$?
		[ "$status $(<said)" = "2 ${row%% *}: ${row#* :: }" ] ||
			{ echo "$row" && echo "$status $(<said)" && return 1; }
	done
}

# The same for the mistakes of one command, with "ARGUMENTS :: MISTAKE" on each line.
mistakes() {
	sed "s/.*/$1 &; see '$1 --help'/" | ends_with_2
}

@test "an option's value is absent, unwanted, or no whole number" {
	mistakes gate-canon <<-'END'
		-j :: --jobs needs a value: N
		--check=no :: --check takes no value
		-j +2 :: --jobs takes a whole number from 1, not '+2'
		-j 2x :: --jobs takes a whole number from 1, not '2x'
		-j 0 :: --jobs takes a whole number from 1, not '0'
		-j 99999999999999999999 :: --jobs takes a whole number from 1, not '99999999999999999999'
		-j 1 -j 2 :: --jobs is given twice
	END
}

@test "a subcommand is absent or unknown" {
	for command in gate-audit gate-chain gate-controls gate-sign; do
		mistakes $command <<-'END'
			'' :: unknown subcommand ''
			 :: a subcommand is needed
		END
	done
}

@test "gate-canon and gate-hash" {
	mistakes gate-canon <<<'--check --yaml :: --check reads JSON: YAML has no canonical form of its own'
	mistakes gate-hash <<-'END'
		--files --of .a :: --files hashes raw bytes, and goes with no option about values
		--files --into .a :: --files hashes raw bytes, and goes with no option about values
		--files --yaml :: --files hashes raw bytes, and goes with no option about values
		--files --lossy :: --files hashes raw bytes, and goes with no option about values
		--files --dialect python :: --files hashes raw bytes, and goes with no option about values
		--into . :: --into needs a name to set, such as .hashes.payload_hash
	END
}

@test "gate-validate" {
	mistakes gate-validate <<-'END'
		--schema s --ref a :: --ref takes URI=PATH, not 'a'
		--schema s --ref =b :: --ref takes URI=PATH, not '=b'
		--schema s --ref a= :: --ref takes URI=PATH, not 'a='
		--ref a=b :: --ref needs --schema
	END
}

@test "gate-chain" {
	mistakes 'gate-chain append' <<-'END'
		 :: name one ledger file; the records come on standard input
		a b :: name one ledger file; the records come on standard input
	END
	mistakes 'gate-chain checkpoint' <<-'END'
		--key k :: --key and --origin are needed
		--origin o :: --key and --origin are needed
	END
	mistakes 'gate-chain prove' <<-'END'
		--line 1 :: --checkpoint is needed, and either --line or --event
		--checkpoint c :: --checkpoint is needed, and either --line or --event
		--checkpoint c --line 1 --event 1 :: --checkpoint is needed, and either --line or --event
	END
	mistakes 'gate-chain check-proof' <<-'END'
		proof event :: --checkpoint-key is needed, with one proof and at most one event
		--checkpoint-key k :: --checkpoint-key is needed, with one proof and at most one event
		--checkpoint-key k proof event other :: --checkpoint-key is needed, with one proof and at most one event
	END
}

@test "a checkpoint comes with its key" {
	mistakes 'gate-chain verify' <<<'--checkpoint c :: --checkpoint needs --checkpoint-key, since anyone can write a checkpoint'
	mistakes gate-report <<<'--checkpoint c :: --checkpoint needs --checkpoint-key, since anyone can write a checkpoint'
}

@test "--save-heads overwrites nothing but heads" {
	echo '{}' >ledger
	ends_with_2 <<-'END'
		gate-chain verify --save-heads ledger :: ledger: it holds something other than heads, which --save-heads would overwrite
		gate-chain stitch --segments 1 --save-heads ledger :: ledger: it holds something other than heads, which --save-heads would overwrite
	END
}

@test "gate-sign" {
	mistakes 'gate-sign keygen' <<-'END'
		 :: give one NAME, for NAME.key and NAME.pem
		a b :: give one NAME, for NAME.key and NAME.pem
		.k :: NAME ends in the key's id, a file name with no leading dot, not '.k'
		./ :: NAME ends in the key's id, a file name with no leading dot, not './'
	END
	mistakes 'gate-sign sign' <<<' :: give --key and --key-id'
	mistakes 'gate-sign verify' <<<' :: give --keys, the folder of public keys that you trust'
}

@test "gate-audit" {
	mistakes 'gate-audit run' <<<' :: a command to run is needed'
	mistakes 'gate-audit gather' <<<'-- :: a command to run is needed'
	mistakes 'gate-audit report' <<-'END'
		 :: one session id is needed
		a b :: one session id is needed
	END
}

@test "gate-result" {
	mistakes gate-result <<-'END'
		--node n --audit-valid true :: --node and --tool are needed
		--tool t --audit-valid true :: --node and --tool are needed
		--node n --tool t --audit-valid true --exit-code '' :: --exit-code takes a whole number, not ''
		--node n --tool t --audit-valid true --exit-code 0x :: --exit-code takes a whole number, not '0x'
		--node n --tool t --audit-valid true --exit-code 99999999999999999999 :: --exit-code takes a whole number, not '99999999999999999999'
	END
	run -2 gate-result --end-verify . 0
	[ "$output" = "agent-gate: --end-verify is for agent-gate-verify's own use" ]
}

@test "gate-result leaves no copy unread" {
	mistakes gate-result <<<'--node n --tool t --audit a --earlier p c :: --earlier names p, which is not a FILE'
}

@test "agent-gate-run" {
	mistakes agent-gate-run <<-'END'
		--node n --events e true :: --node and --tool are needed
		--tool t --events e true :: --node and --tool are needed
		--node n --tool t --events e --stdout '' true :: the name of a file or auditor is empty
		--node n --tool t --events e --audit-bin '' true :: the name of a file or auditor is empty
		--node n --tool t --policy-result '' true :: the name of a file or auditor is empty
	END
}

@test "gate-controls" {
	mistakes 'gate-controls assess' <<<'--tier sandbox --keys k --hashes-only :: --keys checks signatures and --hashes-only does not: give one of them'
}

@test "--denied takes a severity" {
	for command in 'gate-controls assess --tier sandbox' gate-normalize gate-report agent-gate-verify; do
		# shellcheck disable=SC2086 # several words
		run -2 $command --denied odd </dev/null
		[[ $output == *": --denied takes "*", not 'odd'; see "* ]]
	done
}

@test "agent-gate-verify refuses a severity before it checks anything" {
	run -2 agent-gate-verify --hashes-only --denied odd </dev/null
	[[ $output == "agent-gate-verify: --denied takes "*"; see 'agent-gate-verify --help'" ]]
}

@test "agent-gate-run refuses a severity before it runs anything" {
	run -2 agent-gate-run --node n --tool t --events e --denied odd touch ran
	[[ $output == "agent-gate-run: --denied takes "*"; see 'agent-gate-run --help'" ]]
	[ ! -e ran ]
}

@test "agent-gate-run's plan passes on the options for events" {
	run -0 gate-result --plan-run --node n --tool t --events e --strict true
	[[ $output == *--strict* ]]
}

@test "a file that an option names is not there" {
	gate-sign keygen k
	ends_with_2 <<-'END'
		gate-chain verify --allow-empty --save-heads absent/heads :: absent/heads: No such file or directory
		gate-sign check --keys . --subject k.pem absent :: absent: No such file or directory
		gate-chain check-proof --checkpoint-key absent proof :: absent: No such file or directory
		gate-sign keygen absent/k :: absent/k.key: No such file or directory
		gate-report --schema absent :: absent: No such file or directory
		gate-controls assess --tier sandbox --schema absent :: absent: No such file or directory
	END
}

@test "a value is not of the kind that the command takes" {
	gate-sign keygen k
	echo 1 >number
	echo '{"a":1e999}' >huge
	ends_with_2 <<-'END'
		gate-sign sign --key k.key --key-id k --allow-empty number :: number:1: a record must be a JSON object, not a number
		gate-canon --check huge :: huge:1:6: the number 1e999 overflows a double
		gate-hash huge :: huge:1:6: the number 1e999 overflows a double
	END
}
