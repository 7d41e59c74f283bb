# The glider's phases. The panels share a view, so it is seen to move.
colony: glider
panels: {start: [0, 1, 2, 3, 4]}
layout: {arrows: true}
style: {theme: print, caption: "t = {generation}"}
output: {format: pdf, size: 12cm}
