extends: _base.yaml
colony: diagonal-bug
