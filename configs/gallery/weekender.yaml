extends: _base.yaml
colony: weekender
tags: [classic]
expect: {period: 7}
style: {theme: blueprint, trail: 0}
