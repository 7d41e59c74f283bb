# For films: cells fill the picture, and bold text fades in over them.
marker: rounded
background: "#0a0e17"
color: "#7cc4ff"
text_color: "#f4f7fc"
grid_color: "#182133"
born_color: "#ffd166"
colormap: ["#fff1c9", "#ffc15e", "#ff7a8a", "#a78bfa", "#4f8fe8"]
font: Source Sans Pro
text_size: 1.4
text_fade: 0.35
overlay: true
