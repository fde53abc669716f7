// Runs the Go core off the main thread. The first message contains the compiled module. Each later message is a request.
import "go-wasm-exec";

const WARM_UP_ROUNDS = 50;

/** @param {WebAssembly.Module} module */
async function start(module) {
  const go = new Go();
  // run() returns once main() waits, with topolens() defined.
  go.run(await WebAssembly.instantiate(module, go.importObject));
  return topolens('{"op":"start"}', []);
}

/**
 * A browser optimises WebAssembly only after the code has run for a while. So until the first request arrives, the core
 * draws made-up topologies, a few milliseconds at a time.
 */
let spareTime = 0;
function warmUp(round = 0) {
  topolens(`{"op":"warm-up","request":${round}}`, []);
  if (round < WARM_UP_ROUNDS) spareTime = self.setTimeout(warmUp, 1, round + 1);
}

globalThis.onProgress = (progress) => self.postMessage({ progress });

self.onmessage = async ({ data }) => {
  clearTimeout(spareTime);
  try {
    const [response, body] = data.module
      ? await start(data.module)
      : topolens(JSON.stringify(data.message), data.texts);
    // A string is faster to send to the page than the parsed objects.
    self.postMessage({ response, body });
    if (data.module) spareTime = self.setTimeout(warmUp, 50);
    // Collect garbage while the user looks at the picture, and not during the next draw.
    else if (data.message.request.width) spareTime = self.setTimeout(() => topolens('{"op":"tidy"}', []), 200);
  } catch (error) {
    self.postMessage({ crash: String(error) });
  }
};
