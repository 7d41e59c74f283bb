colony: rule-30
start: 112
output: {path: docs/pictures/rule-30.png}
