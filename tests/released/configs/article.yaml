# The article's animation: a glider runs into a blinker.
name: The article's colony
description: A glider meets a blinker, and eight cells grow into hundreds.
tags: [article]
colony: [[0, 0], [1, 0], [2, 0], [2, 1], [1, 2], [4, -1], [4, -2], [4, -3]]
generations: 600
plot_range: [[-50, 50], [-50, 50]]
style:
  theme: article
  point_size: 0.01
  aspect: 1
output:
  format: [mp4, gif]
  size: 720
  fps: 25
