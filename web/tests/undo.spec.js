/** @import { App } from "./fixtures.js" */
import { CLEAN, expect, LOOP, sample, test } from "./fixtures.js";
import { dropOn, file } from "./maps.js";

const LINK = `#${sample("testdata/links/v1.txt").trim()}`;
const LISTING = "Topic: shop.orders.eu PartitionCount: 5\nTopic: shop.orders.us PartitionCount: 2 Repl";

/** @param {App} app */
const idOf = ({ page }) => page.getByLabel("application.id");

/** @param {App} app @param {string} text */
async function pick(app, text) {
  await app.page.locator("#file").setInputFiles(file("topology.txt", text));
  await expect(app.text).toHaveValue(text);
  await expect(app.result).toHaveAttribute("data-state", "drawn");
}

/** @param {App} app @param {string} text @param {string} id */
async function expectWork(app, text, id) {
  await expect(app.text).toHaveValue(text);
  await expect(app.result).toHaveAttribute("data-state", "drawn");
  await expect(idOf(app)).toHaveValue(id);
}

test("Undo of a new version leaves what was typed since", async ({ app }) => {
  await pick(app, CLEAN);
  await pick(app, CLEAN.replaceAll("-00000000", "-00000001"));
  await idOf(app).fill("shop");
  await app.button("Undo").click();
  await expectWork(app, CLEAN, "shop");
  await expect(app.button("Undo")).toBeHidden();
});

for (const id of ["shop", ""]) {
  test(`Undo of another application keeps the work on it as a last step, with the id “${id}”`, async ({ app }) => {
    await pick(app, CLEAN);
    await idOf(app).fill(id);
    await pick(app, LOOP);
    await idOf(app).fill("jobs");
    await app.button("Undo").click();
    await expectWork(app, CLEAN, id);
    await app.button("Undo").click();
    await expectWork(app, LOOP, "jobs");
  });
}

test("only a listing replaces a listing, and its Undo leaves what was typed since", async ({ app, page }) => {
  const box = page.locator("#cluster");
  await app.draw(CLEAN);
  await dropOn(box, "topics.txt", LISTING);
  await expect(app.metric("tasks")).toHaveText("10");
  await dropOn(box, "jobs.txt", LOOP);
  await expect(page.locator("#toast")).toContainText("jobs.txt was left out");
  await expect(box).toHaveValue(LISTING);
  await idOf(app).fill("shop");
  await app.button("Undo").click();
  await expect(box).toHaveValue("");
  await expectWork(app, CLEAN, "shop");
});

for (const way of ["Undo", "Back"]) {
  test(`${way} brings the work back after a link that loads the page anew`, async ({ app, page, site }) => {
    await app.draw(LOOP);
    await idOf(app).fill("jobs");
    await page.goto(`${site.url}?view=detail${LINK}`);
    await expect(app.metric("tasks")).toHaveText("7");
    await (way === "Undo" ? app.button("Undo").click() : page.goBack());
    await expectWork(app, LOOP, "jobs");
  });
}

test("the browser fills in no field by itself after Back", async ({ app }) => {
  const restorable = await app.page
    .locator("input:not([type=file]), select, textarea")
    .evaluateAll((fields) =>
      /** @type {HTMLInputElement[]} */ (fields)
        .filter(({ autocomplete, form }) => (autocomplete || form?.autocomplete) !== "off")
        .map(({ outerHTML }) => outerHTML),
    );
  expect(restorable).toEqual([]);
});

test("the work that an earlier release kept in the tab opens", async ({ app, page }) => {
  const stated = {
    applicationId: "shop",
    settings: { threads: 2 },
    cluster: LISTING,
    provision: { principal: "User:a" },
  };
  await page.evaluate((work) => sessionStorage.setItem("topolens", JSON.stringify(work)), {
    mode: "analyze",
    main: CLEAN,
    old: "",
    ...stated,
  });
  await page.reload();
  await expectWork(app, CLEAN, "shop");
  await expect(app.metric("tasks")).toHaveText("10");
  await expect(page.getByLabel("Threads each")).toHaveValue("2");
  await expect(page.getByLabel("Principal")).toHaveValue("User:a");
  await idOf(app).fill("store");
  await page.reload();
  await expectWork(app, CLEAN, "store");
});
