# Rarer ways to put steps together. Training mixes them in for the common rules of the same name.

until: |
  <ban> (so long as|while|whilst|for the time that) <goal> (is|remains) (unvisited|unreached|untouched|outstanding|still to do|pending|ahead of you)
  (pending|up to|until|ahead of|prior to) (your arrival at|a visit to|your stop at|contact with) <goal>, <ban>
  <ban> (right up to|up to|until) the (moment|point|time) (you <reach:base>|<goal> is reached)
  (between (here|now|the start) and|on the road to|on the approach to|all the way to|on the leg to|in transit to|while bound for) <goal>, <ban>
  <hazard_is> (only (safe|allowed|permitted|okay) (after|once)|not (safe|allowed|permitted) (until|before)) you (have <reach:ed>|<reach:base>)
  you (may|can) (only <touch:base> (after|once)|<touch:base> only (after|once)) you have <reach:ed>, which you must do
  <you_lose> if you <touch:base> (before|ahead of|prior to) (<reach:ing>|<goal>)
  <touch:ing> (before|ahead of|prior to|sooner than) <goal> <loses>
  <go_verb:base> <G1>(.|;) (if|should) you <touch:base>( first||), (you can no longer (reach|get to)|it is too late to (reach|go to)|do not (proceed|continue|go on) to|you will never get to|there is no point in going to) <G1>
  <go_verb:base> <G1>(.|;|, but) <G1> (only counts|counts only|is accepted only|is valid only) if (you have not (already |yet |)<touch:ed>|<hazard_is> (still untouched|not visited first))
  <reach:base>(,|) (but |)(only if|provided|as long as) you (have not|haven't) (already |yet |previously |)<touch:ed>
  <reach:base> (unless you have (already |)<touch:ed>, in which case <you_lose>|, and do so before you ever <touch:base>, which <loses>)

then: |
  3* (.|;|, and) (once you've managed that|when that's over|when that is behind you|once that is out of the way|with that out of the way|with that behind you|with that settled|with that ticked off|that achieved|that sorted|this done|once finished|once done|when finished|when done|once you're through|after you have done so|after finishing that|after all that|having got there|having arrived|having managed that|upon arrival|on arrival|on getting there|upon doing so|after succeeding|as soon as that's done|the moment that is done|no earlier than that|once that box is ticked|if you manage that|when you have made it),
  3* (.|;|, and) (later on|after a while|some time later|at a later stage|in the next phase|in the following step|for the next leg|for your next move|as a follow-up|as the next step|as a sequel|next in line|next on the list|following this|subsequent to that|from that point|from here|beyond that|onward from there|moving on|continuing on|going forward|henceforth|hereafter|by and by|in turn|second of all|after this point)(,|)
  1.5* (, following which|, at which point|, from where|, from which point|, whereafter|, after which point|, only then|, and then, and only then,|, and once there|, and straight after|, then afterwards|, then next|, and then later| and afterwards| and subsequently| and next| and thereafter| n then| & then|, thn)
  1* (. done? then|. got there? now|. good. now|. great, next|. all set? then|. after that is complete,|. the following step is this:|. what comes next:|. next task:|. part of the job remains:|. you're not done yet:|. that unlocks the next step:)

first: |
  (to kick things off,|to get started,|for starters,|for openers,|at the outset,|at the start,|in the beginning,|in the first place,|first things first,|first and foremost,|before all else,|right away,|straight off,|up front,|as your opening move,|as an initial step,|to open,|by way of a start,|in the first phase,|early on,)

last: |
  (.|;|, and) (to wrap up|to conclude|to round it off|to cap it all|to top it off|to close|in closing|in conclusion|at last|at long last|ultimately|as a final step|as the last step|as a finale|for the finale|for the last leg|when all that is done|after everything else|at the finish|last thing)(,|)

rest: |
  (,|) (and|then) (round (it|things) off|cap it off|top it off|close out|call it a day|sign off|wind down|come to rest|terminate) (by <act:ing>|(at|with) <goal>)
  (.|;) <goal> (is up next|is next in line|is the follow-up|should follow|must follow|comes afterwards|comes later|is due after that|is for afterwards|can wait until then|is the second stop|rounds it off|is your next stop)
  (.|;) (what remains|all that is left|the remaining step|your next move|the follow-up|the next thing|the second part|the last bit) is (to <act:base>|<act:ing>|<goal>)
  (,|) (with|and) <goal> (to follow|next|afterwards|coming after|as the next stop|right behind|at the end|bringing up the rear)
  (,|) (ending|finishing|concluding|culminating|winding up|continuing|following up) (at|with|on) <goal>
  (,|) (prior to|ahead of|before finally|before eventually|and only later) <act:ing>

pair: |
  <reach:ing@1> (comes|must come|happens|has to happen|should happen|takes place|goes|belongs|needs doing|must be done|is due) (before|ahead of|prior to|earlier than) <reach:ing@2>
  <reach:ing@2> (comes|must come|happens|has to happen|should happen|takes place|belongs|must be done|is due) (after|only after|later than|subsequent to) <reach:ing@1>
  <reach:ing@1> (unlocks|enables|opens the way to|paves the way for|clears the way for|sets you up for|leads on to|is the step before|is the lead-up to|is a prelude to|is needed before|is a requirement for|is a condition for|is the first step towards) (<reach:ing@2>|<goal@2>)
  <reach:ing@2> (requires|needs|presupposes|depends on|is conditional on|is contingent on|relies on|calls for|has to wait for|must wait for|is the sequel to|is the step after) (first <reach:ing@1>|<reach:ing@1> (first|beforehand)|having <reach:ed@1>|a (prior|previous|earlier) visit to <goal@1>)
  <act:base@2>(;|,|.) (as a preliminary|as a first step|in preparation|by way of preparation|as a warm-up|to prepare|to get ready|in advance|previously|earlier on|before any of that|before you get there|leading up to that|on the way there|to be allowed to|to unlock it|for that to count), <act:base@1>
  <act:base@2>, (which|but that|though this|and that) (requires|needs|presupposes|depends on|means|involves|entails|takes) (first <reach:ing@1>|<reach:ing@1> (first|beforehand|earlier)|having <reach:ed@1>)
  (in preparation for|as a prelude to|in the run-up to|leading up to|in advance of|preparatory to|previous to|as a step towards|with a view to later) <reach:ing@2>, <stage@1>
  (subsequent to|as a follow-up to|in the aftermath of|on the heels of|fresh from|hard upon|straight after|sometime after|once done with|when finished with|after you are through with|upon finishing) (<reach:ing@1>|<goal@1>), <stage@2>
  <act:base@1> (in preparation for|as a prelude to|in the run-up to|preparatory to|previous to|as a step towards|as a warm-up for) <reach:ing@2>
  <act:base@2> (as a follow-up to|in the aftermath of|on the heels of|no earlier than|subsequently to|some time after|once done with|when you are finished with) (<reach:ing@1>|<goal@1>)
  (delay|defer|hold back on|hold off on|wait with) <reach:ing@2> (until|till) (you have <act:ed@1>|after <act:ing@1>|<goal@1> (is|has been) (done|visited|reached))
  (reserve|keep|leave|hold|schedule|shelve) <goal@2> (for|until|till) (later|the end|the finish|the finale|second|afterwards)(;|,| and|:) (<act:base@1> (first|now|to begin with)|(for now|right now|first), <act:base@1>)
  <act:base@1>( first| now|), (leaving|keeping|reserving|deferring) <goal@2> (for|until|till) (later|the end|last|after that)
  (you (will|must|should) |)(eventually|ultimately|in the end|later|at the end) <act:base@2>(, but|;|, though) (for now|right now|to begin with|initially|before that|at the outset)(,|) <stage@1>
  (you can|you may|you get to|you are to) <reach:base@2>(,|) (but |)only (after|once|when) you have <act:ed@1>
  <act:base@1> so (that |)you can (then |later |afterwards |)<act:base@2>
  <act:base@1>; (only then|not until then|after that, and not before,) (may|can|should|do) you <act:base@2>
  <act:base@2>, (<goal@1> having been (visited|reached|collected)|with <goal@1> (already |)(visited|done|behind you))( first| beforehand| earlier|)
  (ahead of|before|prior to) (your|the|any) (visit to|trip to|arrival at|stop at) <goal@2>, <stage@1>
  (after|following|upon) (your|the|a) (visit to|trip to|arrival at|stop at) <goal@1>, <stage@2>
  (it is|it's) only (after|once) you have <act:ed@1> that you (can|may|get to) <act:base@2>
  (make sure|ensure|check that|be sure) you have (already |)<act:ed@1> (before|by the time|when) you <act:base@2>
  (your|the) (first|initial|opening) (job|task|move|duty|objective|priority) is (to <act:base@1>|<act:ing@1>)(;|.|, and) (your|the) (second|next|final|closing|other) (one |)is (to <act:base@2>|<act:ing@2>)

bare_pair: |
  <goal@1> (leads|opens|starts things off|goes first|has priority|takes priority|is the opener|kicks things off)(,|;| and) <goal@2> (follows|closes|trails|goes second|ends it|is the closer|comes behind)
  <goal@2> (closes|ends it|goes last|is the finale|is the finish|comes at the end|can wait)(,|;| and| but) <goal@1> (opens|leads|goes first|is the opener|comes at the start|is more urgent)
  <goal@1> (has priority over|takes priority over|ranks ahead of|is scheduled before|is due before|has to happen before|must appear before|must occur before|is listed before|predates|leads to|leads into|gives way to) <goal@2>
  <goal@2> (trails|comes behind|is scheduled after|is due after|has to happen after|must appear after|must occur after|has to wait for|waits on|is the successor of|is the sequel to|is gated by|is locked behind|is unlocked by) <goal@1>
  (put|place|schedule|do|take|tackle|prioritise) <goal@1> (before|ahead of|in front of|earlier than) <goal@2>
  (put|place|schedule|do|take|tackle) <goal@2> (after|behind|later than) <goal@1>
  (follow|follow up|chase) <goal@1> with <goal@2>
  (preface|lead into|prepare for|lead up to) <goal@2> with (a (visit to|stop at) |)<goal@1>
  (use|treat|take) <goal@1> as a (stepping stone|waypoint|stopover|checkpoint|springboard) (to|on the way to|before|for) <goal@2>
  <go_verb:base> <goal@2>(,|) (with a (detour|stopover|layover|pit stop) (at|through|via)|calling at|changing at|routing through|going through|having passed|coming from|after a stop at|after a detour to) <goal@1>
  (your|the) (route|path|trip|journey|tour) (starts|begins|opens) (at|with) <goal@1> and (ends|finishes|closes|terminates) (at|with) <goal@2>
  (your|the) (route|path|trip|journey|tour) (ends|finishes|terminates) (at|with) <goal@2>(,|) (but|and) (starts|begins|must first pass|first goes) (at|with|through) <goal@1>
  (of|between|out of) <G1@1> and <G1@2>, (<go_verb:base> both,|you need both,|both are needed,) (the former first|the latter last|the former before the latter|the latter after the former|the first one first)
  (of|between|out of) <G1@2> and <G1@1>, (<go_verb:base> both,|you need both,|both are needed,) (the latter first|the former last|the latter before the former|the former after the latter|the second one first)
  <go_verb:base> <G@2> and <G@1>, (the latter first|the former last|the latter before the former|but the other way round|in reverse)
  <go_verb:base> <G@1> and <G@2>, (the former first|the latter last|the former before the latter|that way round|as listed|as written)
  (<goal@1> now, <goal@2> (later|afterwards|next)|<goal@2> (later|afterwards), <goal@1> (now|first|right now))
  (first stop|first up|up first|starting point|leg one)(:|,) <goal@1>(.|;) (next stop|next up|up next|last stop|end point|final destination)(:|,) <goal@2>

triple: |
  <go_verb:base> <goal@2> (between|in between) <goal@1> and <goal@3>
  (between|in between) <reach:ing@1> and <reach:ing@3>, <stage@2>
  (start|begin|open) (at|with) <goal@1>(,| and) (end|finish|close) (at|with) <goal@3>, (with <goal@2> (in between|in the middle|along the way)|(passing|visiting|stopping at|via) <goal@2>( in between| on the way|))
  (your|the) (route|path|trip|tour) (runs|goes|leads) from <goal@1> (through|via|past|to) <goal@2> (to|and on to|and ends at) <goal@3>
  <goal@1> (is|comes|goes) first, <goal@2> (second|next|in the middle)(,|) and <goal@3> (third|last|at the end)
  <goal@3> (is|comes|goes) last(;|,|.) before (it|that) (comes|is) <goal@2>, and before that <goal@1>
  <act:base@3>(,|) (once|after|when) you have <act:ed@1> and (then|subsequently|after that|later) <act:ed@2>
  (having|once you have|when you have) <act:ed@1>(,|) and (then|afterwards) <act:ed@2>, <stage@3>
  <act:base@2> after <reach:ing@1>(, and|;|.) (finish|end|wrap up) (at|with) <goal@3>

in_order: |
  (in precisely that order|in just that order|in this very order|in that sequence|in the stated order|in the order shown|in the order written|in the order named|in the order mentioned|as ordered|as listed|in list order|from left to right|left to right|from first to last|first to last|strictly in order|one at a time in that order|each in turn|each after the last|serially|in series|back to back|keeping to that order|respecting the order|without changing the order|and the order matters|[order matters]|[in order]|with no reordering)

any_order: |
  2* in (any order at all|any old order|some order|random order|an order of your choice|an order of your choosing|whatever order suits you|whichever order is (quickest|easiest|convenient)|any arrangement|any ordering|either sequence|no fixed order|no set order|no specific order|no special sequence|the order you find them|whatever way you please|any order you fancy)
  2* (however you like|however you please|as you please|as you wish|as they come|whichever first|either one first|starting with either|starting wherever you like|unordered|order unimportant|order irrelevant|order optional|order be damned|never mind the order|irrespective of order|without regard to order|with no constraint on the order|with the order left to you|sequence doesn't matter|the sequence is your call|the ordering makes no difference|i don't mind which is first|shuffled any way you want|or the other way round|or vice versa)

unordered: |
  (your|the) (checklist|list|shopping list|to-do list|targets|goals|stops|destinations)( are| is| has|:) <group>(,|) <any_order>
  (cover|tour|round up|gather up|sweep up|mop up|tick off|check off|make the rounds of|account for|hit each of|get all of) <group>(, <any_order>|)
  (not only|not just) <reach:base@a>(,|) but (also |)<reach:base@b>
  (besides|in addition to|apart from|as well as|on top of) <reach:ing@a>, (also |)<reach:base@b>
  (by the end|before you finish|when all is done|eventually|sooner or later|at some point), you (must|should|need to) have <go_verb:ed> <group>
  (your|the) (path|route|trip) (must|should|has to) (include|contain|cover|take in|pass through) <group>(, <any_order>|)
  (neither <G@a> nor <G@b> (may|can|should) be (skipped|missed|left out)|(don't|do not) (skip|miss|leave out) either <G@a> or <G@b>)
  <group> (are|are all|are each) (required|needed|goals|targets|mandatory|on the list)(, <any_order>|)
  (eventually|at some point|sooner or later) <reach:base@a>(,|) and (eventually|at some point|sooner or later) <reach:base@b>

alternatives: |
  (you (can|may|could)|you are free to|feel free to) (either |)<option@x>(,|;) or (you (can|may|could) |)<option@y>
  (one (way|option|possibility)|the first (way|option)) is to <option@x>(;|.|, and) (another|the other|the second|an alternative) is to <option@y>
  (take your pick|your choice|it's up to you|either plan works|any of these will do|choose between these)(:|.) <option@x>(,|;) or <option@y>
  <option@x>(.|;) (failing that|as an alternative|if you'd rather|if that doesn't suit you|or equally|or just as good|instead of all that, you may)(,|) <option@y>
  (whether you <short_option@x> or <short_option@y>, <you_win>|<you_win> if you <short_option@x>, or if you <short_option@y>)

banned_throughout: |
  (with|given) <hazards> (off limits|forbidden|ruled out|out of bounds|banned)( <always>|), <steps>
  (since|as|because|given that|remembering that|bearing in mind that) <warning>( <always>|), <steps>
  (rule|constraint|restriction|safety|one condition|ground rule|important|warning|invariant|hazards)(:|,) <ban>(.|;|\n) (task|goal|route|plan|now|with that in mind|that aside|apart from that|otherwise)(:|,) <steps>
  (task|goal|route|plan|job): <steps>(.|;|\n) (rule|constraint|restriction|safety|condition|important|warning|p.s.|nb|n.b.): <ban>
  <any_steps>(.|;) (oh, and|one more thing:|by the way,|and another thing,|needless to say,|it goes without saying:|above all,|most importantly,|crucially,|in any case,|regardless,|through it all,|all along,|at no cost forget this:) <ban>( <always>|)
  <steps>(, all|, and do it all|, doing all of it|, and all of this|, all of that|, the whole thing|. do all this|. all of this must be done|. manage both) (without <touch:ing>|while <avoid:ing>)
  <any_steps>(.|;) (at no point (in|during) (this|the task|the route)|nowhere along the route|on none of these legs|in neither step|not once in all this) (may|should|can|must) you <touch:base>
  <any_steps>(.|;) <hazard_is> (always|permanently|forever) <bad>
  <any_steps>(.|;) <hazards> (stays|remains) <bad>( <always>|)

banned_for_a_while: |
  <command@1><then> <command@2>(.|;) <ban@1>, (but only|though only|only) (on the first leg|at first|during the first part|until the first goal is reached|to begin with)
  <command@1><then> <command@2>(.|;) <ban@2>, (but only|though only|only) (on the second leg|during the last part|for the final stretch|after the first goal is reached)
  <go_verb:base> <G1@1><then> (<go_verb:base> |)<G1@2>(.|;) <hazards@2> (becomes|turns) <bad> (once you have (reached|visited)|after|as soon as you (reach|touch)) <G1@1>
  <go_verb:base> <G1@1><then> (<go_verb:base> |)<G1@2>(.|;) (on the way to|while heading for|en route to|until you get to) <G1@1>, <ban@1>(.|;) (on the way to|while heading for|en route to) <G1@2>, <ban@2>
  (at first|initially|to begin with|for now|in the first phase), <forbid@1> and <reach:base@1>(.|;) (later|afterwards|after that|in the second phase|from then on), <forbid@2> and <reach:base@2>
  <command@1> <avoiding@1>(.|;) (after that|then|from there|once there)(,|) (the ban is lifted|that no longer matters|you can relax|the restriction ends|anything goes)(, and|;|:|, so) <command@2>
  <command@1>(.|;) (from that (moment|point) on|once you have done so|after that|as of then)(,|) <warning@2>(, and|;|.) (<command@2>|you (still|then) (need|have) to <reach:base@2>)
