# Two parts placed together, with labels that come and go.
name: A gun and an eater
description: The eater swallows each glider and is whole again in time for the next.
tags: [collision]
colony:
  - gosper-gun
  - {name: eater, at: [36, -22]}
start: 120
generations: 60
plot_range: [[-3.5, 46.5], [-28.5, 5.5]]
style:
  theme: paper
  color_by: change
  labels:
    - {text: Gosper's gun, at: [17.5, 3]}
    - {text: eater, at: [42, -22]}
    - {text: a new glider, at: [31, -11], from: 120, to: 134}
output:
  format: gif
  size: 500
  fps: 12.5
