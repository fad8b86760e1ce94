# Rarer nouns, verbs and clauses. Training mixes them in for the common rules of the same name.

goal: |
  <G> (or, failing that,|or, equally,|or, just as well,|or, if that is easier,|or, as an alternative,|or maybe|or perhaps|or possibly) <G>
  (whichever|either one|just one|a single one|some member) (of|among|out of) <ns> <g>(, <g>|) (and|or) <g>
  (one|any|any one) of (the pair|the set|this list:|the options|the candidates) <g>, <g>
  the (nearer|closer|nearest|easier|handier) of <G> and <G>
  (some|a|any) <noun> (that is|which is|labelled|showing|marked|bearing) (either |)<g> or <g>
  <G> [(or, equally,|alternatively|or failing that) <G>]
  <G> or <G> [(either is fine|your call|no preference|any will do|you pick|only one is needed)]
  (the|a|any) <noun> (labelled|labeled|showing|marked with|bearing|called|named|that says|that holds|with|containing|known as) <g>
  0.5* (good old|the famous|our friend|the lovely|the distant|the waiting|the desired|the target|the goal) <G>
  0.3* state <g>
  2* <G>

hazards: |
  (the likes of|each of|every one of|any of|either of|both of|the pair) <H> and <H>
  <H>(, and also|, not to mention|, and <H>, and|, together with|, in addition to| and, likewise,|, or for that matter) <H>
  <H> [(and|and also|or|same for|likewise) <H>( too|)]
  (the|any|every) <noun> (labelled|showing|marked|bearing|called|that holds|containing) <h>( or <h>|)
  (the following|these|these <ns>|the hazards|the traps|the obstacles|the bad ones)(:|) <h>, <h>(, <h>| and <h>|)
  (that nasty|the dreaded|the deadly|the pesky|the treacherous|the unsafe|the obstacle|the hazard at|the trap on) <H>
  2* <H>

go_verb: |
  3* ~(amble|saunter|trot|jog|hike|stride|shuffle|slide|glide|drift|swim|skate|bolt|speed|zoom|whiz|scurry|scamper|hasten|trudge|plod|tiptoe|sneak|slip|leap|bounce|bound|cycle|pedal|row|float|fly|ascend|descend|migrate|relocate|commute|voyage|roam|meander|stomp|waltz|skedaddle|hustle|scramble|charge|barrel|shift|teleport|repair|adjourn|retire|gravitate|maneuver) (to|over to|across to|off to|along to|up to)
  2* ~(attend|frequent|greet|contact|engage|trip|tackle|handle|address|service|survey|scan|examine|investigate|explore|sample|harvest|pluck|seize|snatch|swipe|pocket|loot|gain|earn|win|score|conquer|occupy|recover|rescue|discover|uncover|unlock|hail|ping|poke|bump|strike|kiss|nail|clinch|land|net|consume|eat|process|register|mark|light|push|mount|board)
  2* ~(converge on|close in on|zero in on|bear down on|settle on|dock at|park at|halt at|pull up at|pull into|roll up to|check into|call on|call in at|drop into|nip to|nip over to|look up|run down|chase down|chase after|go after|link up with|meet up with|catch up with|touch base with|attend to|see to|tend to|deal with|cross off|knock out|knock on|sign in at|clock in at|wash up at|fetch up at|finish up at|set off for|strike out for|head off to|make off for|push through to|break through to|cut across to)
  2* ~(make tracks for|make haste to|make a run for|make a dash for|make a break for|make an appearance at|put in an appearance at|chart a course to|set sail for|lay hands on|get your hands on|take possession of|establish contact with|gain access to|effect an arrival at|direct your steps to|turn your attention to|set your sights on|blaze a trail to|beat a path to|wend your way to|thread your way to|fight your way to|close the distance to|take the road to|follow the path to|take a walk to|have a look at|take a look at|place yourself on|position yourself at|present yourself at|plant yourself on|haul yourself to|drag yourself to|get over to|get on over to|hightail it to|leg it to|hotfoot it to|book it to)
  1* ~(walk|pilot|navigate|route|escort|deliver|put|land|park|place) (the agent|the robot|the player|your character|the drone|the rover) (to|on|at|onto)

