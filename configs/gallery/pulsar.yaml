extends: _base.yaml
colony: pulsar
tags: [classic]
expect: {period: 3}
style: {color_by: change, trail: 0}
