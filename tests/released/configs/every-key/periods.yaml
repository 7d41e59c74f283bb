extends: _base.yaml
style: {color_by: period, legend: true}
scenes:
  - {colony: pulsar, generations: 3, expect: {rotor: 64, stator: 24}}
  - {colony: "bo$3o!", start: 9, generations: 2, expect: {settles_at: 9, leaves: {blinker: 4}}}
output: {size: [320, 240]}
