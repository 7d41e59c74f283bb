extends: _theme.yaml
style: {theme: dark}
output: {path: docs/pictures/theme-dark.png, size: [320, 250]}
