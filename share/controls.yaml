# The controls of the Governed Agent Trust Environment (GATE) 1.3, by Andrew Stevens,
# https://deterministicagents.ai, under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/
# The field names, ids, titles, layers, tiers, required evidence and mappings are GATE's.
# The summaries are agent-gate's own, and GATE's other fields are left out.
gate_version: "1.3"
controls:
  - id: C01
    title: Workload Identity and Attestation
    summary: >-
      Each running agent proves who it is, with a credential of its own that soon expires and is
      tied to the exact software that it runs.
    layer: identity_and_integrity
    minimum_tier: {sandbox: required, bounded: required, high_privilege: required}
    required_evidence: [identity_issuance_events, attestation_pass_fail_logs, revocation_events]
    nist_ai_rmf: [GOVERN, MANAGE]
    iso_42001: [access_control, operational_control]

  - id: C02
    title: Confidential Execution and Secret Boundary Control
    summary: >-
      Sensitive data stays shielded while an agent works on it. Only a workload that has proved
      itself is given secrets, and none reaches a log.
    layer: identity_and_integrity
    minimum_tier: {sandbox: not_required, bounded: conditional, high_privilege: required}
    conditional_on: [regulated_data, phi_ephi, mnpi]
    required_evidence: [attestation_artifacts_linked_to_run_id, secret_access_logs,
      redaction_validation_results]
    nist_ai_rmf: [GOVERN, MANAGE]
    iso_42001: [security_privacy_controls]

  - id: C03
    title: Artifact Integrity and Supply Chain Controls
    summary: >-
      What runs is what was approved: images, policies, prompts and tool schemas are signed, listed
      by hash in a bill of materials, and compared when used.
    layer: identity_and_integrity
    minimum_tier: {sandbox: required, bounded: required, high_privilege: required}
    required_evidence: [signature_verification_logs, abom_versions_per_run, sbom_provenance_reports]
    nist_ai_rmf: [GOVERN, MANAGE]
    iso_42001: [change_management, configuration_control]

  - id: C04
    title: Agent Lifecycle Governance
    summary: >-
      Every agent has an owner and a known state from its first day to its last, when its identity
      is withdrawn and its records are kept.
    layer: identity_and_integrity
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [authoritative_agent_inventory, decommission_proofs, drift_events]
    nist_ai_rmf: [GOVERN]
    iso_42001: [asset_management, accountability]

  - id: C05
    title: Tool Gateway with Policy-as-Code Enforcement
    summary: >-
      An agent reaches a tool only through one gateway, which asks a policy about each call and
      records the answer.
    layer: runtime_enforcement
    minimum_tier: {sandbox: required, bounded: required, high_privilege: required}
    required_evidence: [policy_decision_record_per_tool_call, schema_validation_reject_logs,
      bypass_detection_count]
    nist_ai_rmf: [MANAGE]
    iso_42001: [operational_control, policy_enforcement]

  - id: C06
    title: Circuit Breakers and Emergency Stop
    summary: >-
      A person or an automatic trip can halt an agent that misbehaves, and the halt does not depend
      on the agent's consent.
    layer: runtime_enforcement
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [breaker_trigger_events, stop_activation_records, containment_timing_metrics]
    nist_ai_rmf: [MANAGE]
    iso_42001: [incident_response, operational_resilience]

  - id: C07
    title: Resource Governance and Economic Safety
    summary: >-
      What an agent may spend in tokens, calls and money is capped, and it can change nothing more
      once a cap is reached.
    layer: runtime_enforcement
    minimum_tier: {sandbox: required, bounded: required, high_privilege: required}
    required_evidence: [budget_quota_events, throttle_events, spend_anomaly_alerts]
    nist_ai_rmf: [MANAGE]
    iso_42001: [capacity_management, cost_risk_control]

  - id: C08
    title: Prompt and Content Injection Defense
    summary: >-
      Content that an agent reads is kept apart from its instructions, and is screened for attempts
      to take the agent over.
    layer: runtime_enforcement
    minimum_tier: {sandbox: required, bounded: required, high_privilege: required}
    required_evidence: [detection_block_events, schema_reject_logs, adversarial_test_results]
    nist_ai_rmf: [MAP, MANAGE]
    iso_42001: [risk_treatment, threat_mitigation]

  - id: C09
    title: Execution Constraints and Invariant Enforcement
    summary: >-
      A few fixed rules, kept apart from policy, forbid some actions outright. Neither a policy nor
      an ordinary approval can waive them.
    layer: runtime_enforcement
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [invariant_check_records, invariant_halt_replay_steps, alert_events_on_halt,
      invariant_bundle_review_log]
    nist_ai_rmf: [MANAGE]
    iso_42001: [risk_treatment, operational_safeguards]

  - id: C10
    title: Deterministic Replay
    summary: >-
      Enough of each run is recorded to play it again and get the same tool and memory operations.
    layer: observability_and_forensics
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [replay_trace_per_run, snapshot_uris_for_high_impact_tools,
      replay_success_rate_metric]
    nist_ai_rmf: [MEASURE, MANAGE]
    iso_42001: [monitoring, audit_support]

  - id: C11
    title: Verifiable Audit Ledger
    summary: >-
      Governed actions go into a signed chain of hashes on write-once storage, so that a later
      change shows.
    layer: observability_and_forensics
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [ledger_events_with_hash_chain, integrity_verification_reports,
      worm_retention_configuration]
    nist_ai_rmf: [GOVERN, MEASURE]
    iso_42001: [auditability, record_integrity]

  - id: C12
    title: Signed Actions and Non-Repudiation
    summary: >-
      An action of consequence carries a signature that ties it to the agent, its input and the
      decision that allowed it.
    layer: observability_and_forensics
    minimum_tier: {sandbox: not_required, bounded: conditional, high_privilege: required}
    conditional_on: [irreversible_write, financial, infrastructure]
    required_evidence: [signed_action_proofs, signature_verification_logs, ledger_references]
    nist_ai_rmf: [GOVERN, MEASURE]
    iso_42001: [accountability, legal_defensibility]

  - id: C13
    title: Agent-Native Observability and Semantic Tracing
    summary: >-
      Traces say what an agent set out to do, under ids that lead to the matching decisions, calls
      and ledger events.
    layer: observability_and_forensics
    minimum_tier: {sandbox: required, bounded: required, high_privilege: required}
    required_evidence: [semantic_trace_events, correlation_coverage_metric,
      anomaly_detection_alerts]
    nist_ai_rmf: [MEASURE]
    iso_42001: [monitoring, measurement]

  - id: C14
    title: Secure Multi-Agent Protocols
    summary: >-
      An agent accepts another's message only if it is signed, of a known version, and not one that
      it has seen before.
    layer: orchestration_and_ecosystem
    minimum_tier: {sandbox: not_required, bounded: conditional, high_privilege: required}
    conditional_on: [multi_agent_workflows]
    required_evidence: [envelope_validation_logs, nonce_replay_rejection_events,
      schema_validation_logs]
    nist_ai_rmf: [GOVERN, MANAGE]
    iso_42001: [secure_operations, communication_integrity]

  - id: C15
    title: Distributed Orchestration Control Plane
    summary: >-
      One coordinator governs how work is spread over agents, how much runs at once, and how it is
      retried, released and withdrawn.
    layer: orchestration_and_ecosystem
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [workflow_state_events, breaker_trigger_events, rollback_events]
    nist_ai_rmf: [MANAGE]
    iso_42001: [operational_planning, dependency_containment]

  - id: C16
    title: Continuous Adversarial Validation and High-Assurance Verification
    summary: >-
      Attacks are rehearsed against every release, and one that does worse is held back. The most
      critical rules are proved formally.
    layer: orchestration_and_ecosystem
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [ci_gate_results, adversarial_test_reports, exploit_trend_metrics]
    nist_ai_rmf: [MEASURE, MANAGE]
    iso_42001: [continual_improvement, assurance]

  - id: C17
    title: Agent Discovery and Shadow AI Detection
    summary: >-
      Agents that nobody registered are searched for, and each one found is enrolled, shut down or
      excused for a limited time.
    layer: identity_and_integrity
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [agent_discovered_events, agent_remediation_outcome_events,
      classifier_bundle_signature_log, reconciliation_report_c04_inventory_vs_tool_stream,
      termination_drill_record]
    nist_ai_rmf: [GOVERN, MAP]
    iso_42001: [ai_system_inventory, ai_system_identification, operational_planning]

  - id: C18
    title: Data Quality Gates
    summary: >-
      What memory returns is judged for its age, reliability and origin before an agent may act on
      it.
    layer: runtime_enforcement
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [quality_decision_events, quality_bundle_signature_log,
      content_class_taxonomy, memory_gateway_write_rejection_log, provenance_verification_report]
    nist_ai_rmf: [MEASURE, MANAGE]
    iso_42001: [data_quality, data_provenance]

  - id: C19
    title: Model Behaviour Monitoring
    summary: >-
      A model's behaviour is compared with a signed baseline over time, and a shift sets off an
      agreed response. This is recorded apart from attacks.
    layer: observability_and_forensics
    minimum_tier: {sandbox: not_required, bounded: required, high_privilege: required}
    required_evidence: [signed_baseline_artifact, drift_decision_events, response_action_events,
      rebaselining_log_with_approver]
    nist_ai_rmf: [MEASURE, MANAGE]
    iso_42001: [performance_monitoring, ai_system_operations, monitoring_evaluation]
