# Nouns, verbs and clauses about one step. The syntax is in ../grammar.py.

goal: |
  30* <G>
  5* (either |||)<G> or <G>
  3* <ns> <g> or <g>
  2* (either |||)<ns> <g>, <g>(,|) or <g>
  1* (either ||)<G>, <G>(,|) or <G>
  0.6* (either |)<G> or <G> or <G>( or <G>||)
  0.7* <ns> <g>, <g>, <g>(, <g>||)(, <g>|||)(,|) or <g>
  2.5* (one|any|any one|at least one|just one|whichever you like|your choice|your pick) of (the |||)<ns> <g>(, <g>|)(, <g>||)(,|) (or|and) <g>
  0.5* (one|any|any one|either) of (these|the following|the following <ns>|)(:|) <g>, <g>(, <g>|)
  0.5* either (one |)of <ns> <g> (and|or) <g>
  0.5* (any|a|one) <noun> (from|among|out of|in the set|numbered) <g>, <g>(, <g>|)( or <g>| and <g>|)
  0.7* <G>(,|) or (else|alternatively|otherwise|instead|if you prefer,|optionally|failing that,|to|even) <G>
  0.4* <G> [or <G>( instead||)]
  0.3* <ns> <g>( / |/| and/or )<g>
  0.5* whichever of <G> (and|or) <G> (is closer|you like|comes first|is nearest|you prefer|you find first)
  0.5* <G> or <G>(,| -) (whichever (is closer|you like|comes first|is easier)|your choice|either one|either will do|it does not matter which)

hazards: |
  14* <H>
  5* <ns> <h> (and|or) <h>
  3* <H> (and|or) <H>
  2.5* <ns> <h>, <h>(,|) (and|or) <h>
  0.7* <H>, <H>(,|) (and|or) <H>
  0.7* <ns> <h>, <h>, <h>(, <h>||)(, <h>|||)(,|) (and|or) <h>
  1* (both <H> and|either <H> or) <H>
  0.5* (any|all|each) of <ns> <h>, <h>(,|) (and|or) <h>
  0.3* <H>(,|) (as well as|and also|plus|along with|and likewise|&) <H>
  0.3* <ns> <h>(, |/)<h>(, <h>|)
  0.3* <H> (and <H> and|or <H> or) <H>
  0.3* the (dangerous|forbidden|deadly|bad|failure|losing|trap) <noun> <h>

hazard_is: |
  3* <H> is
  2* <ns> <h>(, <h>||) and <h> are
  (both |)<H> and <H> are
  0.5* <H> or <H> is

go_verb: |
  14* ~go to
  12* ~reach
  9* ~visit
  6* ~(get|head|move|walk|travel|proceed|navigate|advance|run|come|continue) to
  2* ~(drive|fly|hurry|rush|race|dash|jump|hop|march|stroll|wander|journey|crawl|climb|sail|ride|report|return|transition|switch|progress|venture|trek|roll|sprint|scoot|steer|cross|step) (to|over to|on to)
  2* ~(head|go|move|get|walk|carry|press|push) (over|on|straight|directly|back|across|along|off|up|down|onward) to
  2* ~(head|make|aim|go|look|search|shoot|steer|hunt|try) for
  1.5* ~(head|move|go|walk|work|travel) (toward|towards|into|onto)
  2* ~(make|find|work|wind|pick) your way (to|over to)
  4* ~(touch|hit|find|enter|collect|get|grab|fetch|tag|take)
  2.5* ~(obtain|acquire|retrieve|locate|seek|access|attain|achieve|gather|secure|capture|claim|activate|trigger|press|select|choose|pick|inspect|check|open|use|see|meet|approach|target|tap|pursue|do|complete|catch|occupy|snag|encounter|read)
  2* ~(step|land|stand|hop|jump|tread|get) (on|onto)
  2* ~(arrive|stop|call|check|land|be|stand) at
  1.5* ~(stop|swing|drop|pass|come|go) by
  1.5* ~(pick up|seek out|check out|track down|hunt down|scoop up|hit up|pass through|go through|drop in on|look in on|touch down on|check in at|stop off at|show up at|turn up at|home in on|end up at|wind up on|end up on|set out for|interact with)
  1.5* ~(make it to|make a stop at|pay a visit to|take a trip to|set foot on|make contact with|get yourself to|take yourself to|get hold of|set a course for|find a way to|find a path to|plot a route to|go and get|go find|go all the way to|get as far as)
  1* ~(take|bring|guide|send|move|lead|get|steer|direct|drive) (me|us|the agent|the robot|yourself|it) to

