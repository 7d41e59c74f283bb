extends: _base.yaml
colony: galaxy
tags: [classic]
expect: {period: 8}
style: {theme: neon}
