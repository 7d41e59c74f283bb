extends: _theme.yaml
style: {theme: print}
output: {path: docs/pictures/theme-print.png, size: [320, 250]}
