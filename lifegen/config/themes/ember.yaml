# Sparks that glow, redden with age and fade to ash.
marker: circle
background: "#140d0b"
color: "#ffb347"
text_color: "#e3c6ad"
grid_color: "#261a16"
born_color: "#fff4d1"
died_color: "#c8401e"
color_by: age
colormap: ["#fff4d1", "#ffc24b", "#f9772b", "#c9352b"]
trail: 10
grid: false
