extends: _base.yaml
colony: [{name: glider, color: red, label: moves}, {name: beehive, at: [12, 0], color: blue, label: stays}]
generations: 4
style: {legend: true, names: true, math: true, title: "$t^2$", lattice: square}
output: {size: [320, 240]}
