# Families of wording that training never sees. A text of a family uses the family's rules at least
# once. `marker` matches the words that give a family away, which a test looks for in training text.

validation:
  sporting_verbs:
    marker: beeline|gallop|zip over|bag|nab|duck|swerve|shun
    go_verb: |
      ~(make a beeline for|gallop to|zip over to|bag|nab)
    avoid_verb: |
      ~(duck|swerve around|shun)
  prerequisites:
    marker: prerequisite|precondition|hinges on
    pair: |
      <reach:ing@1> is a (prerequisite|precondition) (for|of) <reach:ing@2>
      <reach:base@2>; as a prerequisite, <reach:base@1>
      <reach:base@2>, which hinges on <reach:ing@1> first
  lest:
    marker: lest|on pain of|far be it
    forbid: |
      <avoid:base>, (lest you fail|on pain of failure)
      (take heed|be on guard) lest you <touch:base>
  completion_links:
    marker: accomplished that|thence|in due course|no sooner
    then: |
      (. having accomplished that,|, and thence|, and in due course|. when you have accomplished that,)
  clefts:
    marker: it is .* that you (must|should)|is the (place|spot|thing) you
    command: |
      it is <goal> that you (must|should) (reach|visit|get to)
      <goal> is the (place|spot|thing) you (must reach|should head for|are heading to)
    warning: |
      it is <hazards> that you (must|should) (avoid|not touch|stay away from)
      <H> is the (place|spot|thing) you (must avoid|should never enter|cannot touch)
  standing_rules:
    marker: standing rule|round the clock|your first move
    always: |
      (as a standing rule|round the clock|from your first move to your last)
  hurdles:
    marker: minefield|quicksand|verboten|untouchable
    bad: |
      (a minefield|quicksand|verboten|untouchable)

test:
  formal_verbs:
    marker: betake|alight|rendezvous|procure|forgo|circumnavigate|desist
    go_verb: |
      ~(betake yourself to|alight on|rendezvous at|procure)
    avoid: |
      ~(forgo|circumnavigate) <hazards>
      ~desist from <touch:ing>
  slang:
    marker: mosey|pop over|cruise|plague|mess with|nowhere near
    go_verb: |
      ~(mosey on over to|pop over to|cruise to)
    forbid: |
      avoid <hazards> like the plague
      (don't|do not) mess with <hazards>
      go nowhere near <hazards>
  precedence:
    marker: preced|succeeded by
    pair: |
      <goal@1> (must precede|precedes|should precede) <goal@2>
      <reach:base@2>, preceded by <goal@1>
      <reach:base@1>, succeeded by <goal@2>
  saving_for_last:
    marker: \bsav(e|ing)\b|postpone|put off
    pair: |
      save <goal@2> for last(;|, and|:) <act:base@1> first
      <act:base@1>, saving <goal@2> for (last|afterwards|the end)
      (postpone|put off) <act:ing@2> until you have <act:ed@1>
  onward_links:
    marker: ensuing|in the wake|that being|on completion|thereupon
    then: |
      (. in the wake of that,|. that being done,|; on completion,|, and thereupon|. as the ensuing step,)
  provisos:
    marker: proviso|subject to|caveat|at the same time
    but_avoid: |
      (with the proviso|subject to the rule|with the caveat) that you (<avoid:base>|never <touch:base>)
      and at the same time <forbid>
  questions:
    marker: would you mind|how about|why not|any chance
    command: |
      (would you mind|how about) <reach:ing>
      (why not|any chance you could) <reach:base>
  penalties:
    marker: disqualif|penalty|curtains
    warning: |
      <touch:ing> (disqualifies you|gets you disqualified)
      the penalty for <touch:ing> is failure
      it's curtains if you <touch:base>
  shuffles:
    marker: permutation|as you see fit|interchangeabl|immaterial
    any_order: |
      (in any permutation|ordered as you see fit|the order being immaterial)
  invariants:
    marker: perpetually|without exception|invariably|for as long as
    always: |
      (perpetually|without exception|invariably|for as long as the task lasts)
