extends: ../../configs/figures/population.yaml
output: {path: docs/pictures/figure-population.png, size: 520}
