# From single cells out to the whole of a soup that starts with four million.
name: A soup, from near to far
tags: [soup, camera]
colony: {soup: {size: [4800, 2700], density: 0.3, seed: 7}}
start: 40
generations: 400
plot_range:
  - {at: 70, range: [[-24, 24], [-13.5, 13.5]]}
  - {at: 400, range: [[-2640, 2640], [-1485, 1485]]}
style:
  theme: dark
  marker: rounded
  caption: "Generation {generation} · {population:,} cells"
output:
  size: 720p
