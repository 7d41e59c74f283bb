colony: [[0, 0]]
rule: B1/S123456H
start: 15
output: {path: docs/pictures/rule-snowflake.png, size: 340, max_size: 30KB}
