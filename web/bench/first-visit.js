// Times a first visit, from navigation to a painted picture, on a throttled connection with an empty cache.
/** @import { Browser } from "@playwright/test" */
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { TYPES } from "../tests/host.js";
import { MERMAID, MERMAID_SETUP, newPage } from "./viewers.js";

const LINE = { offline: false, latency: 20, downloadThroughput: 20e6 / 8, uploadThroughput: 5e6 / 8 };

/** Serves the site, and a page that only loads Mermaid, gzipped as most hosts do. @param {string} folder */
export async function gzippingHost(folder) {
  const files = new Map(readdirSync(folder).map((name) => [name, gzipSync(readFileSync(`${folder}/${name}`))]));
  files.set("mermaid.js", gzipSync(readFileSync(MERMAID)));
  files.set("mermaid.html", gzipSync('<!doctype html><meta charset="utf-8"><body><script src="mermaid.js"></script>'));
  const server = createServer((request, response) => {
    const name = new URL(String(request.url), "http://host").pathname.slice(1) || "index.html";
    if (!files.has(name)) return void response.writeHead(404).end();
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip" }).end(files.get(name));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}

/**
 * @param {Browser} browser @param {string} url @param {string} text
 * @param {string} draw An expression that draws `text`, as soon as the page's script has run.
 * @returns {Promise<{time: number}>}
 */
async function visit(browser, url, text, draw) {
  const page = await newPage(browser);
  await (await page.context().newCDPSession(page)).send("Network.emulateNetworkConditions", LINE);
  await page.addInitScript(`const text = ${JSON.stringify(text)};
    window.drawn = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve))
      .then(() => ${draw}).then(() => painted()).then(() => performance.now());`);
  await page.goto(url, { waitUntil: "commit" });
  const time = await page.evaluate("drawn");
  await page.close();
  return { time: Number(time) };
}

/** @param {Browser} browser @param {string} url @param {string} text @param {string} flowchart */
export async function firstVisits(browser, url, text, flowchart) {
  const ours = `new Promise((resolve) => {
    const result = document.getElementById("result");
    new MutationObserver(() => result.dataset.state === "drawn" && resolve()).observe(result, { attributeFilter: ["data-state"] });
    document.getElementById("text").value = text;
    document.getElementById("draw").click();
  })`;
  const theirs = `(${MERMAID_SETUP}, mermaid.render("m", text).then(({ svg }) => { document.body.innerHTML = svg; }))`;
  return {
    topolens: await visit(browser, `${url}?view=detail`, text, ours),
    mermaid: await visit(browser, `${url}mermaid.html`, flowchart, theirs),
  };
}
