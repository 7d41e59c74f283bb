extends: _base.yaml
name: A snowflake
description: One cell grows on hexagons. A cell is born beside just one other, and never dies.
colony: [[0, 0]]
rule: B1/S123456H
generations: 32
speed: 6
style: {color_by: age}
output: {hold: 2}
