# One tile of the contact sheet of themes.
colony: r-pentomino
start: 69
plot_range: [[-24.5, 15.5], [-14.5, 13.5]]
style: {caption: "Generation {generation}"}
