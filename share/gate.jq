# Questions to ask of evidence. gate-select(1) describes each.

# The one value of a path, which must be there: null < 5 is true in jq.
def need(f):
  [f] as $found
  | if ($found | length) == 1 and $found[0] != null then $found[0]
    else error("\([path(f) | map(".\(.)") | join("")] | .[0] // "a field") is missing") end;
