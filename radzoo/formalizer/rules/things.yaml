# Word lists.

noun: |
  5* token
  (tile|cell|square|symbol|letter|item|marker|spot|object|number|location|place|one)

thing: |
  3* the (kitchen|garage|garden|roof|moon|river|tower|castle|station|shop|dragon|piano|ladder|fountain|corner|centre|wall|edge|bridge|treasure|sofa|lamp|forest|beach|attic|bakery|harbour|statue|puddle|guard|fridge)
  2* (the |)(magenta|turquoise|violet|silver|crimson|maroon|golden|teal|beige)( <noun>||)
  (paris|london|mars|alice|bob|narnia|pizza|cheese|school|work|bed|tea|sand)
  (<noun>|<noun>|) (x|q|z|w|foo|omega|zeta|lambda)
