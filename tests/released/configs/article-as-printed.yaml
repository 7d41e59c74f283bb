# The article's printed code counts a cell among its own neighbours, which makes the rule B3/S12.
extends: article.yaml
name: The article's colony under B3/S12
description: With the rule that the printed code computes, the glider never sets off.
rule: B3/S12
generations: 12
plot_range: [[-4, 8], [-6, 6]]
style:
  point_size: 0.07
  caption: "Generation {generation} · {population} cells"
output:
  size: 480
  fps: 2
