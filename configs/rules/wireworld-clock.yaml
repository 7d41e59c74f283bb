extends: _base.yaml
colony: wireworld-clock
