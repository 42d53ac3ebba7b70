# CloudTrail records every call alike; only an error code tells a refusal from the rest.
name: cloudtrail
summary: AWS CloudTrail events
runtime: {type: object}

envelopes:
  - # A log file, as delivered to S3
    when: {".Records[]": [.eventVersion: {exists: true}, .eventName: {exists: true},
                          .eventSource: {exists: true}]}
    records: .Records[]
  - # aws cloudtrail lookup-events
    when: {".Events[].CloudTrailEvent": {exists: true}}
    records: .Events[].CloudTrailEvent
  - # One event of that list
    when: {.CloudTrailEvent: {type: string}}
    records: .CloudTrailEvent
  - # EventBridge
    when:
      .detail:
        - {.eventVersion: {exists: true}, .eventSource: {exists: true}}
        - .errorCode: {type: string}
          any: [.eventVersion: {exists: true}, .eventSource: {exists: true}]
    records: .detail
  - # A CloudWatch Logs subscription. The audit log of EKS arrives in this and the next, too.
    when: {".logEvents[].message": {type: string}}
    records: .logEvents[].message
  - # aws logs filter-log-events, and get-log-events
    when: {".events[].ingestionTime": {exists: true}}
    records: .events[].message

recognise:
  - .eventVersion: {exists: true}
    .eventName: {type: string}
    .eventTime: {exists: true}
    # S3's notifications have the same four members, with a source of aws:s3.
    .eventSource: &service {type: string, not: {contains: ":"}}
  # A refusal that was trimmed, as by a query, needs less: two of those, or one that only AWS writes.
  - any:
      - .errorCode: &refusal
          type: string
          contains: [AccessDenied, Unauthorized, NotAuthorized, AuthorizationError, Forbidden]
      - .responseElements.ConsoleLogin: Failure
    all:
      - - .eventSource: {ends: .amazonaws.com}
        - .eventVersion: {exists: true}
          any: [.eventName: {type: string}, .eventTime: {exists: true}, .eventSource: *service]
        - .eventName: {type: string}
          any: [.eventTime: {exists: true}, .eventSource: *service]
        - {.eventTime: {exists: true}, .eventSource: *service}

suspect:
  - .errorCode: *refusal
  - .errorMessage: &hint {contains: not authorized}
  # Some services put the error in the response, and a batch call has one for each entry.
  - .responseElements:
      type: object
      any:
        - &failure
          type: object
          any: [.errorCode: *refusal, .code: *refusal, .errorMessage: *hint]
        - .[]: [*failure, {".[]": *failure}]
  # A failed sign-in has no error code.
  - .responseElements.ConsoleLogin: Failure
  - {.eventSource: signin.amazonaws.com, ".responseElements[]": Failure}

fields: [.eventSource, .eventName, .eventTime, .eventID, .sharedEventID,
         .errorCode, .errorMessage, .responseElements]

map: |
  def refusal:
    . == "AccessDenied" or . == "AccessDeniedException" or . == "Client.UnauthorizedOperation"
    or (tostring | test("AccessDenied|(Un|Not)Authorized|AuthorizationError|Forbidden"; "i"));

  def inner_errors:
    .responseElements | .. | objects
    | {errorCode: (.errorCode // .code), errorMessage: (.errorMessage // .message)};

  def failed_sign_in:
    select(.eventSource == "signin.amazonaws.com" or .eventName == "ConsoleLogin"
           or any(.responseElements | objects; has("ConsoleLogin")))
    | select(any(.responseElements[]?; tostring | ascii_downcase == "failure"))
    | {errorMessage: (.errorMessage // "the sign-in failed")};

  # Leaves room for the event's id.
  def brief: if length > 340 then .[:340] else . end;

  def report(class; failure):
    ((.eventSource // "unknown" | rtrimstr(".amazonaws.com")) + ":" + (.eventName // "unknown"))
      as $call
    | (failure | if .errorMessage > "" then .errorMessage | brief else .errorCode end) as $why
    | if .eventID > "" then {
        class: class, policy: $call, message: ($why + " (event " + .eventID + ")"),
        # One call across two accounts is told to both, under a shared id.
        id: ((.sharedEventID // .eventID) + (.eventTime | tostring) + $call + $why)
      } else {class: class, policy: $call, message: $why} end;

  if .errorCode | refusal then report("DENIED"; .)
  else
    first((inner_errors | select(.errorCode | refusal)), failed_sign_in, null) as $refused
    | if $refused then report("DENIED"; $refused)
      else report("SUSPECTED"; first(., inner_errors | select(.errorMessage > ""))) end
  end