reach: |
  ~(see|ensure|make sure|make certain|guarantee)( that|) (you|the agent|the robot) (<go_verb:base> <goal>|(end up|arrive|land) at <goal>)
  ~(get|have) <goal> (visited|collected|touched|ticked off|crossed off|checked|out of the way|taken care of)
  ~(cross|check|knock|tick) <goal> off( your list| the list|)
  ~(include|put|work|fit) <goal> (in|into) your (route|path|trip|itinerary)
  ~(aim|plan|try|manage|attempt|endeavour|strive|arrange|contrive|proceed|hurry|set out|work|seek) to <go_verb:base> <goal>
  ~(find|plan|take|follow|choose) a (route|path|way|course) (to|that leads to|that ends at|ending at|leading to|which reaches) <goal>
  ~(treat|set|take|use|pick) <goal> as (your|the) (target|goal|destination|waypoint|objective)
  <go_verb> <goal> (however you can|by any means|one way or another|without delay|in your own time|when you can|pronto|asap|straight away|post-haste|for me|if you please|at your leisure|by whatever path)
  0.6* <go_verb> <goal> (to reach|to enter|to get to|and so reach|, which leads to|, which takes you to) <good_state>

touch_verb: |
  2* ~(brush|nudge|clip|bump|strike|trip|poke|tap|tag|handle|breach|invade|trample|occupy|frequent|engage|provoke|wake|consume|eat|sample|select|read|observe|meet|include)
  2* ~(venture|drift|slip|slide|veer|roam|barge|plough|slam|smack|walk|drive|tumble|plunge|get) (into|onto)
  2* ~(trespass on|intrude on|encroach on|tangle with|meddle with|fool with|fiddle with|tamper with|toy with|flirt with|get caught by|get involved with|get mixed up with|get close to|run over|run across|run afoul of|stumble on|stumble upon|happen upon|chance upon|lay a finger on|put a foot on|dip a toe in|so much as touch|even touch|route through|detour through|transit|cross paths with|wind up at|end up in)

avoid_verb: |
  2* ~(spurn|snub|refuse|decline|renounce|forsake|boycott|blacklist|ban|bar|forbid|prohibit|disallow|veto|fear|dread|flee|miss|outflank|circle|avert|prevent|preclude)
  3* ~(veer away from|back away from|back off from|hold back from|turn away from|run from|flee from|shrink from|recoil from|keep back from|stay back from|stay outside|keep outside|remain clear of|remain off|stay wide of|steer wide of|swing wide of|keep well off|lay off|fight shy of|tiptoe around|weave around|maneuver around|skirt around|plan around|path around|circle around|slip past|sneak past|edge past)
  2* ~(be mindful of|be careful to avoid|be cautious of|be careful around|watch for|keep an eye out for|take care to miss|maintain distance from|keep a safe distance from|give a wide berth to|want no part of|have no contact with|make no contact with|prevent contact with|avoid any contact with|protect yourself from|keep yourself away from|keep the agent off|keep the robot away from)

