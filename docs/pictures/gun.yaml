colony: gosper-gun
style: {theme: neon}
output: {path: docs/pictures/gun.gif, size: [420, 300]}
