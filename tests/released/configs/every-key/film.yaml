extends: _base.yaml
colony: r-pentomino
poster: 12
style: {trail: 2, caption: "{generation}"}
output: {size: 192, audio: tone.wav}
scenes:
  - {card: A film, subtitle: of six scenes, duration: 0.4, fade: 0.2}
  - {name: Start, generations: 10, speed: [5, 40], plot_range: 10, expect: {population: 5}}
  - {duration: 0.4, speed: 0, plot_range: 30, move: 0.3, style: {graph: true}}
  - {add: {name: glider, at: [20, 20], color: red}, rule: HighLife, duration: 0.4, start: auto}
  - {panels: {start: [0, 20]}, layout: {gap: 0}, generations: 4, step: 2, fade: 0.1}
  - {name: End, colony: blinker, engine: sparse, memory: 100MB, duration: 0.5, tags: last, description: A loop.}
