# Okabe and Ito's blue and orange, which also differ in lightness.
marker: rounded
color: "#005a8f"
text_color: "#22303a"
grid_color: "#e8edf0"
born_color: "#e69f00"
died_color: "#7d8a93"
colormap: ["#e69f00", "#56b4e9", "#0072b2", "#00345a"]
