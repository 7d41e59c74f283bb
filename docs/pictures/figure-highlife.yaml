extends: ../../configs/figures/highlife.yaml
output: {path: docs/pictures/figure-highlife.png, dpi: 130}
