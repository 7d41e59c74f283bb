# A 9:16 short for phones. Many people watch with no sound, so the subtitles are drawn in.
name: Breaking Gosper's gun
tags: [film]

style:
  theme: cinema
  color_by: age

output:
  size: 1080x1920
  fps: 30
  burn_subtitles: true

scenes:
  - colony: {name: gosper-gun, rotate: -90}
    says: This machine starts as 36 cells, and it fires gliders for ever.
    plot_range: [[-30, 12], [-63, 19]]
    generations: 90
    speed: 18
    style:
      title: Gosper's gun

  - says: These four cells seem to do nothing.
    speed: 0
    duration: 3
    style:
      title: Gosper's gun
      labels: {box: [[-6, -3], [-2, 1]], dim: 0.7, color: "#ffd166", fade: 0.6}

  - remove: [[-5, -4], [-1, 0]]
    says: So let's take them away.
    speed: 0
    duration: 2
    fade: 0.8
    style:
      title: {text: Without them, from: 0.8s}
      labels: {box: [[-6, -3], [-2, 1]], dim: 0.7, color: "#ffd166", fade: 0.6}

  - says: Nothing is left to tidy up at that end, and the whole machine falls apart.
    generations: 240
    speed: [10, 70]
    plot_range: [[-36, 20], [-68, 36]]
    move: 6
    style:
      title: Without them

  - card: Every cell counts
    duration: 2.5
    fade: 0.6
