colony: snacker
style: {color_by: period, legend: true}
output: {path: docs/pictures/period-map.png, size: 360}
