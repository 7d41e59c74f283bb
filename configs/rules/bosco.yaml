extends: _base.yaml
colony: bosco
