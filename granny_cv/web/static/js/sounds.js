// Short sounds, each a few sliding tones: [starts, lasts, from Hz, to Hz].
const SOUNDS = {
  ready: { wave: "sine", volume: 0.12, tones: [[0, 0.5, 880, 880], [0.12, 0.7, 1320, 1320]] },
  worm: { wave: "triangle", tones: [[0, 0.12, 260, 420], [0.12, 0.12, 420, 240], [0.24, 0.12, 240, 380], [0.36, 0.2, 380, 150]] },
  bird: { wave: "sine", tones: [[0, 0.08, 2200, 3400], [0.12, 0.08, 2400, 3600], [0.24, 0.16, 3500, 2300]] },
  pie: { wave: "square", volume: 0.07, tones: [[0, 0.09, 220, 90], [0.17, 0.09, 220, 90], [0.34, 0.22, 130, 330]] },
  granny: { wave: "sine", tones: [[0, 0.2, 660, 784], [0.22, 0.34, 659, 587]] },
  wrong: { wave: "triangle", tones: [[0, 0.22, 311, 294], [0.26, 0.5, 262, 196]] },
  "granny-apples": { wave: "triangle", tones: [523, 659, 784, 1047].map((hz, at) => [at * 0.1, 0.35, hz, hz]) },
  win: { wave: "triangle", tones: [523, 523, 523, 698, 880, 1047].map((hz, at) => [at * 0.14, at > 4 ? 0.8 : 0.2, hz, hz]) },
};
let context = null;

/** A browser stays silent until the page has been touched, so this is called from touches too. */
export function audio() {
  context ??= new AudioContext();
  context.resume();
  return context;
}

export function playSounds(names) {
  let start = names.length ? audio().currentTime + 0.02 : 0;
  if (context?.state !== "running") return; // or they would all sound at the first touch
  for (const { wave, volume = 0.2, tones } of names.map((name) => SOUNDS[name])) {
    for (const [after, lasts, from, to] of tones) {
      const [begins, ends] = [start + after, start + after + lasts];
      const tone = new OscillatorNode(context, { type: wave });
      const loudness = new GainNode(context, { gain: 0 });
      tone.frequency.setValueAtTime(from, begins).exponentialRampToValueAtTime(to, ends);
      loudness.gain.setValueAtTime(0, begins).linearRampToValueAtTime(volume, begins + 0.015);
      loudness.gain.exponentialRampToValueAtTime(0.001, ends + 0.05);
      tone.connect(loudness).connect(context.destination);
      tone.start(begins);
      tone.stop(ends + 0.05);
    }
    start += Math.max(...tones.map(([after, lasts]) => after + lasts));
  }
}
