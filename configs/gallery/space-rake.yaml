extends: _base.yaml
colony: space-rake
tags: [puffer]
style: {theme: neon, trail: 20}
