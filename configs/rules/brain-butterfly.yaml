extends: _base.yaml
colony: brain-butterfly
