extends: film.yaml
scene: 4
