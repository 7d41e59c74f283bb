# The population of the R-pentomino, one column of a journal wide.
colony: r-pentomino
generations: 1200
style: {theme: print, graph: only}
output: {format: [pdf, csv], size: [10cm, auto]}
