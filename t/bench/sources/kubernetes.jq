select(.responseStatus.code >= 400)
| (.responseStatus.message // "\(.verb) \(.requestURI)") as $message
| if .annotations["authorization.k8s.io/decision"] == "forbid" then "k8s/authorization"
  else ($message | capture("(admission webhook|violates PodSecurity) \"(?<name>[^\"]+)").name)
    // (select(.responseStatus.code | . == 401 or . == 403) | "k8s/authorization") end
| {message: $message, policy: ., severity: "CRITICAL"}
