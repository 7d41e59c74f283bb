name: row
colony: |
  #CXRLE Pos=0,0
  x = 2, y = 2, rule = B3/S23
  2o$2o!
output:
  size: 32
  format: gif
