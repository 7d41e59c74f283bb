# Ink on white with a faint grid, for docs. The default.
text_color: "#3b4358"
grid_color: "#e6e9f0"
