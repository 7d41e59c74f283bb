extends: _theme.yaml
style: {theme: colorblind}
output: {path: docs/pictures/theme-colorblind.png, size: [320, 250]}
