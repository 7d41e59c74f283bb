name: ruled
colony: |
  #CXRLE Pos=0,0
  x = 2, y = 1, rule = cycle
  2A!
generations: 2
output:
  size: 16
  format: gif
# lifegen:55823f39da9a697fdd031adbeb9b2846
