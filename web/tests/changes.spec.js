import { expect, sample, test } from "./fixtures.js";

test.beforeEach(({ app }) => app.button("Compare").click());

/** @param {import("@playwright/test").Page} page @param {string} old @param {string} updated */
async function compare(page, old, updated) {
  await page.getByLabel("Old version").fill(old);
  await page.getByLabel("New version").fill(updated);
}

/** @param {string} version */
const stores = (version) =>
  Array.from(
    { length: 18 },
    (_, i) => `Sub-topology: ${i}\nSource: in${i} (topics: [t${i}])\n--> sum${i}
    Processor: sum${i} (stores: [s${i}-${version}])\n--> none\n<-- in${i}\n`,
  ).join("");

test("changes with one cause are grouped, and every item and pin can be reached", async ({ app, page }) => {
  await compare(page, stores("v2"), stores("v3"));
  await expect(app.findings).toHaveCount(1);
  await expect(app.findings).toContainText(/18 stores.*v2.* becomes .*v3/);
  await page.getByText("List all 18").click();
  await app.findings.getByRole("button", { name: "Show more" }).click();
  await expect(page.locator("#changes .occurrence")).toHaveCount(18);
  await page.locator("#changes .occurrence").last().getByRole("button", { name: "Show in picture" }).click();
  await expect(app.part("store:s17-v3")).toHaveClass(/picked/);

  await page.locator("#plan > li", { hasText: "18 calls together" }).getByText("Copy all 18").click();
  await expect(page.locator("#toast")).toContainText("Copied");
  expect((await page.evaluate(() => navigator.clipboard.readText())).match(/s\d+-v2/g)).toHaveLength(18);
});

test("choosing the group protocol decides a verdict that depends on it", async ({ page }) => {
  await compare(page, sample("testdata/changes/input-added.old.txt"), sample("testdata/changes/input-added.new.txt"));
  await expect(page.locator("#verdict-meaning")).toContainText("only if you use group.protocol=streams");
  await page.getByLabel("group.protocol").selectOption("streams");
  await expect(page.locator("#verdict-word")).toHaveText("breaking");
  await page.getByLabel("group.protocol").selectOption("classic");
  await expect(page.locator("#verdict-word")).toHaveText("caution");
  await expect(page.locator("#plan")).not.toContainText("group");
});

test("the plan for a table that becomes global deletes the local state, and has no reset", async ({ page }) => {
  const pair = "testdata/changes/table-to-global-table";
  await compare(page, sample(`${pair}.old.txt`), sample(`${pair}.new.txt`));
  await expect(page.locator("#plan")).toContainText(
    /Stop every instance.*Delete the local state.*Start the new version/,
  );
  await expect(page.locator("#plan")).not.toContainText(/reset/i);
  await expect(page.locator("#plan")).not.toContainText("delete 1 leftover topic");
  await page.getByLabel("application.id").fill("app");
  await expect(page.locator("#plan")).toContainText(/delete 1 leftover topic.*app-prices-store-changelog/);
});

test("two workspaces that differ only in their ids are breaking", async ({ app, page }) => {
  /** @param {string} id */
  const workspace = (id) =>
    JSON.stringify({
      format: "topolens-workspace",
      version: 1,
      applications: [{ id, topologies: [{ text: stores("v2") }] }],
    });
  await compare(page, workspace("shop"), workspace("shop-v2"));
  await expect(page.locator("#verdict-word")).toHaveText("breaking");
  await expect(app.findings).toContainText("prefix-changed");
});

test("the user can choose one application of a workspace", async ({ page }) => {
  /** @param {string} version */
  const workspace = (version) =>
    JSON.stringify({
      format: "topolens-workspace",
      version: 1,
      applications: [
        { id: "same", topologies: [{ text: stores("v1") }] },
        { id: "edited", topologies: [{ text: stores(version) }] },
      ],
    });
  await compare(page, workspace("v2"), workspace("v3"));
  await page.getByRole("alert").getByRole("button", { name: "edited" }).click();
  await expect(page.locator("#verdict-word")).toHaveText("breaking");
  await page.getByLabel("application.id").fill("same");
  await expect(page.locator("#verdict-word")).toHaveText("compatible");
});
