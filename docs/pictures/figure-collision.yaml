extends: ../../configs/figures/collision.yaml
output: {path: docs/pictures/figure-collision.png, dpi: 130, dark: true}
