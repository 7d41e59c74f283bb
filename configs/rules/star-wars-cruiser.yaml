extends: _base.yaml
colony: star-wars-cruiser
