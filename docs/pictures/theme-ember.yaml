extends: _theme.yaml
style: {theme: ember}
output: {path: docs/pictures/theme-ember.png, size: [320, 250]}