avoid: |
  ~(consider|regard|treat|count|mark|think of) <hazards> (as |)<bad>
  ~(keep|leave) <hazards> (out of the picture|off the itinerary|off your list|at arm's length|at bay|out of your path|well alone|strictly alone|undisturbed|unentered)
  ~(cut|strike|drop|exclude|omit|remove|bar) <hazards> from your (route|path|plans|itinerary|trip)
  ~(resist the urge|resist the temptation|refuse|decline) to <touch:base>
  ~(hold back|stop yourself|prevent yourself|keep yourself|prevent the agent|stop the robot|forbear|shy away) from <touch:ing>
  ~(guard against|rule out|steer clear of|beware of|watch out for|be careful about|be wary of|eschew|skip) <touch:ing>
  ~(guarantee|make certain|check|take care|mind|be careful|watch|promise)( that|) (you|the agent|the robot|your path) (will not|won't|will never|can never) <touch:base>
  ~(make|allow|risk|permit|have) no (contact with|visit to|stop at|step onto|move into) <hazards>
  ~(do your best|do everything you can|go out of your way|make every effort|make it a point|promise|manage|aim) (not to <touch:base>|to <avoid_verb:base> <hazards>)

must: |
  (you are|you're|the agent is|the robot is) (obliged|meant|instructed|asked|told|ordered|directed|requested|bound|going|tasked) to
  (i|we) (ask|expect|require|instruct|urge|order|command|beg|advise) you to
  (i|we) (insist|ask|request|suggest|recommend|demand|require|hope) that you
  (it would be great if you could|it would help if you could|i'd appreciate it if you could|i was hoping you could|do me a favour and|be so kind as to|be a dear and|could you kindly|will you|do you think you could|is it possible for you to|might you|shall we|time to|it's time to|better|best|gotta|need to|have to|u need to|pls|plz|thou shalt)
  (what you (need|have|ought) to do is|what i want is for you to|all that is asked is that you|the point is to|the trick is to|the challenge is to|your duty is to|your orders are to|the requirement is to|the rule is to|the purpose is to|it falls to you to|it is up to you to|a good run will|a valid path has to|the policy should|the player must)

must_not: |
  (you are|you're|the agent is) (banned|barred|prohibited|forbidden|warned|advised|told|instructed) (never to|not to)
  (i|we) (forbid you to|warn you not to|ask you not to|beg you not to|would rather you did not|insist that you never|would hate for you to|can't have you|cannot let you)
  (thou shalt not|on no occasion|not once should you|not even once may you|never once|not for a moment should you|at no stage|in no event|in no event shall you|nowhere may you|never should you|never, ever|absolutely do not|definitely don't|just don't|try not to|be sure not to|mind you don't|careful not to|do not under any circumstances|don't even|no way should you|you'd better not|you ought not to|you mustn't ever|you aren't allowed to|you have no permission to|you can't afford to|do not attempt to|don't try to|don't let the agent|never let yourself|do not allow the robot to)
  (it would be|it is) (a disaster|fatal|an error|a violation|a foul|wrong|against the rules|unacceptable|unwise|suicide|a bad idea) to
  (a valid path|the route|the trajectory|a correct run|the policy) (must not|may not|will never|should never|cannot)

bad: |
  2* (radioactive|electrified|booby-trapped|mined|flooded|burning|explosive|venomous|contaminated|infected|haunted|treacherous|perilous|risky|ruinous|catastrophic|disastrous|terminal|unsurvivable|too hot to touch)
  2* (outlawed|proscribed|vetoed|blacklisted|excluded|ruled out|off the table|out of the question|unacceptable|impermissible|inadmissible|invalid|against the rules|sealed off|cordoned off|roped off|fenced off|condemned|quarantined|not for you|not an allowed stop|not to be used|not okay|not ok|unwelcome|undesirable|beyond the pale)
  2* (a death trap|a death sentence|certain death|a killer|a cliff|a bottomless pit|a black hole|a landmine|a bomb|a snare|a pitfall|a swamp|a volcano|acid|fire|kryptonite|trouble|danger|a danger zone|a no-no|a no-fly zone|a deal-breaker|a losing square|an instant loss|an automatic fail|the enemy|enemy territory|hostile ground|forbidden ground|a violation|a foul|a sink|a wrong move)

you_lose: |
  2* (you|the agent|the robot) (will be|would be|will get) (eliminated|destroyed|killed|ejected|kicked out|knocked out|sent home|fired|punished|zapped|fried|trapped for good|stuck forever)
  2* you (forfeit|perish|explode|crash|blow it|flunk|wipe out|get nothing|lose everything|are toast|are finished|are sunk|are doomed|are history|have blown it|have lost|can no longer win|will never finish|will regret it)
  2* (the|your) (run|attempt|trial|game|whole thing|episode|round) (is void|is over|is forfeit|is invalid|is aborted|is terminated|is a bust|is a write-off|does not count|counts as a loss|ends badly|goes down the drain|is cancelled)
  (it's over|that's the end of you|all bets are off|everything is ruined|failure is immediate|failure follows|there is no coming back|there is no way to recover|disaster strikes|lights out|no reward for you|bad things happen)
  2* (the|your) (sequence|word|input|string|trace|run|path|trajectory) (is rejected|is not accepted|will be rejected|cannot be accepted|is invalid|must be rejected)
  1.5* you (enter|go to|move to|end up in|fall into|are stuck in|must go to|transition to) <bad_state>( and fail| and the (sequence|run) is rejected| for good||)

loses: |
  2* (wrecks|spoils|sinks|dooms|kills|invalidates|nullifies|terminates|torpedoes|scuppers|cancels|blows|destroys|throws away|botches) (the|your|the whole) (task|mission|game|run|attempt|chances|effort)
  2* (gets you (killed|eliminated|thrown out|sent home)|eliminates you|knocks you out|finishes you off|does you in|puts you out of the game|will be your undoing|will be the end of you|would be a disaster|would be fatal|proves fatal|is punished|is punishable by death|breaks the rules|violates the rules|violates the specification|makes success impossible|rules out success|ends it all|brings instant defeat|amounts to failure|incurs a loss|carries a fatal cost|earns you a loss|yields a negative reward)
  1.5* (leads to|takes you to|sends you to|puts you in|moves you to|transitions to|traps you in) <bad_state>

forbid: |
  (hands off|keep off|stay off|careful of|careful with|careful around|look out for|heads up for|away from|nix|nothing to do with|no contact with|no visits to|no stepping on|no going near|no detours through|zero contact with|not a step on|say no to|forget about going to) <hazards>
  <hazards>(:|,| -|?) (avoid|stay away|keep out|don't|no|never|do not touch|do not enter|not allowed|no way|forget it)
  (as for|regarding|when it comes to|with) <hazards>, (stay away|keep your distance|steer clear|don't go there|keep out|never go there)
  (don't|do not) (even think (about|of) <touch:ing>|risk <touch:ing>|get caught <touch:ing>|make the mistake of <touch:ing>|be tempted (by <hazards>|to <touch:base>)|let <hazards> (touch|catch|get) you|let your path (cross|include) <hazards>)
  <avoid:base> (at any cost|at any price|entirely|completely|altogether|for your own good|if you want to (live|win|succeed)|or face the consequences|or you're out|by all means|religiously|as if your life depended on it)
  <avoid_verb:base> <H>( entirely|)(,|) (since|because|as|for) (it|that) <loses>
  <avoid_verb:base> <H> (if|when|whenever|wherever|should) you (see|meet|come across|encounter|spot|find) it
  <avoid_verb:base> <H>(;|,| -) (the same goes for|ditto|likewise|same with|that goes for) <H>( too|)
  1.5* (if|should|when) you <touch:base>( at any point||), (give up|abort|abort the (task|mission)|stop and (fail|give up|reject)|(do not|don't) (proceed|continue|go on)( further| any further| at all| to any (other|accepting|later) state| past that| beyond <bad_state>||)( and (fail|reject the (run|sequence|input))||)|(reject|do not accept|discard) (it|the (sequence|run|input|word))|declare failure|count it as a loss)

warning: |
  (danger|death|doom|trouble|failure|disaster|a trap|a dragon|a pit) (awaits|lurks|lies|waits|is waiting|hides) (at|on|in) <hazards>
  <hazards> (spells|means|equals|signals|brings|guarantees|=) (death|doom|trouble|failure|disaster|defeat|game over)
  (access|entry|passage|travel|movement) (to|into|through) <hazards> is (denied|<bad>)
  (the|a|any) (price|cost|punishment|consequence|result|outcome) (of|for) <touch:ing> is (death|failure|defeat|elimination|losing|an instant loss)
  (any|a|every) (path|route|run|trajectory|attempt|sequence|agent) (that <touch:s>|(through|containing|including|involving|with) <hazards>) (fails|loses|is invalid|is rejected|is void|does not count|is no good)
  (one|a single|the slightest|any) (step on|brush with|touch of|slip into|visit to|encounter with) <hazards> (and <you_lose>|<loses>)
  (the rules|i|we|regulations) (forbid|prohibit|ban|rule out|do not allow|don't permit|will not tolerate) (<hazards>|<touch:ing>)
  there (must|can|should|is to|shall) be no (<touch:ing>|(contact with|visit to|stop at) <hazards>)
  (the|your) (only|one|main|sole) (restriction|constraint|rule|catch|condition|limitation|snag) is (that you <avoid:base>|to <avoid:base>|not to <touch:base>|that <hazard_is> <bad>)
  (what|the thing|all) you (must not|cannot|should never) do is <touch:base>
  (you have no business|there is no surviving|you won't survive|you cannot get away with|nothing good comes of|there's no recovering from) <touch:ing>
  (were you to|if you were to|if you happen to|if you ever|should you ever|in the event that you|the instant you|the second you|anytime you|once you) <touch:base>, <you_lose>
  <you_lose> (the (moment|instant|second) you|should you|whenever you|in the event that you|as soon as you) <touch:base>
  <you_lose> unless you <avoid:base>
  (avoiding|staying off|keeping away from|not touching) <hazards> is (essential|required|mandatory|a must|crucial|vital|non-negotiable|part of the task)
  <hazards> (must|has to|should|is to) (be (kept clear of|steered clear of|skipped|evaded|excluded|given a wide berth|kept off the route)|(never|not) (appear|occur|show up|come up|be seen|happen|be part of the path)|stay (off your path|out of the route|empty))
  (under no circumstances|at no point|never|on no account) (is <H> to be|may <H> be|should <H> be) (touched|entered|visited)

avoiding: |
  (all the while|while at it|while still|while always|whilst also|always|carefully|all while|while carefully) <avoid:ing>
  (minus|sans|barring|excluding|short of|absent|with zero|free from) (any (contact with|visit to|stop at) |)<hazards>
  without (ever|once|so much as|even|accidentally|at any point) <touch_verb:ing> <hazards>
  without (letting (yourself|the agent|your path) <touch:base>|having <touch:ed>|(a|any|a single) (visit to|step on|brush with|stop at) <hazards>|the (agent|robot|path) <touch:ing>)
  (in a way|in a manner|by a road|along a line|on a course|by some means|with a plan) (that|which) (<avoid:s>|never <touch:s>|does not <touch:base>)
  (with|keeping|leaving) <hazards> (untouched|unvisited|left alone|out of the picture|off the route|out of bounds|at a safe distance)
  (so long as|such that|on the understanding that|under the constraint that|under the condition that|with the restriction that|with the stipulation that|assuming) (you (never|do not) <touch:base>|<hazard_is> (never|not) (touched|visited|entered))
  (mindful|wary|careful|cautious|shy|well clear|steering wide) of <hazards>
  (careful|taking care|being careful|trying|remembering|making sure) (not to|never to) <touch:base>
  (going around|detouring around|by going round) <hazards>

but_avoid: |
  (except|only|but|although|albeit|still|nevertheless|even so|that said,|mind you,|but beware:|but careful,|but listen,|but here's the catch:|with one condition:|with one rule:|but be warned:|and please|but for goodness' sake|and for your own sake|and obviously|and of course|plus|and above all) <ban>
  (keeping in mind|remembering|noting|aware|understanding|considering|mindful|except|only|with the understanding|on the assumption|with the catch|with the twist|with the warning) that <warning>
  (on the condition|under the rule|with the restriction|with the requirement|with the constraint|providing|on the understanding) that you (<avoid:base>|never <touch:base>|do not <touch:base>)
  (but|and|while) (simultaneously|also|meanwhile|concurrently|in parallel|on top of that|in addition) <forbid>

always: |
  3* (permanently|constantly|continuously|continually|consistently|unfailingly|globally|forever|for good|for ever|always and everywhere|at every moment|at each step|at every turn|at every point|on every leg|in every part|in all phases|at all stages|across all steps|in both phases|on both legs|every step of the way|every single moment)
  3* (from the outset to the end|from the word go|from the get-go|from the very start|right from the start|start to finish|end to end|from first to last|from now until the end|until the very end|right to the end|until it is all over|until everything is done|till the job is finished|until the whole task is complete|before, during and after|both before and after)
  2* (for|over|across|during|through) the (entirety of the|full length of the|whole course of the|duration of the|full|complete|whole of the) (task|trip|journey|episode|mission|run|route|game|exercise)
  2* (as a general rule|as a blanket rule|as a global constraint|as an overall rule|as a rule|in general|overall|day and night|come what may|regardless of the stage|no matter which step you are on|wherever you are in the task|whichever leg you are on|while the episode runs|so long as you are playing|with no exceptions|without fail|in all cases)

meanwhile: |
  (in transit|on the journey there|during that leg|on that stretch|for that part|in the course of that|as you travel|as you make your way|while under way|while heading there|on the approach|while you're at it|in the interim|up to then|till then|before you arrive|pending arrival)

command: |
  <goal> (awaits|awaits you|is waiting for you|beckons|calls|needs a visit|needs visiting|wants collecting|is on your list|is up|is it|is your stop|is the objective|is the finish line|is where i want you|is where we are going|is the spot|is your assignment|is to be your destination)
  (your|the) (path|route|trip|journey|walk|trajectory|road) (must|should|has to|needs to|will) (lead to|take you to|arrive at|get to|include|pass through|go to|hit|reach) <goal>
  (<reach:ing>|a trip to <goal>|arrival at <goal>|contact with <goal>) is (your job|your task|the mission|the assignment|what i want|what is asked|called for|in order|compulsory|obligatory|essential|expected|the order of the day)
  (destination|target|objective|goal|waypoint|heading|next stop)(:| =| is) <goal>
  (i'd like|i would love|i expect|i hope) to (see|find|have) (you|the agent|the robot) (at|on|reach|get to) <goal>
  (meet me at|see you at|all aboard for|away to|onward to|straight to|full speed to|forward to|let's be off to|off you go to|up you go to|you belong at|you're wanted at|you are expected at|you're due at|you are headed for|you're bound for|we are going to) <goal>
  (have|let|make|get|tell|ask|instruct) (the agent|the robot|it) (to |)<reach:base>
  (shouldn't you|won't you|can't you|care to|want to|fancy a try to|ready to|mind if i ask you to) <reach:base>
  (what about|what do you say to|do you fancy|are you up for|consider|try|focus on|concentrate on|work on|get busy|see about|i suggest|i recommend|your task involves|the job consists of|you are tasked with|you are responsible for) <reach:ing>

success: |
  (victory|the reward|the prize|success|the treasure|the exit|the finish) (lies|is|awaits|waits|can be found) (at|on|in) <goal>
  (you (get|earn|collect) (the|a) (reward|prize|point)|you are rewarded|you pass|victory is yours|the job counts as done|the episode is won) (for <reach:ing>|(if|when|once) you <reach:base>)
  (a|any|the) (run|path|sequence|word|trace|episode) (is accepted|succeeds|is valid|counts|wins|is successful) (if|when|once|as soon as|exactly when|iff) it <reach:s>
  (accept|declare success|stop and accept) (if|when|once|as soon as) (you <reach:base>|<goal> (is seen|appears|occurs|is read|is reached))
  <goal> (leads to|takes you to|moves you to|puts you in) <good_state>
  (nothing but|only) <reach:ing> (will do|wins|counts)
  (it is enough|it suffices|it's sufficient|you only need|you merely have|you just have) to <reach:base>

harmless: |
  <N> (is|counts as) (benign|innocuous|inert|just scenery|just decoration|a decoy that does nothing|neither here nor there|of no consequence|of no importance|unimportant|perfectly safe|fair game|not off limits|no danger|no threat|nothing to fear|not banned|not a goal|beside the point)
  (it (makes no difference|doesn't matter|is all the same|is no problem|is not an issue)|nothing happens|nobody minds|i don't care|no harm is done) if you <touch_verb:base> <N>
  (walking over|crossing|passing through|stepping on) <N> (is permitted|is acceptable|costs nothing|is harmless|is up to you|carries no risk|is neither required nor forbidden)
  <N> (can|may) be (crossed|touched|ignored|walked over|passed through|visited|disregarded)( freely| safely| or not||)
  (don't be afraid of|no need to fear|don't bother about|don't bother avoiding|never mind about|you needn't dodge) <N>

remark: |
  2* (much appreciated|many thanks|ta|godspeed|best of luck|off you go|over and out|end of message|chop chop|no rush|no pressure|you can do it|i believe in you|i'm counting on you|don't let me down|easy, right|understood|is that clear|any questions|make it snappy|stay safe|safe travels|enjoy|that should do it|that's the lot|nothing else is required|and that's the job done|mission accomplished|report back|let me know when you're done)
  (otherwise|on any other <noun>|for all other <ns>|in all other cases), (stay where you are|nothing changes|nothing happens|keep going|remain in the (same|current) state|carry on)
  (that is|this is|that gets you to|you are then in|this reaches) <good_state>

opening: |
  2* (yo,|hiya,|dear robot,|good morning,|attention:|attention, agent:|excuse me,|sorry to bother you, but|um,|uh,|hmm,|ok so|okay then,|right then,|look,|basically,|simply put,|in short,|in a nutshell,|long story short,|to be clear,|for the record,|as discussed,|as usual,|once again,|for your next trick,|without further ado,)
  (briefing|directive|command|request|todo|spec|specification|rules|quest|challenge|problem|assignment|reminder|new task|next task|description|summary|tl;dr|user):
  (i need a favour|i have a request|this is important|pay attention|read this carefully|welcome to the maze|you control a robot|you are a delivery robot|the map has several <ns>|we are short of time|let's play a game|here we go|the rules are simple|your quest is as follows|here comes your mission)(.|:|!)

good_state: |
  (the|an) (accepting|final|goal|success|winning) state( <state_name>||)
  state <state_name>(, which is accepting| and accept||)

bad_state: |
  2* (the|a) (rejecting|non-accepting|dead|sink|trap|failure|failing|losing|error|reject) state( <state_name>||)
  state <state_name>(, which (is not accepting|rejects|is a sink|is a dead end)|, from which there is no way out|)

state_name: |
  3* (s|s|q)(0|1|2|3|4)
  (1|2|3)
