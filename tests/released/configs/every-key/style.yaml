extends: _base.yaml
colony: r-pentomino
start: 20
duration: 0.8
speed: 3
plot_range: 12
style:
  theme: _theme.yaml
  marker: circle
  point_size: 0.03
  background: "#102030"
  text_color: white
  grid_color: "#405060"
  color_by: age
  colormap: [gold, crimson]
  trail: 3
  tween: 0.5
  aspect: 0.8
  frame: true
  ticks: true
  grid: {x: [0, 5.5], y: 0}
  margin: 0.02
  title: Café
  caption: "{generation:04}, {rule}"
  graph: true
  font: serif
  text_size: 0.8
  align: right
output: {size: 240}
