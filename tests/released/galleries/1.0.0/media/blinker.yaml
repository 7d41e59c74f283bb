name: Blinker
colony: |
  #CXRLE Pos=0,0
  #N Blinker
  #O John Conway, 1969
  #C Three cells in a line, turning between flat and upright.
  x = 3, y = 1, rule = B3/S23
  3o!
tags: [oscillator]
output:
  size: 32
  format: gif
# lifegen:b061d2ecedd67260ab9595190f1bf73c
