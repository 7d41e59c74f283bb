extends: ../../configs/explainer.yaml
scene: 10
output: {path: docs/pictures/explainer.gif, size: [420, 420], fps: 12.5, max_size: 600KB}
