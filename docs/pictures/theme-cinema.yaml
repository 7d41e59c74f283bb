extends: _theme.yaml
style: {theme: cinema}
output: {path: docs/pictures/theme-cinema.png, size: [320, 250]}
