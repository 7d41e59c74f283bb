extends: _base.yaml
name: Every kind of part
colony:
  - {cells: [[0, 0], [1, 0], [2, 0]], at: [-9, 9], color: red}
  - {name: glider, advance: 2, flip: x, rotate: 90, at: [9, 9], color: "#2f7ed8"}
  - {file: picture.pbm, width: 3, invert: true, at: [-9, -9]}
  - {text: "2o$2o!", at: [9, -9]}
  - {soup: {size: [6, 5], density: 0.5, seed: 3}}
engine: sparse
start: 2
generations: 12
step: 2
plot_range: [[-14.5, 14.5], [-12, 12]]
poster: 4
style: {caption: "{name}", color_by: change, born_color: gold, died_color: grey}
output: {loop: 2, hold: [0.2, 0.5], max_size: 1MB, path: parts, format: [gif, mp4]}
