# lifegen gallery configs/rules -o site
style: {theme: dark}
