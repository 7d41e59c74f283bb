# A green terminal with an afterglow.
marker: rounded
background: "#050f09"
color: "#5dfc96"
text_color: "#58d688"
grid_color: "#0c2015"
born_color: "#e4ffee"
died_color: "#1fb85c"
colormap: ["#e4ffee", "#5dfc96", "#16914a"]
trail: 6
