description: Keys that other configs here inherit.
tags: [one, two]
memory: 200MB
output: {size: [160, 120], fps: 10}
