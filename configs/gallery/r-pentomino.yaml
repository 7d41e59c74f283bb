extends: _base.yaml
colony: r-pentomino
tags: [methuselah]
style: {color_by: age, graph: true}
