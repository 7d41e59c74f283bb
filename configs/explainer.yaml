# A whole explainer video, with subtitles. docs/films.md goes through it.
# To narrate it, record each `says` and name the file as that scene's `voice`.
name: The Game of Life, explained
tags: [film]

style:
  theme: cinema

output:
  format: [mp4, srt]
  size: 1080p
  fps: 30

scenes:
  - name: Conway's Game of Life
    colony: {soup: {size: [96, 54], seed: 5}}
    rule: B3/S23:T96,54
    says: This is Conway's Game of Life. It has four rules, and no player.
    start: 40
    speed: 12
    duration: 5
    plot_range: [[-32, 32], [-18, 18]]
    style:
      title: Conway's Game of Life
      caption: Four rules and no player
      color_by: age

  - name: Eight neighbours
    colony: [[0, 0]]
    says: Each cell is alive or dead, and has eight neighbours.
    plot_range: &close [[-4, 4], [-2.9, 2.9]]
    speed: 0
    duration: 6
    fade: 0.6
    style:
      title: Eight neighbours
      caption: Only these decide what becomes of a cell.
      labels:
        - &lit {text: 1, cells: [-1, 1], at: [-1, 1], from: 1s, size: 1.8, color: &gold "#ffd166", fade: 0.2}
        - {<<: *lit, text: 2, cells: [0, 1], at: [0, 1], from: 1.4s}
        - {<<: *lit, text: 3, cells: [1, 1], at: [1, 1], from: 1.8s}
        - {<<: *lit, text: 4, cells: [1, 0], at: [1, 0], from: 2.2s}
        - {<<: *lit, text: 5, cells: [1, -1], at: [1, -1], from: 2.6s}
        - {<<: *lit, text: 6, cells: [0, -1], at: [0, -1], from: 3s}
        - {<<: *lit, text: 7, cells: [-1, -1], at: [-1, -1], from: 3.4s}
        - {<<: *lit, text: 8, cells: [-1, 0], at: [-1, 0], from: 3.8s}

  # Each rule is one scene of two generations: the count, and then what comes of it.
  - name: The four rules
    colony: [[0, 0], [1, 0]]
    says: A cell with fewer than two live neighbours dies.
    <<: &rule
      plot_range: *close
      generations: 2
      duration: 6
      fade: 0.4
    style:
      title: 1. Loneliness
      tween: 0.25
      labels:
        - &cell {box: [[0, 0], [0, 0]], dim: 0.5, color: *gold, from: 0.6s, fade: 0.6}
        - &count {text: 1, at: [0, 0], size: 1.8, color: *gold, from: 1.1s, to: 2.4s, fade: 0.2}
      caption:
        - {text: This cell has only one live neighbour…, to: 0}
        - {text: …so it dies., from: 1}
  - colony: [[-1, 0], [0, 0], [1, 0]]
    says: With two or three, it lives on, whatever happens around it.
    <<: *rule
    style:
      title: 2. Survival
      tween: 0.25
      labels: [*cell, {<<: *count, text: 2}]
      caption:
        - {text: This cell has two…, to: 0}
        - {text: …so it lives on., from: 1}
  - colony: [[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]]
    says: With more than three, it is crowded out.
    <<: *rule
    style:
      title: 3. Crowding
      tween: 0.25
      labels: [*cell, {<<: *count, text: 4}]
      caption:
        - {text: This cell has four…, to: 0}
        - {text: …so it dies., from: 1}
  - colony: [[-1, 0], [-1, 1], [0, 1]]
    says: And an empty place with exactly three comes alive.
    <<: *rule
    style:
      title: 4. Birth
      tween: 0.25
      labels: [*cell, {<<: *count, text: 3}]
      caption:
        - {text: This empty place has exactly three…, to: 0}
        - {text: …so a cell is born., from: 1}

  - name: The glider
    colony: glider
    says: These five cells are a glider. Watch it for four generations.
    plot_range: [[-4, 7], [-5.5, 2.5]]
    generations: 4
    speed: 0.8
    fade: 0.4
    style: &glider
      title: The glider
      caption: Generation {generation} of 4
      tween: 0.4
      labels:
        - &start {box: [[0, 2], [-2, 0]], text: start, at: [-2, -1], color: *gold}
  - says: It has its first shape again, one cell further on.
    speed: 0
    duration: 3.5
    style:
      <<: *glider
      labels:
        - *start
        - {box: [[1, 3], [-3, -1]], text: the same shape, at: [5.3, -2], from: 0.3s, fade: 0.8}
  - says: And so it glides for ever.
    speed: [1.5, 12]
    duration: 3.5
    plot_range: [[-6, 14], [-12, 4]]
    move: 2.5
    style:
      <<: *glider
      caption: Generation {generation}

  - name: Eight cells
    colony: [[0, 0], [1, 0], [2, 0], [2, 1], [1, 2], [4, -1], [4, -2], [4, -3]]
    says: Here a glider meets three more cells. Their colours show their age.
    plot_range: [[-8, 13], [-10, 11]]
    generations: 18
    speed: 4
    fade: 0.4
    style: &eight
      title: A glider meets a blinker
      caption: "Generation {generation} · {population} cells"
      color_by: age
      legend: true
      tween: 0.5
  - says: Eight cells become hundreds. The only way to know what they will do is to watch.
    generations: 400
    speed: [4, 120]
    plot_range: follow
    style: *eight

  - name: The gun
    colony:
      - {name: gosper-gun, crop: [[0, 17], [-8, 0]], color: &coral "#ff7a8a"}
      - {name: gosper-gun, crop: [[18, 35], [-8, 0]], color: &mint "#7ee0a8"}
    says: In 1970, Bill Gosper found a gun. It is made of two shuttles, which bounce between two blocks.
    plot_range: [[-3, 38], [-15, 6]]
    speed: 0
    duration: 6
    fade: 0.4
    style:
      title: Gosper's gun
      caption: Two shuttles, between two blocks
      labels:
        - {text: one shuttle, box: [[9, 17], [-9, -1]], at: [13, -10.6], color: *coral, from: 2s}
        - {text: the other, box: [[19, 25], [-7, 1]], at: [22, -8.6], color: *mint, from: 3s}
  - says: They fly at each other. Where they meet, the debris is just the shape of a glider.
    generations: 30
    speed: 3.75
    style:
      title: Gosper's gun
      tween: 0.4
      caption:
        - {text: The shuttles meet…, to: 14}
        - {text: …and the collision leaves a glider., from: 15}
      labels: {text: a glider, box: [[18, 22], [-8, -4]], from: 15, track: [1/4, -1/4], color: *gold}
  - says: They meet again every 30 generations.
    generations: 30
    speed: 8
    plot_range: [[-6, 42], [-22, 7]]
    style: &gun
      title: Gosper's gun
      caption: It fires a glider every 30 generations.
  - says: Can anything stop them?
    duration: 2
    speed: 0
    plot_range: [[16, 52], [-32, -8]]
    style: *gun
  - add: [{name: eater, at: [36, -22]}]
    says: Seven cells are enough.
    duration: 2.5
    speed: 0
    fade: 0.8                # The picture is otherwise the same, so only the eater fades in.
    style:
      title: {text: The eater, from: 0.8s}
      labels: {box: [[35, 40], [-26, -21]], color: *gold, from: 0.6s, fade: 0.7}
  - says: The eater swallows each glider, and heals before the next arrives.
    duration: 6
    speed: 15
    style:
      title: The eater
      caption: It swallows each glider, and heals.
      labels: {box: [[35, 40], [-26, -21]], color: *gold, to: 1.2s}

  - name: One straight line
    colony: 2048o!
    says: Last, take one straight line, of two thousand cells.
    generations: 40
    speed: 10
    plot_range: [[-30, 90], [-34, 34]]
    fade: 0.4
    style: &line
      title: One straight line
      caption: "Generation {generation:,} · {population:,} cells"
      grid: false
  - says: No one drew these triangles. The first generation decides all the rest.
    generations: 1100
    speed: [10, 400]
    plot_range:
      - {at: 40, range: [[-30, 90], [-34, 34]]}
      - {at: 160, range: [[-120, 520], [-260, 260]]}
      - {at: 1100, range: [[-300, 2350], [-1500, 1500]]}
    style: *line
  - duration: 4
    speed: 0
    style:
      <<: *line
      title: No one is playing
