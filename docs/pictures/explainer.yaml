extends: ../../configs/explainer.yaml
scene: 19
scenes: {19: {says: null}}
style: {text_fade: 0, text_size: 1.1}
output: {path: docs/pictures/explainer.gif, size: [480, 270], fps: 12.5, max_size: 600KB}
