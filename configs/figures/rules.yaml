# The four rules, with each cell's count of neighbours and its fate.
plot_range: 2.5
panels:
  - colony: [[0, 0], [1, 0]]
    style: {title: Loneliness, caption: "0 or 1: it dies"}
  - colony: [[0, 0], [1, 0], [0, -1], [1, -1]]
    style: {title: Survival, caption: "2 or 3: it lives"}
  - colony: [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]]
    style: {title: Crowding, caption: "4 or more: it dies"}
  - colony: [[-1, 0], [0, 1], [-1, 1]]
    style: {title: Birth, caption: "Just 3: it is born"}
style:
  numbers: neighbours
  color_by: fate
  frame: true
  labels: {box: [[0, 0], [0, 0]], size: 1.5, color: "#e8a317"}
output: {format: pdf, size: 15cm}
