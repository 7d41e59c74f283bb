extends: _base.yaml
colony: glider
generations: 8
plot_range: all
expect: {kind: spaceship, period: 4, displacement: [1, -1], population: 5}
style:
  numbers: neighbours
  color_by: fate
  labels:
    - {text: "it's here", at: [-3, 1.5], arrow: [0, -1], color: red, size: 1.5, from: 1, to: 6, track: [1/4, -1/4]}
    - {box: [[0, 2], [-2, 0]], text: box}
    - {cells: [[3, 1], [4, 1]]}
output: {size: 5cm, dpi: 120, loop: false, dark: true}
