# Cells cool from white through cyan to magenta, and leave violet trails.
marker: rounded
background: "#0b0720"
color: "#5ee7ff"
text_color: "#c9c2f2"
grid_color: "#171136"
born_color: "#ffffff"
died_color: "#6a45ff"
color_by: age
colormap: ["#f0fdff", "#4fdcff", "#8d8bff", "#f256c8"]
trail: 12
