/* Which of GATE's contracts a record is written to. This recognises, and does not validate. */
#ifndef GATE_KIND_H
#define GATE_KIND_H

#include "json/json.h"

enum gate_kind {
	GATE_NONE,        /* no GATE record */
	GATE_UNKNOWN,     /* a "gate." event type that no contract has */
	GATE_ADVERSARIAL, /* the one such type that GATE names, on a record that fits no contract */

	GATE_TOOL_REQUEST,
	GATE_TOOL_RESPONSE,
	GATE_POLICY_DECISION,
	GATE_LEDGER_EVENT,
	GATE_REPLAY_TRACE,
	GATE_APPROVAL,
	GATE_AGENT_MESSAGE,
	GATE_MEMORY_REQUEST,
	GATE_MEMORY_RESPONSE,
	GATE_MEMORY_ITEM,
	GATE_QUALITY_DECISION,
	GATE_OUTPUT_CLASSIFICATION,
	GATE_AGENT_DISCOVERED,
	GATE_REMEDIATION_OUTCOME,
	GATE_DRIFT_DECISION,
	GATE_RESPONSE_ACTION,
	GATE_BASELINE,
	GATE_ABOM,
	GATE_AGENT_STATE,
	GATE_ENROLMENT_POLICY,
	GATE_FEED_REGISTRY,
	GATE_BREAK_GLASS,

	GATE_KINDS,
	GATE_FIRST_CONTRACT = GATE_TOOL_REQUEST,
};

/*
 * The kind that a record's event_type names, in any letter case; or else the one kind whose
 * identifying members it has. One member that is missing or wrong does not hide a record's kind.
 * Takes any value, or NULL.
 */
enum gate_kind gate_kind_of(const struct json *record);

/* Whether its event_type is that of an adversarial outcome, whatever else the record holds. */
bool gate_says_adversarial(const struct json *record);

/* For messages: "policy decision", "replay trace" and so on. */
const char *gate_kind_name(enum gate_kind kind);

/* The name of its schema, such as "tool_envelope"; NULL below GATE_ADVERSARIAL. */
const char *gate_kind_contract(enum gate_kind kind);

#endif