reach: |
  40* <go_verb> <goal>
  ~(pick <goal> up|pay <goal> a visit|give <goal> a (tap|visit|touch)|get <goal> done|tick <goal> off|make <goal> your (target|goal|destination|stop))
  1.5* (eventually|quickly|just|simply|safely|carefully|also|successfully|only) <go_verb> <goal>
  1.5* <go_verb> <goal> (eventually|at some point|right away|directly|as fast as you can|as soon as possible|at least once|once|sooner or later|by any route|safely|quickly|immediately)
  0.7* <go_verb> <G>(,|) or (else |)(<go_verb>|to) <G>

touch_verb: |
  8* ~touch
  5* ~(visit|enter|hit|reach|cross|encounter)
  3* ~(go|get|move|walk|head) to
  4* ~(step|land|tread|stand|walk) on
  3* ~(pass|go|walk|move|travel|cut|run) (through|over|across|via|into|onto)
  2* ~(run|bump|crash|wander|stray|fall|stumble|step|blunder) into
  2* ~(go near|get near|come near|go anywhere near|set foot on|set foot in|come into contact with|make contact with|end up on|collide with|brush against|trip over|pick up|stop at|pass by|come across|interact with)
  2* ~(collect|take|use|trigger|approach|grab|press|disturb|activate|pass|see|choose|open|graze|contact|traverse)
  3* <go_verb>

touch: |
  14* <touch_verb> <hazards>
  (ever|accidentally|once) <touch_verb> <hazards>

avoid_verb: |
  22* ~avoid
  5* ~(stay|keep) (away from|off|out of|clear of|well away from|far from|off of|well clear of)
  2* ~(steer|stand) (clear of|away from)
  4* ~(dodge|evade|bypass|sidestep|skirt|circumvent|elude|exclude|skip|omit|eschew|reject|escape)
  1.5* ~(go|walk|steer|route|detour|navigate|step|work|get) around
  2* ~(watch out for|look out for|beware of|beware|be careful of|be wary of|keep your distance from|shy away from|leave out|guard against|have nothing to do with|stop short of|mind|rule out|avoid contact with|keep your hands off|avoid any visit to)

