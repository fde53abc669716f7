import { expect, sample, test } from "./fixtures.js";

// The service writes the topic of its global store "profiles", and only depots.v2 feeds the store "depots".
const FEEDBACK = sample("testdata/large/feedback.txt");
const [LIT, POSSIBLE] = [/\blit\b/, /\bpossible\b/];
const inputs = (page) => page.locator("#canvas .parts > g:has(> .input)");

test("selecting a store highlights its only input, and marks the global stores as possible", async ({ app, page }) => {
  await app.draw(FEEDBACK);
  await app.part("store:depots").click();
  await expect(app.details).toContainText("May be upstreamprofilestariffs");
  await expect(inputs(page).and(page.locator(".lit"))).toHaveText([/depots\.v2/]);
  await expect(app.part("store:profiles")).toHaveClass(POSSIBLE);
  await expect(app.part("store:profiles")).not.toHaveClass(LIT);
  await expect(app.part("topic:acme.fleet.profiles.v1")).not.toHaveClass(/lit|possible/);
  await expect(page.locator("#possible-key")).toBeVisible();

  await app.button("Only upstream").click();
  await expect(page.locator("#picture-note")).toContainText("may or may not be upstream are hidden");
  await expect(inputs(page)).toHaveText([/depots\.v2/]);
});

test("a global store marks its possible readers, and nothing beyond them", async ({ app, page }) => {
  await app.draw(FEEDBACK);
  await app.part("store:tariffs").hover();
  await expect(app.part("store:depots")).toHaveClass(POSSIBLE); // the store's shape contains the processor that writes it
  await expect(app.part("topic:acme.fleet.depots.indexed.v1")).not.toHaveClass(/lit|possible/);
  await app.part("store:tariffs").click();
  await expect(app.details).toContainText("May be read by");
  await page.keyboard.press("Escape");
  await page.locator("#headline").hover();
  await expect(page.locator("#canvas .possible")).toHaveCount(0);
  await expect(page.locator("#possible-key")).toBeHidden();
});

test("a join is highlighted as a reader of the only global store", async ({ app, page }) => {
  await app.draw(sample("web/examples/global-table.txt"));
  await app.part("node:KSTREAM-LEFTJOIN-0000000003").click();
  await expect(app.details).toContainText("Reads the global storerates");
  await expect(app.part("topic:exchange-rates")).toHaveClass(LIT);
  await expect(page.locator("#canvas .possible")).toHaveCount(0);
});
