colony: gosper-gun
output: {size: 96}
