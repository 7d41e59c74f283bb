extends: _base.yaml
colony: {name: copperhead, rotate: 270}
tags: [classic]
expect: {displacement: [1, 0]}
style: {theme: phosphor}
