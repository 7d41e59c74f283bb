# The article's second figure: the colony that the animation starts from.
extends: article.yaml
generations: 1
plot_range: [[-2, 6], [-4, 5]]
style:
  point_size: 0.1
  grid: {x: [-3, -2, -1, 0, 1, 2, 3, 4]}
output:
  format: png
  size: 480
