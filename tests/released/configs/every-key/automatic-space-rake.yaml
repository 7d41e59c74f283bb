colony: space-rake
output: {size: 96}
