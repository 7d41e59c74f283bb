extends: _theme.yaml
style: {theme: light}
output: {path: docs/pictures/theme-light.png, size: [320, 250]}
