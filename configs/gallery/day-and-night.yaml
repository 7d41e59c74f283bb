extends: _base.yaml
name: Day & Night on a torus
description: Under this rule the live and the dead cells behave alike.
tags: [soup, other rules]
colony: {soup: {size: [120, 90], density: 0.5, seed: 3}}
rule: B3678/S34678:T120,90
generations: 240
style: {marker: square, color_by: age, trail: 0}
