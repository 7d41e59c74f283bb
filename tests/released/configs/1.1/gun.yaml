# A box round the gun, and an arrow that keeps pace with one glider.
colony: gosper-gun
start: 46
generations: 60
plot_range: [[-3.5, 46.5], [-30.5, 5.5]]
style:
  frame: true
  margin: 0.01
  labels:
    - {box: [[-1, 36], [-10, 1]], text: Gosper's gun, color: "#2f7ed8"}
    - {cells: [[0, -4], [1, -4], [0, -5], [1, -5], [34, -2], [35, -2], [34, -3], [35, -3]]}
    - {text: the first glider, at: [13, -17], arrow: [24, -10], from: 30, track: [1/4, -1/4]}
output: {format: [pdf, gif], size: 10cm, dpi: 150, fps: 12.5}
