colony: |
  .O.
  OOO
generations: 16
speed: 4                  # generations a second
style:
  theme: dark
  marker: rounded
  color_by: age           # newborn cells differ from old ones
  caption: "Generation {generation}"
output: {path: docs/pictures/tutorial-2.gif, size: 300}
