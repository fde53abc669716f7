// What a user meets on a service of real size: with a mouse, by keyboard, and on a phone.
/** @import { App } from "./fixtures.js" */
import { expect, sample, test } from "./fixtures.js";

const CLAIMS = sample("testdata/large/claims.txt");

/** @param {App} app */
const selected = (app) => app.page.locator("#details-name");

/** @param {App} app @param {string} name */
async function find(app, name) {
  await app.page.locator("#find").fill(name);
  await app.page.locator("#find").press("Enter");
  await expect(selected(app)).toHaveText(name);
}

test("a repartition's finding leads to the step that it names", async ({ app }) => {
  const step = "KSTREAM-KEY-SELECT-0000000002";
  const line = CLAIMS.split("\n").findIndex((text) => text.includes(`Processor: ${step}`)) + 1;
  await app.draw(CLAIMS);
  const finding = app.findings.filter({ hasText: "repartition-topic" });
  await finding.getByText(/^Each of the/).click();
  const cause = finding.locator(".occurrence").first();
  await expect(cause).toContainText("policies-repartition is a repartition topic, caused by selectKey #2.");
  await expect(cause.getByRole("button", { name: /^Line/ })).toHaveText(`Line ${line}`);
  await cause.getByRole("button", { name: "selectKey #2" }).click();
  await expect(selected(app)).toHaveText(step);

  await find(app, "policies-repartition");
  await app.page.locator("#details-findings").getByRole("button", { name: "selectKey #2" }).click();
  await expect(selected(app)).toHaveText(step);
});

test("a picture that Mermaid would refuse is copied with a warning", async ({ app, page, site }) => {
  const warning = page.locator("#export-warning");
  await page.goto(`${site.url}?view=detail`);
  await app.draw(CLAIMS);
  expect(await app.copy("Copy Mermaid")).toMatch(/^flowchart/);
  await expect(warning).toContainText("545 edges (at most 500)");

  await page.getByText("View", { exact: true }).click();
  await page.getByLabel("Hide stateless steps").check();
  await expect(warning).toBeHidden();
  await page.keyboard.press("Escape");
  expect(await app.copy("Copy Mermaid")).toMatch(/Hidden.* stateless steps/);
  await expect(warning).toBeHidden();
});
