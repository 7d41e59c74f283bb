# Brown ink on warm squared paper.
marker: rounded
background: "#f7f1e3"
color: "#43342b"
text_color: "#5d4c40"
grid_color: "#e8dec6"
born_color: "#c4472b"
colormap: ["#dd8f2e", "#c4472b", "#43342b"]
