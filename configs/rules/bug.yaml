extends: _base.yaml
colony: bug
