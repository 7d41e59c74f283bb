# One soup under three rules at four generations, as a figure for a paper.
colony: {soup: {size: 32, density: 0.5, seed: 22}}
vary:
  rule: [Life, HighLife, Day & Night]
  start: [0, 10, 50, 200]
panels: vary
plot_range: 32                          # With this seed, no cell is outside it.
style: {theme: print, grid: false, frame: true}
output: {format: pdf, size: [12cm, auto]}
