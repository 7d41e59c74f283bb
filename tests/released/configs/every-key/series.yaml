extends: _base.yaml
colony: {name: glider, advance: -8}
generations: 4
series: {time: [0, 0.5, 1.5, 1]}
style: {caption: "{time:.2f} s", graph: true, graph_series: time, legend: Cells, state_names: {1: lit}}
output: {size: [320, 240]}
