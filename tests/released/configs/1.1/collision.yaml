# Two gliders meet head on. Each newborn cell takes the commonest colour around it.
colony:
  - {name: glider, color: "#2f7ed8"}
  - {name: glider, color: "#f28e2b", rotate: 180, at: [9, -4]}
panels: {start: [0, 8, 16, 24]}
layout: {arrows: true}
style: {frame: true, caption: "t = {generation}"}
output: {format: pdf, size: 15cm}
