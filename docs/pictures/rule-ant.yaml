colony: langtons-ant
start: 11000
output: {path: docs/pictures/rule-ant.png, size: 360}
