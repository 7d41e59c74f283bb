# Shared by the configs in this folder. A name that starts with _ is not rendered.
style: {theme: dark, marker: rounded, trail: 4}
