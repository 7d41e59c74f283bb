# White on drafting blue.
background: "#12407f"
color: "#f2f7ff"
text_color: "#d3e3fb"
grid_color: "#2b5896"
born_color: "#ffd666"
colormap: ["#ffd666", "#f2f7ff", "#8fbaf5"]
frame: true
margin: 0.035
