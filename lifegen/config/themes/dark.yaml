# The partner of light, for dark pages.
background: "#0d1117"
color: "#dce6f5"
text_color: "#b4c0d3"
grid_color: "#1e2531"
born_color: "#3ddc97"
colormap: ["#fff3c4", "#ffb454", "#f2668b", "#9a7bf2", "#4f7fe0"]
