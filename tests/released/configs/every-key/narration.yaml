extends: _base.yaml
style: {theme: cinema, overlay: true, text_fade: 0.2}
output:
  size: [240, 136]
  subtitles: words.srt
  burn_subtitles: true
  audio: [{file: tone.wav, at: 0.1, skip: 0.01, volume: 0.5, loop: true, fade: 0.2, duck: true}]
scenes:
  - colony: [glider, {name: block, at: [6, 0]}]
    duration: 1
    speed: 5
    voice: tone.wav
    says: A glider.
    style:
      title: [{text: First, to: 0.4s}, {text: Second, from: 0.4s, fade: 0.1}]
      labels: [{box: [[0, 2], [-2, 0]], dim: 0.5, fade: 0.2, track: auto}]
  - {remove: [[5, 8], [-2, 1]], duration: 0.6}
