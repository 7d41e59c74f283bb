extends: _base.yaml
colony: brain-hauler
