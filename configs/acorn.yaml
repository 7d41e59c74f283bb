# Ages, trails, a graph, and a camera that keeps up with the colony.
colony: acorn
tags: [methuselah, camera]
generations: 1200
step: 2
plot_range: follow
style:
  theme: neon
  title: Acorn
  caption: "Generation {generation:,} · {population} cells"
  graph: true
output:
  size: 720p
  hold: [0.5, 2]
