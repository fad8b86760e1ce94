# How steps are put together. The syntax is in ../grammar.py.
#
# The scope of a ban follows these conventions. A phrase such as "while avoiding 3" belongs to its
# own verb, and so to every goal that shares the verb. A ban that opens the text or stands as a
# sentence of its own holds throughout, unless each step has one. So does one that a comma sets off
# after steps that have none.

text: |
  30* <body>.
  5* <opening> <body>.
  3* <body>. <remark>.
  1* <body>(, please| please|, thanks|, okay?| for me|, if you would| and stop| to finish| to complete the task| and you're done|, and that's it)
  0.7* <opening> <body>. <remark>.
  1.6* <body>(.|;) <harmless>.
  0.4* <harmless>(.|;|, but|, so) <body>.

body: |
  4* <single+plain>
  17* <single+guarded>
  13* <chain+plain>
  9* <chain>
  9* <chain+guarded>
  4* <compact>
  6* <banned_compact>
  11* <banned_throughout>
  6* <banned_for_a_while>
  4* <unordered>
  3* <partly_ordered>
  3* <alternatives>
  2* <listing>

single+plain: |
  3* <command>
  2* <success>
  0.1* <goal>

single+guarded: |
  14* <stage>
  5* (<command>|<command>|<success>)(.|.|;|,|:| -) <ban>( <meanwhile>| <ever>||||)
  3* <ban>(.|.|;|,|, and|, but| -) (<command>|<command>|<success>)
  1* <success>(,|) (<avoiding>|<but_avoid>)
  0.7* <command> [(<ban>|<avoiding>)]
  0.7* <command>(,|) <avoiding>(.|;|, and) <ban>( too| as well| either||)
  0.6* <ban>. <command>. <ban>
  0.6* <command>(.|;) (<meanwhile>|however|also|but|be careful|warning:|note:|careful:|remember|one rule:|the catch:)(,|) <ban>
  2* <until>
  0.5* <forbid>(;|,|.) (instead|rather)(,|) <reach:base>
  0.5* (goal|target|reach|go to|destination|visit|good|win): <goal>(.|;|,|\n) (avoid|forbidden|hazards|do not touch|off limits|bad|danger|obstacles|lose): <hazards>
  0.2* (avoid|forbidden|hazards|keep off): <hazards>(.|;|,|\n) (goal|target|reach|go to): <goal>
  0.3* <goal>(,|) (<avoiding>|but not <hazards>|not <hazards>)
  0.4* <go_verb:base> <G1> (while avoiding|without touching) <H1>. (<you_lose> if you <touch_verb:base> <H1>|<touch_verb:ing> <H1> <loses>)(, and <you_win> (at|on reaching) <G1>|)
  0.3* <go_verb:base> <G1>(,|) <avoiding>. (once you <go_verb:base> <G1>, <you_win>|<go_verb:ing> <G1> completes the task)
  0.4* <reach:base> (rather than|instead of) <hazards>(, which <loses>|, which is <bad>|)
  0.4* <forbid> and <go_verb:base> <G> or <go_verb:base> <G>
  0.3* not <hazards>(,| but|, but) <goal>
  0.4* (it is|it's) <G> (you want|we need), not <hazards>
  0.4* <reach:base> before ever <touch_verb:ing> <hazards>

until: |
  4* <ban> (until|till|before|up until|until after) you (<reach:base>|have <reach:ed>)
  2* <ban> (until|till|before) <goal> (is|has been) (reached|visited|touched|found|collected)
  2* <ban> (before|until|prior to|while|when) <reach:ing>
  2* <ban> (on (the|your) way to|en route to|as you head to|on the road to|during the trip to) <goal>
  2* (until|before|till) you (<reach:base>|have <reach:ed>), <ban>
  1* <forbid> (until|before) <goal>
  0.5* <forbid> (unless you have (already |first |)<reach:ed>|without (first|having first) <reach:ing>)
  0.5* (as long as|while) you (have not|haven't) (yet |)<reach:ed>, <ban>

# One step, as a clause. Between steps with no ban, a ban must cling to its verb.
stage: |
  <command>
  <command> <avoiding>

stage+plain: |
  <command>

stage+guarded: |
  20* <command>(,||) <avoiding>( <meanwhile>||||||||)
  7* <command>(,|) <but_avoid>( <meanwhile>||||)
  3* <avoiding>, <command>
  3* <forbid> (and|and|as you|while you|but|and then) <reach:base>
  1.5* (on (the|your) way to|en route to|while heading for) <goal>, <ban>
  1* (while|as|when) you <reach:base>, <ban>
  0.5* <command> [<avoiding>]

# One step, as a verb phrase in any form.
act: |
  2* <reach>
  <reach> <avoiding>

act+plain: |
  <reach>

act+guarded: |
  <reach> <avoiding>

# A later step, which may borrow the verb before it.
next: |
  4* <stage>
  (to ||)<goal>

next+guarded: |
  4* <stage>
  (to ||)<goal>(,||) <avoiding>

then: |
  16* (, then|, then|, and then| and then| then|. then|; then|. then,)
  5* (,|, and|.|;| and) (next|after that|afterwards|afterward|subsequently|after this|later|thereafter|from there)(,|)
  2* (.|;|, and) (once that is done|once that's done|when that is done|with that done|having done that|following that|once there|when you get there|after doing so|as soon as you have|once you have|that done|when you're done|after you arrive|from that spot),
  1.2* (, and only then|. only then|, and only after that|, after which|, whereupon|, and later on|, and at some later point|. now|, and then also|. the next step:|. next up:| and, after that,)

last: |
  2* <then>
  (, and finally|, finally|. finally,|. lastly,|, and lastly|, and last|. last of all,|, and in the end|. to finish,|; finally|, and at the end|, and last but not least,|, and eventually|. at the very end,)

first: |
  (first|first,|firstly,|first of all,|to start,|to begin with,|initially,|at first,|first off,|for a start,|before anything else,|as a first step,)

chain: |
  16* <stage@1><rest@2>
  6* <first> <stage@1><rest@2>
  1.5* <act:base@1> first<rest@2>
  2* (start|begin|start off|kick off|start out|open) (by <act:ing@1>|(at|with) <goal@1>)<rest@2>
  13* <pair>
  4* <pair@1><then> (<stage@2>|<stage@2>|<stage@2/1><rest@2/2>)
  1.5* <stage@1><then> <pair@2>
  3* <triple>
  2* <echoed>

rest: |
  11* <then> <next>
  1* <last> <next>
  4* <then> <next@1><last> <next@2>
  3* <then> <next@1><rest@2>
  1.5* (,| and|, and|.|;) (finish|end|conclude|wrap up|finish up|finish off|follow up|follow that|close) (by <act:ing>|(at|with) <goal>)
  0.5* <then> <next@1>(, and|,|.) (finish|end|end up) (by <act:ing@2>|(at|with|on) <goal@2>)
  0.7* (,|) (followed by|and follow it with|before moving on to|before finishing at|before heading to|and on to|and from there to) <goal>
  0.7* (,| and|, and|.) <act:base> (next|afterwards|after that|second|last|later|after|at the end)
  0.4* (.|;|, and) (the|your) (next|second|final|last) (goal|stop|target|destination) is <goal>
  1* , (continue to|move on to|carry on to|proceed to|go on to|press on to) <goal@1>(, and|,| and) (finish at|end at|end on|finish with|stop at|wind up at) <goal@2>
  0.8* (,|) and (continue to|move on to|carry on to|proceed to|go on to) <goal>
  0.5* (.|;) <goal> (comes next|is next|comes after that|follows|comes last)

pair: |
  6* <act:base@1>(,|||) (before|before|before|prior to|ahead of|in advance of) <act:ing@2>
  3* <stage@1> before you <act:base@2>
  3* <act:base@1> (before|before|before|ahead of|prior to|earlier than|sooner than) <goal@2>
  6* (<must> |||)<act:base@2>(,|||) (after|after|after|only after|but only after|following|upon|after first|subsequent to) <act:ing@1>
  4* <stage@2>(,||) (after|once|when|only after|but only once|as soon as|only when|but only after) (you <act:base@1>|you have <act:ed@1>|you've <act:ed@1>)
  3* <act:base@2> (after|after|only after|following|later than|, but only after|right after|sometime after) <goal@1>
  1* <act:base@2>(,|) (after having|having first|having already|having) <act:ed@1>
  1* <stage@2> (after|once|when) <goal@1> (is|has been) (reached|visited|touched|done|collected)
  4* (after|after|upon|on|following|right after|only after) <act:ing@1>, <stage@2>
  4* (after|once|when|as soon as|the moment) (you <act:base@1>|you have <act:ed@1>|you've <act:ed@1>|you are at <goal@1>|<goal@1> (is|has been) (reached|visited|done)), <stage@2>
  1* (having <act:ed@1>|after <goal@1>|with <goal@1> (done|behind you|visited|out of the way)|from <goal@1>), <stage@2>
  5* (before|before|before|prior to|ahead of) <act:ing@2>(,|,|,|) (first |||)<stage@1>
  3* before (you <act:base@2>|you can <act:base@2>|<goal@2>), (first |||)<stage@1>
  4* <stage@2>(, but|, but|. but|;|.|, though|, and) (first|before that|beforehand|before you do|before doing so|prior to that|first of all|before this|earlier|ahead of that)(,|) <stage@1>
  1.5* <stage@2>(, but|, but|.|;) <stage@1> (first|beforehand|before that|before you do|earlier|before it)
  1* <act:base@2>, but not (before|until) (you have <act:ed@1>|<act:ing@1>|you <act:base@1>)
  1.2* (finish|end|end up|conclude) (at <goal@2>|with <goal@2>|by <act:ing@2>)(,|) (after <act:ing@1>|but (start|begin) (at|with) <goal@1>|having (started|begun) (at|with) <goal@1>|starting (with|at|from) <goal@1>)
  1* <act:base@2> (second|last)(,| and|, and|;| but) (<act:base@1>|<goal@1>) first
  1* <act:base@1> first(,| and|, and|;) (<act:base@2>|<goal@2>) (second|last|next|afterwards|later)
  0.7* (to|in order to|if you want to|before you are able to) <act:base@2>, (you must|you have to|you need to|) first <act:base@1>
  0.5* (only after|only once|not until) you have <act:ed@1> (should|may|can) you <act:base@2>
  6* <bare_pair>
  1.5* (once|after|when) (you have|you've) (been to|been at|dealt with|finished with|taken care of|cleared) <goal@1>, <stage@2>
  1* <stage@2>(,|) (once|after|only after) (you have|you've) (been to|dealt with|finished with|cleared) <goal@1>
  0.7* only after (<act:ing@1>|<goal@1>) (should|may|can|do) you <act:base@2>
  0.7* (by the time|before) you <act:base@2>, you (must|should|need to) (already |)have <act:ed@1>
  0.7* <act:base@2>(,|) (provided|as long as|but make sure) you have (already|first|previously) <act:ed@1>
  0.6* (wait|hold off) (until you have <act:ed@1> (before <act:ing@2>|to <act:base@2>)|on <goal@2> until you have <act:ed@1>, then go there)
  0.6* the (last|second) thing (to do|you do) is (to |)<act:base@2>(;|.|, and) the first is (to |)<act:base@1>
  0.6* the first thing (to do|you do) is (to |)<act:base@1>(;|.|, and) the (next|second|last) is (to |)<act:base@2>

bare_pair: |
  0.5* <go_verb:base> <G1@1>(,|) (and then|then) (<go_verb:base> |)<R1@2>( again| once more|)
  2* <goal@1> (comes|goes|must come|should come|is|must be (visited|reached)|has to be (visited|reached)) (before|ahead of|prior to) <goal@2>
  2* <goal@2> (comes|goes|must come|should come|is|must be (visited|reached)|is to be (visited|reached)) (after|only after|later than) <goal@1>
  1* (<goal@1> (is|must be|should be) followed by <goal@2>|<goal@2> (follows|must follow|should follow) <goal@1>)
  2* <go_verb:base> <goal@2>(,|) (via|by way of|passing through|by first visiting|stopping first at|with a stop at|by going through) <goal@1>
  1* (go|travel|move|walk|head) from <goal@1> to <goal@2>
  1* (stop at|swing by|pick up|visit|pass through|grab) <goal@1> (on (the|your) way to|en route to) <goal@2>
  0.7* on (the|your) way to <goal@2>, <reach:base@1>
  0.7* <reach:base@2>, (stopping at|visiting|picking up|collecting|passing) <goal@1> (on the way|along the way|first|beforehand)
  1.5* (the|your) first (stop|goal|target|destination) is <goal@1>(,| and|;|. ) (the|your) (second|next|last|final)( one| stop| goal|) is <goal@2>
  1* (the|your) (final|last|second|ultimate) (stop|goal|target|destination) is <goal@2>(, but|;|, and|.) ((the|your) first( one|) is <goal@1>|first <reach:base@1>|<goal@1> comes first)
  1* (<goal@1> (comes |is |)first(,|;| and) (then <goal@2>|<goal@2> (comes |is |)(second|next|last|after that))|<goal@2> (comes |is |)(second|last)(,|;| and) <goal@1> (comes |is |)first)
  1* <go_verb:base> (both |)<G1@1> and <G1@2>(, but|,|;|.) (<G1@1> (first|comes first|must come first)|<G1@2> (last|second|comes last)|(starting|beginning) with <G1@1>|(ending|finishing) (with|at) <G1@2>|<G1@1> before <G1@2>|<G1@2> after <G1@1>)
  1* <go_verb:base> (both |)<G1@2> and <G1@1>(, but|,|;|.) (<G1@1> (first|comes first|must come first)|<G1@2> (last|second|comes last)|(starting|beginning) with <G1@1>|(ending|finishing) (with|at) <G1@2>|<G1@1> before <G1@2>|<G1@2> after <G1@1>)
  0.4* <goal@2> (only counts|counts only|unlocks|opens|wins only) (after|once you have visited|when you have reached) <goal@1>
  1.5* first <goal@1>(,|;) (then|next|and then|after that) <goal@2>
  0.7* <goal@1>(,|) (then|and then|followed by|before) <goal@2>
  0.5* <goal@2>(,|) (after|but first|but only after) <goal@1>
  0.7* (after <goal@1> comes <goal@2>|before <goal@2> comes <goal@1>|first comes <goal@1>, then comes <goal@2>)
  0.7* make <goal@1> your first (stop|target|goal)(,|) and <goal@2> your (second|last|next)
  0.5* (leave|keep) <goal@2> (until|for) (last|the end|later)(,|;| and) (start with|begin with|do|first visit) <goal@1>
  1* (pick up|grab|collect|get|take|fetch) <G@1> and (open|unlock|bring it to|deliver it to|take it to|carry it to|head to|go to) <G@2>

triple: |
  2* after <act:ing@1> and then (<act:ing@2>|<goal@2>), <stage@3>
  2* before <act:ing@3>, (first |)<act:base@1>(,|) (and then|then) <next@2>
  2* <act:base@3>(,|) after (first |)<act:ing@1> and then (<act:ing@2>|<goal@2>)
  2* <stage@3>(, but|.) first <act:base@1>(,|) (and then|then) <next@2>
  1.5* <stage@3>(, but|.|;) before that(,|) <stage@2>(, and|.|;) (before that|before even that|earlier still|first of all)(,|) <stage@1>
  1* <act:base@3> after (<act:ing@2>|<goal@2>)(, which comes|,|, itself|) after <goal@1>
  1* <act:base@1> before <goal@2>(,|) (before|which comes before) <goal@3>
  1* <go_verb:base> <G1@1> before <G1@2>(,|) and <G1@2> before <G1@3>
  0.7* <go_verb:base> (<G1@2> after <G1@1>(,|) and <G1@3> after <G1@2>|<G1@3> after <G1@2>(,|) and <G1@2> after <G1@1>)
  1* <act:base@2> after (<act:ing@1>|<goal@1>) (and|but) before (<act:ing@3>|<goal@3>)
  0.5* <act:base@2> before <goal@3>(,|) (and|but) after <goal@1>
  1.5* <stage@1><then> <next@3>(, but|;|, and) (in between|between the two|between them)(,|) <stage@2>
  1.5* <act:base@1> first, <goal@2> (second|next)(,|) and <goal@3> (third|last)
  0.7* <act:base@3> last, (<goal@1> first(,|) and <goal@2> (second|in between|in the middle)|<goal@2> second(,|) and <goal@1> first)
  2* first(ly|)(,|) <stage@1>(.|;|,) second(ly|)(,|) <stage@2>(.|;|, and) (third|thirdly|finally)(,|) <stage@3>
  1* after <act:ing@1>, <act:base@2> before <act:ing@3>
  1* (go|travel|move|head) from <goal@1> (to <goal@2>(,|) (and then|and on|then|) to <goal@3>|to <goal@3> (via|through|by way of) <goal@2>)
  1* (end|finish) (at|on|with) <goal@3>, (having (visited|been to|reached)|after visiting|after) <goal@1> and then <goal@2>

# A step that is named again to say what follows it.
echoed: |
  3* <go_verb:base@1> <G1@1>(.|;|, and) <since@1>, <stage@2>
  1.5* <go_verb:base@1> <G1@1> <avoiding@1>(.|;) <since@1>, <stage@2>
  1* <go_verb:base> <G1@1>. <since@1>, <go_verb:base> <G1@2>. <since@2>, <stage@3>
  0.7* <go_verb:base> <G1@1><then> <go_verb:base> <G1@2>(.|;) <since@2>, <stage@3>
  0.5* <go_verb:base> <G1@1> or <G2@1>(.|;) (after|once you reach|from) (<G1@1> or <G2@1>|either|either one|one of them), <stage@2>

since: |
  (after|from|once at|after reaching|once you have reached|when you reach|having visited|after visiting|once you are on|when you get to) <G1>

# Steps that share one verb.
compact: |
  4* (first |||)<go_verb:base> <goal@1>( then| and then|, then|, and then| followed by|, followed by) <goal@2>
  2* (first |||)<go_verb:base> <goal@1>(, then|, followed by) <goal@2>(, then|, and then|, and finally| and then) <goal@3>
  0.7* <go_verb:base> <G@1>, then <G@2>, then <G@3>, then <G@4>(, then <G@5>|)(, and finally <G@6>|)
  6* <go_verb:base> <series>(,||) <in_order>
  1.5* (<in_order>, <go_verb:base>|<go_verb:base>, <in_order>,|<go_verb:base> (these|the following|these <ns>|the <ns>) <in_order>:) <series>
  1* (follow|complete|do|take|trace|walk) the (sequence|route|order|path|itinerary)(:|) <series>
  0.5* (the order is|the sequence is|your route is|the route goes|order:|route:|sequence:) <series>
  0.6* (<go_verb:base> |)<g@1> (->|>|then) <g@2>( -> <g@3>| then <g@3>|)
  0.4* <go_verb:base> (these|the following) (two <ns> <in_order>: <g@1>(,| and) <g@2>|three <ns> <in_order>: <g@1>, <g@2>(,| and) <g@3>)
  0.5* <go_verb:base> <ns> (<g@3>, <g@2>(,|) and <g@1>|<g@2> and <g@1>)(,|) (in reverse order|in reverse|backwards|in the opposite order|from last to first)
  1* <go_verb:base> <G1@1>, then (<go_verb:base> |)<G@2>, (then|and then|and) (back to <R1@3>|<R1@3> again|return to <R1@3>|<R1@3> once more|go back to <R1@3>|come back to <R1@3>|revisit <R1@3>)
  0.7* first <goal@1>, (then|next) <goal@2>, (then|and finally|last|finally) <goal@3>
  0.5* <go_verb:base> <g@1>, <g@2>, <g@3>(, <g@4>|)
  0.5* (starting|beginning) (with|at) <goal@1>, <go_verb:base> <goal@2>(,|) and then <goal@3>

series: |
  1* <goal@1>, (<goal@2>, |)and <goal@3>
  3* <ns> <g@1> and <g@2>
  4* <ns> <g@1>, <g@2>(, and| and|,|, then) <g@3>
  1.5* <G@1>(, <G@2>|)(, and| and) <G@3>
  2* <ns> <g@1>, <g@2>, <g@3>(, <g@4>||)(, <g@5>|||)(, and| and|,) <g@6>
  0.4* <ns> <g@1>, <g@2>, <g@3>, <g@4>, <g@5>, <g@6>(, <g@7>|)(, and|,) <g@8>

in_order: |
  5* in (that |this |that exact |exactly this |the given |the listed |strict |||)order
  3* (in sequence|sequentially|respectively|in turn|one after another|one after the other|in succession|consecutively|successively|in the order given|in the order listed|one by one in order)

banned_compact: |
  5* <compact>, <avoiding>
  3* <go_verb:base> <series> <in_order> <avoiding>
  3* <go_verb:base> <goal@1> (and then|then|followed by|before) <goal@2> <avoiding>
  1* <go_verb:base> <goal@2> after <goal@1>, <avoiding>
  3* <compact>(,|) <but_avoid>
  1* <go_verb:base> <goal@1>, then <goal@2>, then <goal@3>(,|) <avoiding>
  3* <chain+plain>, (<avoiding>|<but_avoid>)
  1* <unordered>(,|) (<avoiding>|<but_avoid>)

steps: |
  5* <chain+plain>
  3* <compact>
  1.5* <unordered>
  0.5* <partly_ordered>

any_steps: |
  3* <steps>
  <chain>
  0.8* <command>

banned_throughout: |
  4* <steps>(.|.|;| -) <ban>
  2* <steps>(.|;) (<meanwhile>|also|however|and|but|note:|remember:|careful:)(,|) <ban>
  4* <ban>(.|.|;|:) <steps>
  2* (<avoiding>, <steps>|<forbid> and <steps>|<forbid> (as you|while you) <compact>)
  2* <steps>, (but|and) (never <touch:base>|<must_not> <touch:base> <ever>|always <avoid:base>|<warning>)
  4* <any_steps>(,|,|) (while |)<avoid:ing> <always>
  2* <any_steps>, (without ever <touch:ing>|never <touch:ing>|without <touch:ing> <ever>|(all the while|always|all while|throughout) <avoid:ing>)
  4* <any_steps>(.|;|, and|, but) (<avoid:base> <always>|<must_not> <touch:base> <ever>|<warning> <always>)
  2* <any_steps>(.|;) (<always>|<always>|whatever you do|through all of this|while doing all that|in all of this), <ban>
  3* (<always>, <ban>|<avoid:base> <always>|<must_not> <touch:base> <ever>|whatever you do, <forbid>)(.|;|, and) <any_steps>
  0.5* <chain+guarded>(.|;) (also, |and |)<avoid:base> <always>
  0.6* <steps> [(<ban>|<avoiding> <always>)]
  0.5* <ban>. <steps>. <ban>
  1.5* <any_steps>(, and|, but|.|;) (whatever you do, <forbid>|always <avoid:base>|<always>, <forbid>)
  1* always <avoid:base>(.|;|, and| and) <any_steps>
  0.5* <any_steps>, (with <hazards> (off limits|forbidden|banned)|<hazards> being <bad>) <always>

banned_for_a_while: |
  4* <command@1>(,|) <but_avoid@1><then> <stage@2>
  2* <until@1><then> (<stage@2>|<until@2>)
  1* <stage@1><then> <until@2>
  2* <command@1>(.|;) <ban@1>( <meanwhile>|). (then|next,|after that,) <command@2>(.|;) (this time|now||)(,|) <ban@2>
  1.5* <command@1>(.|;) <ban@1> <meanwhile>. (then|next,|after that,) <command@2>
  2* <stage@1>(.|;|, and) (from then on|after that|from there on|from that point on|thereafter|then), <forbid@2> (and|while you|as you) (<reach:base@2>|<compact@2>)
  1.5* <stage@1><then> (<avoiding@2>, <command@2>|<command@2>, (this time|now) <avoiding@2>)
  1.5* <command@1><then> <command@2>(.|;|, but) (<ban@1> (on the first leg|during the first part|in the first step|at first)|<ban@2> (on the second leg|during the last part|in the second step|in between|between the two))
  1* <command@1><then> <command@2>(.|;) (on|during|for) the (first (leg|part|stage), <ban@1>|(second|last) (leg|part|stage), <ban@2>)
  2* <go_verb:base> <G1@1><then> (<go_verb:base> |)<G1@2>(.|;|, but) <ban@1> (until|before) (you (reach|have reached|get to) |)<G1@1>
  2* <go_verb:base> <G1@1><then> (<go_verb:base> |)<G1@2>(.|;|, but) (<ban@2> (after|once you have reached|after reaching|once you are past) <G1@1>|<since@1>, <ban@2>|<ban@2> between <G1@1> and <G1@2>|<ban@2> on the way (from <G1@1> |)to <G1@2>)
  0.7* <go_verb:base> <G1@1><then> <G1@2>. <ban@1> before <G1@1>(,|) and <hazards@2> (after it|afterwards|after that)
  1* <go_verb:base> <G1@1> (while avoiding|without touching|but avoid) <X1@2><then> <go_verb:base> <G1@2>
  0.7* <must_not> <touch_verb:base> <X1@2> (until|before) you (have <reach:ed@1>|<reach:base@1>)<then> <go_verb:base> <G1@2>
  0.7* <go_verb:base> <G1@2>, but (don't|do not|never) <touch_verb:base> <X1@2> (until|before) you (have <reach:ed@1>|<reach:base@1>)
  0.5* <command@1> <avoiding@1><then> <command@2/1><then> <command@2/2>, <avoid:ing@2> (on both of these legs|for those last two)
  1* <command@1>, then (to |)<goal@2> (while avoiding|without touching) <hazards@2>

any_order: |
  6* in (any|either|whatever|whichever|no particular|arbitrary) order
  2* in (any|whatever|whichever|the) (order|sequence) you (like|want|prefer|choose|wish)
  2* (order does not matter|the order doesn't matter|order is up to you|regardless of order|in any sequence|not necessarily in that order|no matter the order|either way round|the order is irrelevant|order is free|whichever comes first)

group: |
  4* (both |||)<G@a> and <G@b>
  2* (both |||)<ns> <g@a> and <g@b>
  3* (all of |each of |all |every one of |all three of ||||)<ns> <g@a>, <g@b>(,|) and <g@c>
  1* <G@a>, <G@b>(,|) and <G@c>
  0.8* (all of |each of ||)<ns> <g@a>, <g@b>, <g@c>(, <g@d>||)(,|) and <g@e>
  0.8* <G@a> (as well as|and also|plus|along with|together with|in addition to) <G@b>
  0.7* (<G@a> and (either|one of) <G@b> or <G@b>|either <G@a> or <G@a>, and also <goal@b>)

unordered: |
  6* <go_verb:base> <group>(,||) <any_order>
  4* (<must> ||)<go_verb:base> <group>
  1* <go_verb:base> <group>(.|;) (the order (does not matter|is up to you|is free|is not important)|any order (will do|is fine|works)|you choose the order|it doesn't matter which comes first|i don't care which is first)
  0.5* <go_verb:base> <group> [<any_order>]
  1.2* <any_order>(,|:) <go_verb:base> <group>
  1.5* <reach:base@a>(,|) and (also |)<reach:base@b>, <any_order>
  0.7* <reach:base@a>(, and also|. also,|. in addition,|, and separately|. before or after that,) <reach:base@b>
  1* <group> (must|should|need to) (all |both |)be (visited|reached|collected)(, <any_order>|)
  0.4* (you need|i want|we need|don't miss) <group>

partly_ordered: |
  3* <unordered@1><then> <next+plain@2>
  3* <command@1><then> <go_verb:base> <group@2>( <any_order>|, <any_order>|)
  1* <go_verb:base> <group@1>( <any_order>|) before (<reach:ing@2>|<goal@2>)
  1* <reach:base@2> (after|only after|once you have visited|after visiting) <group@1>
  1* (after <go_verb:ing>|once you have <go_verb:ed>) <group@1>( <any_order>|), <command@2>
  0.7* before <reach:ing@2>, <go_verb:base> <group@1>
  0.6* <command@1><then> <go_verb:base> <group@2> <any_order><last> <next+plain@3>
  0.5* <go_verb:base> <group@1> <any_order> <avoiding@1><then> <stage@2>
  0.7* <compact@a>(. also,|; separately,|. at any point,|. independently,|, and at some point also) (<reach:base@b>|<compact@b>)

alternatives: |
  3* either <option@x>(,|;|) or (else |)<option@y>
  3* <option@x>(, or|; or|. alternatively,|. or|, or else|; otherwise,|. or, if you prefer,|, or instead|, or alternatively) <option@y>
  0.5* (you have two options|choose one|do one of these|there are two ways to win|pick one): <option@x>(,|;) or <option@y>
  0.7* <reach:base@1>, then either <option@2/x>, or <option@2/y>
  0.7* either <short_option@x>, or <short_option@y>(.|;) (either way, <ban>|<ban> in (both cases|either case)|<avoid:base> <always>)
  0.5* (<go_verb:base> <G1@x/1> or <G1@y/1>. (after|from|if you chose) <G1@x/1>, <reach:base@x/2>(;|.) (after|from|if you chose) <G1@y/1>, <reach:base@y/2>)

option: |
  4* <short_option>
  3* <reach:base> <avoiding>
  1* <reach:base@1> <avoiding@1>(,|) (and then|then) <act:base@2>

short_option: |
  <reach:base@1>( and then| then|, then) (<reach:base@2>|<goal@2>)
  0.5* <go_verb:base> <goal@1> (followed by|before) <goal@2>
  0.6* <go_verb:base> <G>( directly||)

listing: |
  2* 1. <stage@1>\n2. <stage@2>(\n3. <stage@3>|)
  1.5* 1] <stage@1>(,|;|) 2] <stage@2>( 3] <stage@3>|)
  0.7* [1] <stage@1>(,|;) [2] <stage@2>(; [3] <stage@3>|)
  2* step 1: <stage@1>(.|;|\n) step 2: <stage@2>(. step 3: <stage@3>|)
  1* (step one(:|,) <stage@1>. step two(:|,) <stage@2>|(phase|stage) 1: <stage@1>. (phase|stage) 2: <stage@2>)(|. <forbid> <always>)
  1* (in order:|steps:|do these in order:|)\n- <stage@1>\n- <stage@2>(\n- <stage@3>|)
  1.5* <act:base@1>(.|;|,) <act:base@2>(. <act:base@3>|, and <act:base@3>, in that order|)
  0.7* first: <goal@1>(.|,|;) (second|then|next): <goal@2>(. (third|last|finally): <goal@3>|)(. avoid: <hazards>|)
