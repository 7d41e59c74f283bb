extends: _base.yaml
colony: {name: gosper-gun, crop: [[0, 17], [-8, 0]]}
generations: 3
vary: {rule: [Life, HighLife], start: [0, 9]}
panels: vary
layout: {row_titles: [One, Two], column_titles: [Early, Late]}
output: {size: 300}
