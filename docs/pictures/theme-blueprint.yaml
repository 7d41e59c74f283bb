extends: _theme.yaml
style: {theme: blueprint}
output: {path: docs/pictures/theme-blueprint.png, size: [320, 250]}
