extends: _theme.yaml
style: {theme: neon}
output: {path: docs/pictures/theme-neon.png, size: [320, 250]}
