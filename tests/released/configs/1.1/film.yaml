# A lifegen film. `lifegen render --watch` renders it again whenever you save, `--scene 2` renders
# one scene, and `lifegen info` lists them all with their times.

style:
  theme: dark            # Each scene is laid over the keys up here.

output:
  format: mp4            # written to output/, under this file's name
  size: 720p             # or 1080p, or 1080x1920 for a phone
  fps: 30
  # audio: music.mp3

scenes:
  - card: Conway's Game of Life
    subtitle: Four rules and no player

  - name: Slow motion    # a chapter
    colony: gosper-gun
    generations: 8       # Any two of generations, speed and duration give the third.
    speed: 2             # generations a second
    fade: 0.5            # seconds of cross-fade from the picture before
    style: {tween: 0.5, caption: "Generation {generation}"}

  - name: Faster         # With no colony, a scene carries on from the one before.
    duration: 6
    speed: [2, 60]       # a ramp
    plot_range: all      # The camera eases to it.
    style: {caption: "Generation {generation}"}

  - duration: 1.5
    speed: 0             # a pause
    style: {caption: "{population} cells"}

  - card: The end
    fade: 0.5
