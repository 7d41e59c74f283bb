theme: paper
color: teal
