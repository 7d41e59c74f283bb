extends: ../../configs/figures/rules.yaml
output: {path: docs/pictures/figure-rules.png, dpi: 130}
