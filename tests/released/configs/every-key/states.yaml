extends: _base.yaml
colony: "A!"
rule: cycle.rule:T30,20
generations: 6
plot_range: follow
style: {state_colors: {2: lime}, grid: false}
