extends: _base.yaml
name: A Star Wars soup
description: Ships stream out of a random start, round a torus, and into each other.
rule: "Star Wars:T120,90"
colony: {soup: {size: 30, density: 0.4, seed: 2}}
start: 20
generations: 120
