# An event of a hook means that a tracing policy matched; its action says what was done about it.
name: tetragon
summary: Tetragon events
runtime: {type: object}

recognise:
  - .process_exec: {type: object}
  - .process_exit: {type: object}
  - .process_kprobe: {type: object}
  - .process_tracepoint: {type: object}
  - .process_lsm: {type: object}
  - .process_uprobe: {type: object}
  - .process_usdt: {type: object}
  - .process_loader: {type: object}
  - .process_throttle: {type: object}
  # Claude Code's rate_limit_event has a member of this name too.
  - {.rate_limit_info: {type: object}, .type: {exists: false}}

# An exit by SIGKILL is not among these: anything may have sent the signal.
suspect:
  - .process_kprobe: {exists: true}
  - .process_tracepoint: {exists: true}
  - .process_lsm: {exists: true}
  - .process_uprobe: {exists: true}
  - .process_usdt: {exists: true}
  - .process_throttle: {not: {.type: THROTTLE_STOP}, exists: true}
  - .rate_limit_info: {exists: true}

# A process's arguments and a hook's may hold secrets, so the mapping never sees them.
fields: [
  .time, .rate_limit_info, .process_throttle,

  .process_kprobe.action, .process_kprobe.policy_name, .process_kprobe.message,
  .process_kprobe.process.binary, .process_kprobe.function_name, .process_kprobe.return_action,

  .process_tracepoint.action, .process_tracepoint.policy_name, .process_tracepoint.message,
  .process_tracepoint.process.binary, .process_tracepoint.event,

  .process_lsm.action, .process_lsm.policy_name, .process_lsm.message,
  .process_lsm.process.binary, .process_lsm.function_name,

  .process_uprobe.action, .process_uprobe.policy_name, .process_uprobe.message,
  .process_uprobe.process.binary, .process_uprobe.symbol,

  .process_usdt.action, .process_usdt.policy_name, .process_usdt.message,
  .process_usdt.process.binary, .process_usdt.name,
]

map: |
  def effect:
    {
      KPROBE_ACTION_SIGKILL: "stops", KPROBE_ACTION_SIGNAL: "stops",
      KPROBE_ACTION_OVERRIDE: "stops", KPROBE_ACTION_NOTIFYENFORCER: "stops",
      KPROBE_ACTION_NOTIFYKILLER: "stops",

      KPROBE_ACTION_POST: "observes", KPROBE_ACTION_NOPOST: "observes",
      KPROBE_ACTION_FOLLOWFD: "observes", KPROBE_ACTION_UNFOLLOWFD: "observes",
      KPROBE_ACTION_COPYFD: "observes", KPROBE_ACTION_GETURL: "observes",
      KPROBE_ACTION_DNSLOOKUP: "observes", KPROBE_ACTION_TRACKSOCK: "observes",
      KPROBE_ACTION_UNTRACKSOCK: "observes", KPROBE_ACTION_SET: "observes",
      KPROBE_ACTION_CLEANUPENFORCERNOTIFICATION: "observes", KPROBE_ACTION_UNKNOWN: "observes"
    }[. // "KPROBE_ACTION_UNKNOWN" | tostring];

  def rating:
    (.action | effect) as $entry
    | if $entry == "stops" then {class: "DENIED"}
      else (.return_action | effect) as $return
        | if $return == "stops" then {class: "DENIED"}
          elif $entry and $return then {severity: "INFO"}
          else {class: "UNDECIDED"} end
      end;

  def dropped(why): {class: "GAP", policy: "tetragon/events-dropped", message: why};

  if .rate_limit_info then
    dropped("the export's rate limit dropped \(
      .rate_limit_info.number_of_dropped_process_events // "some") events")
  elif .process_throttle then
    dropped("the events of cgroup \(.process_throttle.cgroup // "unknown") are throttled")
  else
    .time as $time
    | .process_kprobe // .process_tracepoint // .process_lsm // .process_uprobe // .process_usdt
    | (.function_name // .event // .symbol // .name // "hook") as $hook
    | rating + {
        policy: (.policy_name // $hook),
        message: ((.message // $hook) + " (" + (.process.binary // "unknown process")
          + if $time then " at " + $time + ")" else ")" end)
      }
  end
