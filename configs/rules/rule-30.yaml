extends: _base.yaml
colony: rule-30
