extends: _theme.yaml
style: {theme: article}
output: {path: docs/pictures/theme-article.png, size: [320, 250]}
