extends: _theme.yaml
style: {theme: paper}
output: {path: docs/pictures/theme-paper.png, size: [320, 250]}
