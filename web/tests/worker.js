/** @import { Page } from "@playwright/test" */

/** Runs in the page. It makes each Worker listen for orders, and sends window.order with the next request. */
function listen() {
  /** @param {MessageEvent} message */
  const obey = ({ data: { order } }) => {
    const tell = (/** @type {string} */ outcome) => new BroadcastChannel("orders").postMessage(outcome);
    if (order === "hang") for (;;);
    if (order === "crash") Object.assign(self, { topolens: () => new ArrayBuffer(2 ** 52) });
    if (order?.startsWith("http")) {
      fetch(order, { mode: "no-cors" }).then(
        () => tell("sent"),
        () => tell("refused"),
      );
    }
  };
  window.Blob = new Proxy(Blob, {
    construct: (Real, [parts, options]) =>
      new Real(
        options?.type === "text/javascript" ? [`addEventListener("message", ${obey});`, ...parts] : parts,
        options,
      ),
  });
  const held = /** @type {{order?: string, outcome?: string}} */ (window);
  new BroadcastChannel("orders").onmessage = ({ data }) => Object.assign(held, { outcome: data });
  Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, worker, [message]) {
      post.call(worker, { ...message, order: held.order });
      held.order = undefined;
    },
  });
}

/**
 * Opens the page with Workers that fail when told to. Playwright's worker.evaluate can hang on a Worker
 * that has just started or is being stopped.
 * @param {Page} page @param {string} url
 * @returns {Promise<(order: string) => Promise<void>>} Takes "hang", "crash", or an address to fetch.
 */
export async function openWithOrders(page, url) {
  await page.addInitScript(listen);
  await page.goto(url);
  return (order) => page.evaluate((order) => void Object.assign(window, { order }), order);
}
