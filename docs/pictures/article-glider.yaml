extends: ../../configs/article-glider.yaml
output: {path: docs/pictures/article-glider.png, size: 300}
