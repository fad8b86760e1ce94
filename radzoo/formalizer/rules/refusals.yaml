# Text to refuse, by reason. Each entry's rules stand in for those of the same name at least once.

not_an_instruction:
  body: |
    3* (what|where|how far|which way|who|why) is (<G>|<thing>)(?| from <G>?| now?)
    2* (is <G> (safe|near <G>|the goal|forbidden)|did you <reach:base>|have you <reach:ed>|how do i <reach:base>|why would anyone <reach:base>|should i <reach:base> or not)?
    2* (i|she|he|they|my friend|the cat) (visited|saw|liked|bought|found|ate|counted|had) (<G>|<thing>|<G> and <G>) (yesterday|last week|once|this morning|)
    2* <G> (is|was|looks) (a nice number|my favourite|bigger than <G>|next to <G>|on the left|prime|odd|heavy|old|a <noun>|interesting)
    2* (add|multiply|divide|subtract|compare|swap|rename|delete|print|spell|draw|sort|count|translate|define) <G> (and|by|with|from|to) <G>
    1* (<g> (+|-|=|plus|times|minus) <g>( = <g>| equals <g>|)|<g> <g> <g>|<g>, <g>)
    2* (write|tell me|sing|give me|compose) a (poem|joke|story|song|fact) about (<G>|<thing>)
    2* (i have|there are|we sold|she owns|it costs|he is|i ate|buy) <g> (apples|cats|dollars|years old|books|children|eggs)( and <g> (pears|dogs|cents)|)
    2* (the meeting is|call me|dinner is|the train leaves|wake me up|set an alarm) at <g>( o'clock| pm| tomorrow|)
    2* (<word> |)(<word> |)<word> <g> <word>( <word>|)( <g>|)
    2* (va|allez|gehe|geh|ve|vai|ga|idi) (au jeton|zu|a la ficha|al|naar|para o|zum feld) <g>( (puis|dann|und dann|luego|y evita|sans toucher|ohne|evitando|en evitant|poi) <g>|)
    1* (f <g> & g !<g>|!<g> u <g>|select * from <g>|x = <g>; y = <g>|state <g> goes to state <g> on input <g>|the dfa has <g> states)
    1* (the weather is nice|hello there|thank you|i like turtles|it is raining|lorem ipsum dolor)(, <g>| <g> times|)
  word: |
    (banana|purple|quickly|the|of|sleep|idea|green|with|under|blah|asdf|qwerty|foo|lorem|window|and|if|cloud|seventeenth|xyzzy|is|not|very)

unknown_thing:
  goal: |
    4* <thing>
    (<G> or <thing>|<thing> or <G>|<G> and <thing>)
    3* <described>
  hazards: |
    3* <thing>
    (<H> (and|or) <thing>|<thing> (and|or) <H>)
    2* <described>
  rest: |
    <then> (dance|sing a song|make coffee|turn left|wait a while|go home|spin around|go north|jump|do something else|call me|go back|repeat|take a photo|drop it|do it all again)
  described: |
    2* (an|any|every|the|all) (even|odd|prime|larger|smaller|highest|lowest|nearest|neighbouring|adjacent|unvisited) (<noun>|<ns>|numbers)
    2* (any|every|all|a) <noun> (except|but|other than|besides|apart from|that is not) <G>
    2* (any|every|a|the) <noun> (above|below|greater than|less than|next to|left of|behind|higher than|closest to) <G>
    2* (the |all |)<ns> (<g> through <g>|<g>-<g>|in the range <g> to <g>|numbered from <g> up to <g>)
    (anything but <G>|everything except <G>|something|every <noun>|all the <ns>|the (third|fifth|last|same) <noun>)

count:
  reach: |
    4* <go_verb> <goal> (twice|thrice|three times|2 times|4 times|five times|exactly once|at most once|several times|an even number of times|an odd number of times|more than once|twice in a row|again and again|forever|repeatedly|infinitely often)
    4* <go_verb> <goal> (within|in under|in at most|in exactly|in fewer than|in|after) (3|5|8|two|four|six|ten|nine) (steps|moves|seconds|turns|minutes)
    2* <go_verb> (two|at least two|exactly two|any two|2|three|at most one|exactly one|most) of <ns> <g>, <g>, <g>(,|) (and|or) <g>
    ~(stay|wait|remain) (on|at) <G> for (3|two|five|a few) (steps|seconds|turns)
    ~(alternate|patrol|loop|shuttle|keep going back and forth) between <G> and <G>
    <go_verb> <G> or <G>(,|) but not both
    0.7* <go_verb> <ns> <g>, <g> and <g> in (ascending|descending|increasing|decreasing|alphabetical|numerical) order
  touch: |
    <touch_verb> <hazards> (twice|more than once|three times|more than 2 times|a second time|too often|twice in a row)
    0.5* <touch_verb> <H> (right|immediately|directly) (after|before) <H>

condition:
  ban: &conditions |
    4* (if|whenever|should|every time|in case) you <touch:base>(,|, then) (you must |you have to ||)(<reach:base>|<forbid>)( afterwards| first| to recover| instead| before finishing||)
    2* (if|whenever) you <touch:base>, (start over|go back to the start|begin again|you lose your progress|you are stuck|the task resets|you must restart)
    2* <touch:ing> (resets your progress|sends you back|freezes you until you <reach:base>|must be repaired at <G>|undoes it|requires a visit to <G>|is allowed only on weekdays)
    2* <forbid> (unless|if|only if|except when) (it is raining|you are tired|there is no other way|the door is open|you must|it is dark|you <reach:base> afterwards)
    (every|each) (visit to|touch of) <H> must be followed by <G>
  forbid: *conditions
  remark: *conditions
  command: |
    2* <reach:base> (if|unless|only if|when|provided) (it is raining|the light is green|you are hungry|the door is open|<G> is blocked|<G> is closer|i say so|it is safe)
    if (it is sunny|you see <G>|the alarm rings|<G> is missing|the battery is low), <reach:base>(; otherwise <reach:base>|)
    (maybe|perhaps) <reach:base>(, or maybe not|, or don't)
    <reach:base>(, no wait,|, actually no,|. scratch that,|, sorry, i mean) <G>
