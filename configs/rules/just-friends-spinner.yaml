extends: _base.yaml
colony: just-friends-spinner
