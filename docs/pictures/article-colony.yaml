extends: ../../configs/article-colony.yaml
output: {path: docs/pictures/article-colony.png, size: 300}
