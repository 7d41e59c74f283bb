extends: ../../configs/figures/gun.yaml
output: {path: docs/pictures/figure-gun.gif, dpi: 130}
