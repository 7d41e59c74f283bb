# One seed under two rules.
colony: replicator
start: 36
panels:
  - {rule: Life, style: {title: Life}}
  - {rule: HighLife, style: {title: HighLife}}
style:
  title: The same seed, 36 generations on
  caption: "{rule}: {population} cells"
  history: true
  frame: true
output: {format: pdf, size: 12cm}
