extends: gun-and-eater.yaml
style: {theme: _theme.yaml}
