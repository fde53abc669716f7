/** @import { Request, Slot, Started } from "./types.js" */

/** @typedef {Partial<Record<Slot, string>>} Texts */

/**
 * @typedef {object} Job
 * @property {Texts} texts
 * @property {Partial<Request>} request
 * @property {(answer: object | null) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {number} [since] When the Worker took it on.
 */

/** Work that has run this long is stopped, not waited for, once a newer request replaces it. */
const PATIENCE_MS = 1500;

/** The core could not be loaded, or stopped. Trying again may help. */
export class EngineError extends Error {}

/** One build of the core, in its Worker. One request runs at a time, and of each kind only the newest is answered. */
export class Core {
  /** @type {Promise<WebAssembly.Module> | undefined} */ #module;
  /** @type {Promise<Worker> | undefined} */ #worker;
  /** @type {Record<string, string>} */ #textsInWorker = {};
  /** @type {Map<string | symbol, Job>} */ #newest = new Map();
  /** @type {Job | undefined} */ #running;
  /** Told how much of a large log has been read. @type {((share: number) => void) | undefined} */ onProgress;
  #file;
  #onStart;
  #onLoading;
  // A Worker from a blob inherits the page's Content-Security-Policy; one from a URL would have none.
  #source = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

  /**
   * @param {CoreFile} file
   * @param {(started: Started & {body: string}) => void} onStart
   * @param {(share: number) => void} onLoading
   */
  constructor(file, onStart, onLoading) {
    this.#file = file;
    this.#onStart = onStart;
    this.#onLoading = onLoading;
  }

  /** Downloads and compiles the core, and leaves it at that. */
  download() {
    this.#module ??= fetch(this.#file.address)
      .then((response) => {
        if (!response.ok) throw new Error(`the server answered ${response.status}`);
        let loaded = 0;
        const counter = new TransformStream({
          transform: (chunk, stream) => {
            loaded += chunk.length;
            if (this.#worker) this.#onLoading(loaded / this.#file.size);
            stream.enqueue(chunk);
          },
        });
        // The type is ours to give, as many hosts send a wrong one for .wasm.
        const headers = { "content-type": "application/wasm" };
        return WebAssembly.compileStreaming(new Response(response.body?.pipeThrough(counter), { headers }));
      })
      .catch((error) => {
        this.#module = undefined;
        throw error;
      });
    return this.#module;
  }

  /** Loads the core unless it is loaded. */
  start() {
    this.#worker ??= this.#load().catch((error) => {
      this.#worker = undefined;
      throw new EngineError(`Topolens could not load its WebAssembly core (${error.message}).`);
    });
    return this.#worker;
  }

  async #load() {
    const worker = new Worker(this.#source); // it starts up while the core comes
    const module = await this.download().catch((error) => {
      worker.terminate();
      throw error;
    });
    this.#onStart(await exchange(worker, { module }));
    return worker;
  }

  /**
   * @param {string | symbol} kind Requests of one kind replace each other. One with a symbol is not cancelled with the rest.
   * @param {Texts} texts
   * @param {Partial<Request>} request
   * @returns {Promise<object | null>} Null if a newer request replaced this one.
   */
  ask(kind, texts, request) {
    this.cancel(kind);
    return new Promise((resolve, reject) => {
      this.#newest.set(kind, { texts, request, resolve, reject });
      this.#next();
    });
  }

  /** @param {string | symbol} kind @param {number} patience How long running work may have taken before it is stopped. */
  cancel(kind, patience = PATIENCE_MS) {
    const job = this.#newest.get(kind);
    this.#newest.delete(kind);
    job?.resolve(null);
    if (job?.since !== undefined && job === this.#running) {
      setTimeout(() => job === this.#running && this.#restart(), job.since + patience - performance.now());
    }
  }

  /** @param {number} [patience] */
  cancelAll(patience) {
    for (const kind of this.#newest.keys()) if (typeof kind === "string") this.cancel(kind, patience);
  }

  #restart() {
    this.#worker?.then((worker) => worker.terminate());
    this.#worker = this.#running = undefined;
    this.#textsInWorker = {};
    this.#next();
  }

  async #next() {
    const [first] = this.#newest;
    if (this.#running || !first) return;
    const [kind, job] = first;
    this.#running = job;
    let broken = false;
    try {
      const worker = await this.start();
      const texts = Object.fromEntries(
        Object.entries(job.texts).filter(([slot, text]) => text !== this.#textsInWorker[slot]),
      );
      Object.assign(this.#textsInWorker, texts);
      job.since = performance.now();
      job.resolve(await exchange(worker, { request: job.request, texts }, (share) => this.onProgress?.(share)));
    } catch (error) {
      broken = true;
      job.reject(error instanceof EngineError ? error : new EngineError(`The Topolens core stopped (${error}).`));
    }
    if (this.#newest.get(kind) === job) this.#newest.delete(kind);
    this.#running = undefined;
    if (broken) this.#restart();
    else this.#next();
  }
}

/**
 * @template Answer
 * @param {Worker} worker
 * @param {object} message
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<Answer>}
 */
function exchange(worker, message, onProgress) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => {
      if (data.crash) reject(new Error(data.crash));
      else if (data.response) resolve({ ...JSON.parse(data.response), body: data.body });
      else onProgress?.(data.progress);
    };
    worker.onerror = (event) => reject(new Error(event.message || "the Worker did not start"));
    worker.postMessage(message);
  });
}
