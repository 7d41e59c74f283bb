# Black on white in a frame, for paper and photocopies.
color: "#000000"
text_color: "#000000"
grid_color: "#c8c8c8"
born_color: "#777777"
colormap: ["#a0a0a0", "#000000"]
frame: true
margin: 0.03
