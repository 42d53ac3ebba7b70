(.action_id == 2 or .disposition_id == 2) as $denied
| select($denied or (.category_uid == 2 and .status_code != "PASS" and .status_id < 3))
| {
    message: (.message // .status_detail),
    policy: (.policy.name // .firewall_rule.name // .finding_info.analytic.name // .class_name),
    severity: (if $denied then "CRITICAL"
      else [null, "INFO", "LOW", "MEDIUM", "HIGH", "CRITICAL", "CRITICAL"][.severity_id] end)
  }
