# A whole explainer video. docs/films.md goes through it.
name: The Game of Life, explained
tags: [film]

style:
  theme: dark
  marker: rounded

output:
  size: 1080p
  fps: 30

scenes:
  - card: Conway's Game of Life
    subtitle: Four rules and no player
    duration: 3.5
    fade: 0.7

  - name: The four rules
    colony: [[0, 0], [1, 0]]
    plot_range: [[-4, 4], [-2.5, 2.5]]
    generations: 2
    duration: 5
    fade: 0.6
    style:
      <<: &counted
        numbers: neighbours
        tween: 0.3
        labels: {box: [[0, 0], [0, 0]], color: "#ffb454", size: 1.5}
      title: 1. Loneliness
      caption: A cell with fewer than two live neighbours dies.
  - colony: [[0, 0], [1, 0], [0, 1], [1, 1]]
    plot_range: [[-4, 4], [-2.5, 2.5]]
    generations: 2
    duration: 4
    fade: 0.4
    style:
      <<: *counted
      title: 2. Survival
      caption: A cell with two or three lives on.
  - colony: [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]]
    plot_range: [[-4, 4], [-2.5, 2.5]]
    generations: 2
    duration: 5
    fade: 0.4
    style:
      <<: *counted
      title: 3. Crowding
      caption: A cell with more than three dies.
  - colony: [[-1, 0], [-1, 1], [0, 1]]
    plot_range: [[-4, 4], [-2.5, 2.5]]
    generations: 2
    duration: 5
    fade: 0.4
    style:
      <<: *counted
      title: 4. Birth
      caption: An empty place with exactly three comes alive.

  - name: The glider
    colony: glider
    plot_range: [[-2, 7], [-6.5, 1.5]]
    generations: 13
    speed: 1.5
    fade: 0.6
    style:
      title: The glider
      caption: Every four generations it is itself again, one cell further on.
      tween: 0.5
      labels: {at: [5, 0], arrow: [8, -3], color: "#ffb454", size: 1.5}

  - name: Eight cells
    colony: [[0, 0], [1, 0], [2, 0], [2, 1], [1, 2], [4, -1], [4, -2], [4, -3]]
    plot_range: [[-8, 13], [-7, 5]]
    generations: 12
    speed: 4
    fade: 0.6
    style: &eight
      title: A glider meets a blinker
      caption: "Generation {generation} · {population} cells"
      color_by: age
      tween: 0.5
  - generations: 400
    speed: [4, 120]
    plot_range: [[-30, 45], [-42, 48]]
    move: 8
    style: *eight

  - name: The gun
    colony: gosper-gun
    plot_range: [[-6, 42], [-21, 3]]
    generations: 60
    speed: 12
    fade: 0.6
    style:
      title: Gosper's gun
      caption: It fires a glider every 30 generations.
  - duration: 2
    speed: 0
    plot_range: [[18, 50], [-29, -9]]
    style: &eater
      title: The eater
      caption: Seven cells in their path swallow each one, and heal.
  - add: [{name: eater, at: [36, -22]}]
    duration: 6
    speed: 15
    style:
      <<: *eater
      labels: {text: eater, at: [46, -19], arrow: [38, -24], color: "#ffb454"}

  - name: Growth without end
    colony: {name: puffer-2, rotate: -90}
    generations: 40
    speed: 15
    plot_range: [[-14, 30], [-21, 4]]
    fade: 0.6
    style: &puffer
      title: Some patterns grow for ever
      caption: "Generation {generation:,} · {population:,} cells"
  - generations: 3000
    speed: [15, 900]
    plot_range: follow
    style: *puffer

  - card: No one is playing
    subtitle: The first generation decides all the rest
    duration: 4
    fade: 1
