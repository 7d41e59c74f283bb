extends: _base.yaml
colony: brain-ship
