extends: ../../configs/gun-and-eater.yaml
output: {path: docs/pictures/gun-and-eater.gif}
