# 30 seconds at 1080p in which everything moves.
colony: acorn
generations: 900
plot_range: follow
style:
  theme: dark
  marker: rounded
  color_by: age
  trail: 12
  title: Acorn
  caption: "Generation {generation:,} · {population} cells"
output: {size: 1080p, fps: 30}
