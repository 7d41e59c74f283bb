# One tile of the contact sheet of themes.
colony: r-pentomino
start: 69
plot_range: [[-26.5, 13.5], [-11.5, 16.5]]
style: {caption: "Generation {generation}"}
