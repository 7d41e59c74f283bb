colony: |
  .O.
  OOO
speed: 4
style:
  theme: dark
  marker: rounded
  color_by: age
scenes:
  - generations: 12
    style: {title: Four cells grow}
  - duration: 3           # seconds
    style:
      title: They become four blinkers
      labels:
        - {text: a blinker, box: [[3, 5], [-2, 0]]}    # [[left, right], [bottom, top]]
output: {path: docs/pictures/tutorial-4.gif, size: [480, 270]}
