extends: ../../configs/figures/rules-against-time.yaml
output: {path: docs/pictures/figure-rules-against-time.png, dpi: 130}
