extends: _base.yaml
colony: gosper-gun
tags: [classic]
expect: {kind: gun, period: 30}
style: {theme: ember, trail: 10}
