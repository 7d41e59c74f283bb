extends: _base.yaml
colony: marked.rle
generations: 9
duration: 0.6
plot_range:
  - {at: 0, range: auto}
  - {at: 4, range: [[-10, 20], [-10, 10]]}
  - {at: 8, range: all}
style: {history: true, background: transparent, marker: rounded}
output: {size: [4cm, 3cm], dpi: 100, dark: _theme.yaml}
