// Runs on the audio thread, and hands the microphone's samples to the page in blocks.
const BLOCK = 2048;

registerProcessor(
  "blocks",
  class extends AudioWorkletProcessor {
    block = new Float32Array(BLOCK);
    filled = 0;

    process([[samples]]) {
      for (const sample of samples ?? []) {
        this.block[this.filled++] = sample;
        if (this.filled < BLOCK) continue;
        this.port.postMessage(this.block);
        this.filled = 0;
      }
      return true;
    }
  },
);
