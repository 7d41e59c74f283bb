extends: _base.yaml
name: Two gliders, head on
description: One ship is the other turned half round.
tags: [collision]
colony:
  - glider
  - {name: glider, rotate: 180, at: [14, -12]}
