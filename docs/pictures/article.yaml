extends: ../../configs/article.yaml
output: {path: docs/pictures/article.gif, size: 420}
