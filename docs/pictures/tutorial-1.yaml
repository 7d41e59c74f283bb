colony: |
  .O.
  OOO
output: {path: docs/pictures/tutorial-1.gif, size: 240}
