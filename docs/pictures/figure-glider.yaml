extends: ../../configs/figures/glider.yaml
output: {path: docs/pictures/figure-glider.png, dpi: 130}
