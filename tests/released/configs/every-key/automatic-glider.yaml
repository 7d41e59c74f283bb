colony: glider
output: {size: 96}
