extends: _base.yaml
colony: glider
generations: 4
panels:
  - {start: 0, name: First, expect: {population: 5}}
  - {start: 3, rule: HighLife, plot_range: 6, style: {theme: dark}}
  - {colony: blinker}
layout: {columns: 3, gap: 0.1, arrows: true, share: false}
style: {title: Three, caption: "{name}", colormap: viridis}
output: {size: 300}
