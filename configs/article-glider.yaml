# The article's first figure.
name: The article's glider
tags: [article]
colony: [[0, 0], [1, 0], [2, 0], [2, 1], [1, 2]]
generations: 1
plot_range: [[-1, 4], [-1, 4]]
style:
  theme: article
  point_size: 0.15
  aspect: 1
  ticks: true
  grid: {x: [-1, 0, 1, 2, 3, 4]}
output:
  format: png
  size: 480