avoid: |
  20* <avoid_verb> <hazards>
  2* ~(avoid|refrain from|keep from|abstain from|resist|stay away from) <touch:ing>
  1.5* ~(leave <hazards> (alone|untouched|unvisited|be|out of it)|give <hazards> a (wide berth|miss)|keep <hazards> (off your path|out of your route|at a distance|untouched)|treat <hazards> as (lava|a wall|forbidden|off limits|deadly|an obstacle))
  2* ~(take care|be careful|make sure|be sure|try|remember|take pains) (not to|never to|to not|to never) <touch:base>
  1.5* ~(make sure|ensure|be sure|see to it)( that|) you (do not|don't|never) <touch:base>
  1* ~(make sure|take care|be sure|remember|be careful) to <avoid_verb:base> <hazards>
  0.4* ~(make sure|ensure)( that|) <hazard_is> (not|never) (touched|visited|reached|entered|hit)
  1* (carefully|strictly|completely|also) <avoid_verb> <hazards>
  0.4* ~(touch|visit|enter|hit) (neither <H> nor <H>|none of <ns> <h>, <h> (and|or) <h>)
  0.7* ~avoid (all <O:other> <ns>|every <O:other> <noun>|everything <O:else>|all (the |)<O:others>|any <O:other> <noun>|the <O:rest>|all <O:remaining> <ns>)
  0.2* ~touch (nothing <O:else>|no <O:other> <noun>)

must: |
  6* (you|you|the agent|the robot|we) (must|should|will|shall)
  4* (you|we) (need|have|ought|are|are required|are supposed|will need|will have|will want|are expected) to
  2* (make sure to|be sure to|remember to|try to|make sure you|see that you|go ahead and|you'll need to|you've got to|you'd better|you gotta|ensure that you)
  3* (please|kindly|just|now|let's)
  1.5* (i want you to|i need you to|i'd like you to|i would like the agent to|we want you to|could you|can you|would you please|the agent has to|the robot needs to)
  2* (your|the|the agent's) (goal|task|job|mission|objective|aim|plan|assignment|idea) is to
  0.7* it is (necessary|essential|important|required|vital|mandatory) (to|that you)
  1* (don't|do not|never) (forget|fail|neglect|hesitate) to

must_not: |
  14* (do not|don't)
  7* never
  4* (you|you|the agent|the robot) (must not|mustn't|may not|cannot|can't|should not|shouldn't|must never|should never|can never|shall not)
  1.5* you are (not allowed|not permitted|forbidden|not|never|not supposed) to
  1* (do not ever|don't ever|never ever|please don't|please do not|don't you dare|dont|best not to|you had better not)
  1* (under no circumstances|on no account|at no point|at no time|in no case|by no means) (should you|may you|must you|are you to|)
  0.5* (it is|it's) (forbidden|illegal|not allowed|fatal|prohibited|not okay|a mistake|unsafe) to
  0.4* i (don't|do not|never) want you to

bad: |
  5* (forbidden|off limits|off-limits|prohibited|banned|not allowed|out of bounds|not permitted|disallowed|barred)
  3* (dangerous|deadly|fatal|lethal|unsafe|not safe|poisonous|toxic|hazardous|bad|harmful|illegal|blocked|closed|on fire|cursed|restricted|taboo)
  2* (a trap|lava|a hazard|an obstacle|a no-go( zone| area|)|a mine|a pit|a dead end|poison|instant death|game over|a failure|bad news|not an option)
  2* (to be avoided|not to be (touched|visited|entered)|best avoided|never to be touched|(the one|the thing|what you have) to avoid)

you_lose: |
  4* you (will |)(fail|lose|die|fail the task|lose the game)( immediately|||)
  3* (the|your) (task|mission|episode|run|attempt) (fails|is failed|is lost|will fail|ends in failure|is ruined)
  (it's game over|it is all over|you're out|you are done for|you have failed|that is a failure|you cannot win|all is lost|you can never succeed)

loses: |
  4* (fails|ruins|loses|forfeits|aborts|voids) the (task|mission|game|run|episode)
  4* (means|causes|results in|leads to|is|counts as|will cause|would mean|ends in|triggers) (failure|immediate failure|a loss|defeat|game over|rejection|death|a fail)
  (will kill you|kills you|makes you (lose|fail)|will make you fail|spells disaster|will end the run|ends the game badly|costs you the game)

# A ban as a command.
forbid: |
  12* <avoid:base>
  10* <must_not> <touch:base>
  1.5* <must> <avoid:base>
  0.5* <must_not> <touch_verb:base> <H>(, nor| nor|, and not| or <touch_verb:base>) <H>
  0.7* <avoid_verb:base> <H>(,|) and (<must_not> <touch_verb:base>|<avoid_verb:base>) <H>( either| too||)
  0.4* no (<touch:ing>|<hazards>)
  0.3* <must_not> <touch_verb:base> (anything <O:else>|any <O:other> <noun>|the <O:others>)
  0.6* <avoid:base>(,|) (or|or else|otherwise) <you_lose>
  0.3* <avoid_verb:base> <H>, (which|as it|since it|because it) (is <bad>|<loses>)

# A ban as a fact.
warning: |
  7* <hazard_is> (strictly |||||)<bad>
  2* <hazards> (must|should|has to|needs to) (be avoided|be dodged|be left alone|stay untouched|remain unvisited|be bypassed)
  2* <hazards> (must not|must never|may not|cannot|should not|should never) be (touched|visited|entered|reached|stepped on|crossed|hit|used)
  3* <touch:ing> (<loses>|is <bad>)
  1* <hazards> <loses>
  3* (if|should|whenever|as soon as|the moment) you <touch:base>(,|, then|) <you_lose>
  1.5* <you_lose> (if you <touch:base>|(on|upon|by) <touch:ing>)
  0.6* <touch:base> and <you_lose>
  0.6* neither <H> nor <H> (may be touched|is allowed|is safe|should be visited|can be entered)
  0.8* (your|the) (path|route|way) (must not|may not|cannot|should never) (include|contain|cross|touch|pass through|involve) <hazards>
  0.6* (the <noun> to avoid|the (hazard|danger|trap|obstacle)|the forbidden <noun>|what you must avoid|the only thing to avoid|the one you must not touch) is <H>
  0.4* there is (a trap|lava|danger|a bomb|a monster) (at|on|in) <hazards>
  0.2* (every <O:other> <noun>|anything <O:else>|any <O:other> <noun>) (is <bad>|<loses>)
  0.5* (contact with|a visit to|any step on|entry to|one touch of) <hazards> (is <bad>|<loses>)
  0.4* <hazard_is> (not|never) (part of the route|on the menu|your friend|for you|an acceptable stop|somewhere you may go)

ban: |
  3* <forbid>
  2* <warning>

# Phrases that hang on a verb.
avoiding: |
  12* (while|while|while|whilst) <avoid:ing>
  9* without <touch:ing>
  5* <avoid:ing>
  2* (while |)(not|never) <touch:ing>
  0.5* (by|while also|and) <avoid:ing>
  0.7* while you <avoid:base>
  0.6* (by|along|on|via|using) a (route|path) that (<avoid:s>|(does not|doesn't) <touch:base>|never <touch:s>|is free of <hazards>)
  0.5* with (no (visit to|contact with|stop at|detour through) <hazards>|<hazards> (off limits|forbidden|avoided|excluded))
  0.3* without <touch_verb:ing> (anything <O:else>|any <O:other> <noun>)
  0.2* without <hazards>( being touched|)
  0.3* (so|in such a way) that you (never|do not) <touch:base>
  0.4* (clear of|away from|free of|outside of|untouched by|never once touching) <hazards>

but_avoid: |
  10* (but|but|and|yet|though|however,|only|just) <forbid>
  2* (but|though|and note that|and remember that|knowing that|bearing in mind that|given that|where|and) <warning>
  1.5* but without <touch:ing>
  1.5* (but not|and not|not|but never|never|and never)( via| through| by way of| to|||) <hazards>
  1* (as long as|so long as|provided|provided that|on condition that) you (<avoid:base>|(do not|don't|never) <touch:base>)

always: |
  5* (at all times|throughout|the whole time|the entire time)
  3* (the whole way|the entire way|all along|all the while|from start to finish|from beginning to end|at every step|at every stage|all the way|the whole way through)
  2* (throughout|during|for) the (whole |entire |)(task|trip|journey|episode|mission|run|sequence|route)
  0.7* (no matter what|at all costs|whatever happens|in every phase|altogether|for the duration)

ever: |
  3* (at any point|at any time|at any stage|ever|at all|anywhere along the way|under any circumstances|at any moment)
  <always>

meanwhile: |
  3* (on the way|along the way|on your way|en route|on the way there|in the process|in the meantime|meanwhile)
  2* (while doing so|as you go|as you do|while you do that|in doing so|until then|while getting there|while you are at it|until you get there)

good: |
  (the|your) (goal|target|destination|objective|prize|aim)
  (where you (need to|must|should) (go|be|end up)|what you (want|need|are after|are looking for)|the place to (be|go)|the one to (reach|visit|get)|required|a must|mandatory)

you_win: |
  you (win|succeed|are done|will succeed|have won|finish|complete the task)
  the (task|mission|job|episode) (is complete|is done|succeeds|is achieved|is accomplished|ends in success)

# A goal as a whole clause.
command: |
  24* <reach:base>
  6* <must> <reach:base>
  1* <goal> is <good>
  1* (the|your) (goal|target|destination|objective|stop) is <goal>
  0.8* <goal> (must|should|has to|needs to|is to) be (reached|visited|touched|collected|found|entered)
  0.5* (i want|i need|you need|you want|we need|we're after|you are looking for|i want you at|off to|over to|on to|to) <goal>
  0.4* (don't|do not|you must not|never|you can't) (skip|miss|forget|leave out|neglect|overlook|avoid) <G>
  0.3* (don't stop|do not rest|keep going|keep moving|wander|explore|you are not done|search) (until|till) you <reach:base>
  0.4* (where you (need|want) to (go|be) is|what you (need|want) is|the place to go is|the <noun> to reach is) <goal>
  0.4* (a visit to|a stop at|arriving at|getting to) <goal> is (required|needed|necessary|the aim)

success: |
  2* <you_win> (when|once|if|as soon as|only when|only if) you (<reach:base>|have <reach:ed>)
  2* <you_win> (by|on|upon|after) <reach:ing>
  2* (to win|to succeed|to finish|to complete the task|for success|in order to win)(,|) <command>
  2* <reach:base> (to win|to succeed|to finish|to complete the task|for success|and <you_win>)
  <reach:ing> (wins|completes the task|is the goal|is all it takes|means success|is required|leads to success|is enough|is what counts)
  (if|when|once) you <reach:base>, <you_win>
  (success|winning|the task) (means|requires|consists of|depends on|comes from) <reach:ing>
  0.5* (all you (have|need) to do is|what you must do is|the only way to win is to|what matters is that you) <reach:base>
  0.5* you (cannot|can't|won't) (win|finish|succeed) (without <reach:ing>|unless you <reach:base>)
  0.4* <G> or <G>(:|,|) (either|any one|either one) (will do|works|is fine|wins|counts)
  0.4* <go_verb:base> <G>(.|;|,) (<G> (also works|works too|will do as well|is just as good|also counts|is an alternative)|(alternatively,|or you can|or else|if you prefer, you can instead) <go_verb:base> <G>)
  0.7* (any|any one|either) of <ns> <g>(, <g>|)(,|) (or|and) <g> (will do|works|is fine|wins|counts|is acceptable|completes the task)
  0.5* <goal> (will do|wins|is enough|does the job|is all you need|gets you the reward)

harmless: |
  3* <N> is (harmless|safe|fine|allowed|okay|irrelevant|optional|neutral|permitted|not a problem|not forbidden|not dangerous|not required|not needed)
  <ns> <n>(, <n>|) and <n> (are (harmless|safe|fine|allowed|irrelevant)|do nothing|have no effect|don't matter|can be ignored)
  2* (you may|you can|feel free to|it's fine to|it is okay to|you are allowed to|you are free to) <touch_verb:base> <N>( if you like| freely||)
  1.5* (you don't (need|have) to|there is no need to|you need not|no need to) (avoid|visit|worry about|<touch_verb:base>) <N>
  (ignore|never mind|don't worry about|pay no attention to|disregard) <N>
  <touch_verb:ing> <N> (does nothing|has no effect|is fine|changes nothing|does not matter|is allowed|won't hurt|does not fail the task)

# Sentences that change nothing.
remark: |
  3* (thanks|thank you|good luck|that's all|that is it|please|cheers|hurry|be quick|be careful|take your time|go|done|have fun|got it|okay|simple as that|nothing more)
  2* (then|and then|after that,) (stop|you are done|you're finished|the task is complete|you win|stay there|halt)
  3* (all |any |the |)(other|remaining) <ns> (are (harmless|safe|fine|irrelevant|neutral|allowed|ignored)|do not matter|have no effect|can be ignored|may be visited freely|do nothing)
  1.5* (ignore (everything else|the rest|all other <ns>|the others)|nothing else matters|anything else is fine|there is nothing to avoid|no <noun> is forbidden|there are no other constraints)
  (any (route|path) (will do|is fine)|the path is up to you|take the shortest route|there is no time limit|this completes the task|that is the whole task|no further action is needed|otherwise you fail)

opening: |
  3* (please|ok,|okay,|alright,|hey,|hi,|now|now,|so|right,|hello!|listen,|robot,|agent,|hey robot,|quick,|well,|if you can,|when you are ready,|if you would,|if possible,)
  2* (task|instruction|instructions|goal|mission|your task|objective|orders|your mission|the plan|to do|answer|final instruction|note):
  (here is the plan|here's what to do|do the following|do this|follow these steps|your task is simple|this one is easy|listen carefully|i have a job for you|you are in a grid world|there is one rule|the task is as follows)(:|.)
  0.5* (from the start|starting from where you are|from your current position|in this episode|for this task|from the initial state|this time|today),
