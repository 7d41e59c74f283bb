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
  - card: Conway's Game of Life
    subtitle: Four rules and no player
    says: This is Conway's Game of Life. It has four rules, and no player.
    duration: 4.5

  # Each rule is one scene of two generations: the count, and then what comes of it.
  - name: The four rules
    colony: [[0, 0], [1, 0]]
    says: Each cell counts its live neighbours. With fewer than two, it dies.
    <<: &rule
      plot_range: [[-4, 4], [-2.9, 2.9]]
      generations: 2
      duration: 6
      fade: 0.4
    style:
      title: 1. Loneliness
      tween: 0.25
      labels:
        - &cell {box: [[0, 0], [0, 0]], dim: 0.5, color: &gold "#ffd166", from: 0.6s, fade: 0.6}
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
    colony: gosper-gun
    says: In 1970, Bill Gosper found a gun. It fires a glider every 30 generations.
    plot_range: [[-6, 42], [-22, 7]]
    generations: 60
    speed: 11
    fade: 0.4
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

  - name: Growth without end
    colony: {name: puffer-2, rotate: -90}
    says: Some patterns never stop growing.
    generations: 40
    speed: 15
    plot_range: [[-14, 30], [-25, 8]]
    fade: 0.4
    style: &puffer
      title: Some patterns grow for ever
      caption: "Generation {generation:,} · {population:,} cells"
  - says: This one is called a puffer. It leaves a trail that gets longer for as long as you let it run.
    generations: 3000
    speed: [15, 900]
    plot_range: follow
    style: *puffer

  - card: No one is playing
    subtitle: The first generation decides all the rest
    says: No one is playing. The first generation decides all the rest.
    duration: 4.5
    fade: 0.8
