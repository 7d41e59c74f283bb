extends: _base.yaml
colony: langtons-ant
generations: 11500       # The highway begins after about 10,000 steps.
speed: [5, 4000]         # slowly at first, so that each turn can be seen
poster: 11200
plot_range:
  - {at: 120, range: [[-7, 7], [-7, 7]]}
  - {at: 170, range: [[-19, 13], [-13, 19]]}
  - {at: 1500, range: [[-19, 13], [-13, 19]]}
  - {at: 2200, range: [[-42, 42], [-51, 33]]}
style:
  caption: "Step {generation:,}"
  grid: false
output: {hold: [0.5, 2]}
