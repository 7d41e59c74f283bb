name: row
colony: |
  #CXRLE Pos=0,0
  x = 3, y = 1, rule = B3/S23
  3o!
output:
  size: 32
  format: gif
