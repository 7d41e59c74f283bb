# Round blue points in a frame, as Mathematica plots them.
marker: circle
color: "#5e81b5"
text_color: "#555555"
grid_color: "#c4c4c4"
born_color: "#e19c24"
colormap: ["#e19c24", "#eb6235", "#8778b3", "#5e81b5"]
frame: true
grid: false
margin: 0.02
