# Questions to ask of evidence, for jq 1.6 and later. gate-select(1) describes each.
# Names that start with _ are private. Nothing here uses try, which in 1.6 also hides later errors.
# src/query/reach.c lists the members that some of these read, and must change with them.

# The one value of a path, which must be there: null < 5 is true in jq.
def need(f):
  [f] as $found
  | if ($found | length) > 1 then error("need takes one value, and got \($found | length)")
    elif $found[0] != null then $found[0]
    else [path(f) | map(if type == "string" then ".\(.)" else "[\(.)]" end) | add]
      | error("\(.[0] // "a field") is missing")
    end;

# The same, of one type: "1" > 5 is true in jq too.
def _need(f; $wanted):
  need(f) | if type == $wanted then . else error("\(tojson) is not a \($wanted)") end;
def need_number(f): _need(f; "number");
def need_string(f): _need(f; "string");
def need_boolean(f): _need(f; "boolean");

def of_run($id): .run_id == $id;

def tool_name:
  (.tool_name | strings)
  // (.tool | if type == "object" then .name else . end | strings)
  // (.action, .governed_action, .request | objects | .tool_name | strings)
  // null;

def by_tool($name): tool_name == $name or any(.steps | arrays[] | objects; .tool_name == $name);

# Compiling a pattern is slow, so only text with a space or control at an end meets one.
def _trim: if .[:1] < "!" or .[-1:] < "!" then sub("\\A\\s+"; "") | sub("\\s+\\z"; "") else . end;

# An object stands for its value, and an array for each of its elements.
def _words:
  if type == "string" then _trim
  elif type == "object" then .value | _words
  elif type == "array" then .[] | _words
  else empty
  end;

# Gives true where the input is one of the words, in any letter case, and otherwise nothing.
def _is(words):
  _words as $text | words | select(length == ($text | length) and . == ($text | ascii_downcase))
  | true;

def refused:
  [ (.result, .policy | objects | .decision | _is("deny", "invariant_halt")),
    (.status // empty | _is("denied")),
    # GATE has no status for a call that waits, so a pending one may well say "denied".
    (select(.tool and [.policy | objects | .decision | _is("hitl_pending")] == [])
     | .tool | objects | .status | _is("denied")),
    ((.decision | objects | .action), .outcome // empty | _is("deny")),
    (.steps | arrays[] | objects
     | (.step_type | _is("tool_deny", "invariant_halt")),
       select(.step_type == "hitl_gate" and .approved == false)),
    ((.executionContext | objects), . | .action // empty
     | _is("denied", "dropped", "rate_limited", "rate-limited")),
    (.intent // empty
     | _is("runtime:accessdenied", "runtime:accessratelimited", "runtime:packetdropped")),
    (select(.kind // empty | _is("gate.decision"))
     | .decision, .verdict | _is("deny", "denied", "fail", "failed"))
  ] != [];

def severity_rank:
  {"INFO": 1, "LOW": 2, "MEDIUM": 3, "WARNING": 3, "HIGH": 4, "ERROR": 4, "CRITICAL": 5} as $ranks
  | if type == "array" or type == "object" then error("\(tojson) is not a severity")
    else tostring | $ranks[.] // $ranks[_trim | ascii_upcase]
    end;

# A level with no rank may be the worst, so it is at least any other.
def at_least($level):
  ($level | severity_rank // error("\(tojson) is not a level, such as \"HIGH\"")) as $least
  | ((need(.severity) | severity_rank) // infinite) >= $least;

def record_time:
  .time // .timestamp // .ts // .created_at // .eventTime // .requestReceivedTimestamp // null;

# [seconds since 1970, fraction]: one double cannot hold nanoseconds. A date is its start in UTC.
def _instant:
  def refuse: error("\(tojson) is not an RFC 3339 time, such as \"2026-01-31T12:00:00Z\"");
  . as $text
  | (strings
     | match("\\A([0-9]{4})-([0-9]{2})-([0-9]{2})(?:[Tt ]([01][0-9]|2[0-3]):([0-5][0-9]):"
             + "([0-5][0-9]|60)([.][0-9]+)?(?:[Zz]|([+-])([01][0-9]|2[0-3]):?([0-5][0-9])))?\\z"))
    // refuse
  | [.captures[] | .string // "0"] as [$year, $month, $day, $h, $m, $s, $fraction, $sign, $oh, $om]
  | [($year | tonumber), ($month | tonumber) - 1, ($day | tonumber)] as $date
  | ($date + [0, 0, 0, 0, 0] | mktime) as $midnight
  | if ($midnight | gmtime[:3]) != $date then $text | refuse else . end
  | def seconds($hours; $minutes): ($hours | tonumber) * 3600 + ($minutes | tonumber) * 60;
    [$midnight + seconds($h; $m) + ($s | tonumber)
       + seconds($oh; $om) * (if $sign == "+" then -1 else 1 end),
     ("0" + $fraction | tonumber) + 0];

def epoch: _instant | add;

def between(time; $from; $to):
  (time | _instant) as $at | [($from | _instant) <= $at, $at < ($to | _instant)] | all;
def between($from; $to): between(record_time // error("the record has no time"); $from; $to);
