# A lifegen config. Render it with `lifegen render`; `lifegen schema` describes every key.

# A name from `lifegen patterns`, a pattern file, pasted RLE, or cells such as [[0, 0], [1, 0]].
colony: gosper-gun

generations: auto        # or a number; auto finds a loop, or runs until the colony settles
plot_range: auto         # or all, follow, or [[x0, x1], [y0, y1]]

style:
  theme: light           # `lifegen themes` lists the others
  # color_by: age
  # trail: 8
  # caption: "Generation {generation}, {population} cells"

output:
  format: [gif, mp4]     # written to output/, under this file's name
  size: 720              # the longer side, or [width, height]
  # max_size: 500KB
