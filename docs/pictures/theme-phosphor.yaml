extends: _theme.yaml
style: {theme: phosphor}
output: {path: docs/pictures/theme-phosphor.png, size: [320, 250]}
