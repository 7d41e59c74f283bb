name: Two
colony: |
  #CXRLE Pos=0,0
  #N Two
  x = 2, y = 2, rule = B3/S23
  2o$2o!
output:
  size: 16
  format: gif
# lifegen:254bccaa3cec73a0753e3e4ceb9b2846
