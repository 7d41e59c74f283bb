extends: ../../configs/rules/star-wars-soup.yaml
generations: 60
output: {path: docs/pictures/rule-star-wars.gif, size: 360, fps: 12.5}
