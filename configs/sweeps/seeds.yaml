# Eight soups from one config. `lifegen render` writes eight GIFs, and `lifegen gallery` eight cards.
name: Soup {seed}
colony: {soup: {size: 24}}
generations: 200
vary:
  colony.soup.seed: 1..8
style:
  color_by: age
  caption: "Seed {seed} · generation {generation}"
output:
  path: "output/soup-{seed}.gif"
  size: 400
