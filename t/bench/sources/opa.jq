.path as $policy
| if .error then .error.message
  elif $policy | endswith("/deny") then .result[]?
  elif .result | type == "object" then .result | select(.allowed != true) | .body // "not allowed"
  else select(.result != true) | "not allowed" end
| {message: ., policy: $policy, severity: "CRITICAL"}
