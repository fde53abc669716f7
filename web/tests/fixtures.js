/** @import { Page, TestType, PlaywrightTestArgs, PlaywrightTestOptions } from "@playwright/test" */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { host } from "./host.js";

export { expect };

/** @param {string} name From the root of the repository. */
export const path = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
/** @param {string} name */
export const sample = (name) => readFileSync(path(name), "utf8");

export const CLEAN = sample("testdata/forms/clean.txt");
export const LOOP = sample("testdata/cases/retry-loop.txt");

/** A chain of sub-topologies, each of three nodes and a store. @param {number} count */
export function chain(count) {
  const block = (/** @type {number} */ i) => `Sub-topology: ${i}
    Source: in-${i} (topics: [t${i}-repartition])\n --> sum-${i}
    Processor: sum-${i} (stores: [s${i}])\n --> out-${i}\n <-- in-${i}
    Sink: out-${i} (topic: t${i + 1}-repartition)\n <-- sum-${i}\n`;
  return Array.from({ length: count }, (_, i) => block(i)).join("");
}

/** Drives the page through its documented hooks and its visible labels. */
export class App {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.text = page.getByRole("textbox", { name: "Topology description" });
    this.result = page.locator("#result");
    this.nodes = page.locator("[data-node]");
    this.findings = page.locator(".finding");
    this.details = page.getByRole("complementary", { name: "Details" });
    this.markedLine = page.locator("#main-text .marked");
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string} name */
  metric(name) {
    return this.page.locator(`[data-metric="${name}"]`);
  }

  /** @param {string} key */
  part(key) {
    return this.page.locator(`[data-key="${key}"]`);
  }

  /** Sets the text at once; typing thousands of lines is slow. @param {string} text */
  async draw(text, state = "drawn") {
    await this.text.evaluate((box, value) => Object.assign(box, { value }) && undefined, text);
    await this.button("Draw it").click();
    await expect(this.result).toHaveAttribute("data-state", state);
  }

  /** @param {string} button */
  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return { name: download.suggestedFilename(), data: readFileSync(await download.path()) };
  }

  /** @param {string} button */
  async copy(button) {
    await this.page.evaluate(() => document.getElementById("toast")?.replaceChildren());
    await this.button(button).click();
    await expect(this.page.locator("#toast")).toContainText("Copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** @typedef {Awaited<ReturnType<typeof host>>} Site */

/** @type {TestType<PlaywrightTestArgs & PlaywrightTestOptions & {site: Site, app: App}, {}>} */
export const test = base.extend({
  site: async ({ browserName: _ }, use) => {
    const site = await host();
    await use(site);
    site.close();
  },
  // Every test also fails on an uncaught error, a dialog, or anything that the page's own policy refuses.
  app: async ({ page, site }, use) => {
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    await page.goto(site.url);
    await use(new App(page));
    expect(faults).toEqual([]);
  },
});
