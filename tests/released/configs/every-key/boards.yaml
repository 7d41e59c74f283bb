extends: _base.yaml
boards: values.npy
style: {colormap: viridis, limits: [0, 20], legend: true}
