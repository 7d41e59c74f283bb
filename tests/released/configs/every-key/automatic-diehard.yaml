colony: diehard
output: {size: 96}
