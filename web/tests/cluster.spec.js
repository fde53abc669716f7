import { CLEAN, expect, LOOP, sample, test } from "./fixtures.js";

test("sizing asks for partition counts, and folds its formulas until it has them", async ({ app, page }) => {
  await app.draw(CLEAN);
  await app.button("Sizing tab").click();
  const meaning = page.locator("#sizing-meaning");
  const formulas = page.locator("#sizing-tasks");
  await expect(meaning).toContainText("enter the partition count of each input below");
  await expect(formulas).toBeHidden();
  await expect(formulas).toContainText("max(shop.orders.eu, shop.orders.us)");
  await page.keyboard.type("4");
  await expect(app.metric("tasks")).toHaveText("8");
  await expect(formulas).toBeVisible();
  await expect(page.locator("#topics-unsized")).toBeHidden();
  await page.getByLabel("Partitions of shop.orders.us").pressSequentially("12", { delay: 100 });
  await expect(app.metric("tasks")).toHaveText("24");
  await expect(page.locator("#topics small")).toHaveText(["12 partitions", "12 partitions"]);
  await page.getByLabel("Instances").fill("5");
  await page.getByLabel("Threads per instance").fill("6");
  await expect(meaning).toContainText("6 threads are idle");

  await page.getByLabel("Partitions of shop.orders.us").fill("1.5");
  await expect(page.locator("#sizing-panel")).toContainText("must be a whole number");
});

test("partition counts can be pasted from kafka-topics.sh", async ({ app, page }) => {
  await app.draw(sample("web/examples/foreign-key-join.txt"));
  await page.getByRole("tab", { name: "Sizing" }).click();
  await page.getByText("Or paste the output").click();
  await page
    .getByLabel("Output of kafka-topics.sh")
    .fill("Topic: orders\tPartitionCount: 6\nTopic: customers\tPartitionCount: 3");
  await expect(page.locator("#sizing-tasks b")).toHaveText(["6", "3"]);
});

test("a correction changes the figures and the picture, and stays with its topology", async ({ app, page }) => {
  await app.draw(CLEAN);
  await page.getByRole("tab", { name: "Assumptions" }).click();
  await page.getByRole("combobox", { name: "spend" }).selectOption({ label: "logging disabled" });
  await expect(app.metric("changelogTopics")).toHaveText("0");
  await expect(app.part("store:spend")).toContainText("no changelog");
  await app.draw(LOOP.replace("attempts", "spend"));
  await expect(app.metric("changelogTopics")).toHaveText("1");
});

test("provisioning asks for what it does not know", async ({ app, page }) => {
  await app.draw(CLEAN);
  const [panel, output] = [page.getByRole("tabpanel"), page.locator("#provision-output")];
  await page.getByRole("tab", { name: "Provision" }).click();
  await expect(panel).toContainText("application id is needed");
  await page.getByLabel("application.id").fill("shop");
  await expect(panel).toContainText("Is spend a key-value store");

  await page.getByRole("tab", { name: "Assumptions" }).click();
  await page.getByRole("combobox", { name: "spend" }).selectOption("window");
  await page.getByLabel("Retention of spend").fill("1h");
  await page.getByRole("tab", { name: "Provision" }).click();
  await expect(output).toContainText("cleanup.policy=compact,delete");
  await expect(output).toContainText(`retention.ms=${25 * 3_600_000}`);

  await page.getByRole("radio", { name: "Terraform" }).check();
  await expect(output).toContainText('resource "kafka_topic"');
  const file = await app.download("Download the file");
  expect([file.name, String(file.data)]).toEqual(["kafka.tf", await output.textContent()]);
});

test("each provisioning option reaches the file", async ({ app, page }) => {
  await app.draw(CLEAN);
  await page.getByLabel("application.id").fill("shop");
  await page.getByRole("tab", { name: "Provision" }).click();
  const output = page.locator("#provision-output");
  await expect(output).toContainText("kafka-topics.sh --create");
  await page.getByLabel("creates its own topics").check();
  await expect(output).not.toContainText("kafka-topics.sh --create");
  await page.getByLabel("Dead-letter topic").fill("shop.dead");
  await expect(output).toContainText("--topic shop.dead");

  await page.getByRole("radio", { name: "Strimzi" }).check();
  await page.getByLabel("Authentication").selectOption("scram-sha-512");
  await expect(output).toContainText(/type: "?scram-sha-512/);
  await page.getByRole("radio", { name: "New group" }).check();
  await expect(output).not.toContainText("KafkaUser");
  await expect(output).toContainText("--group shop --include");
  expect((await app.download("Download the file")).name).toBe("new-group.sh");
});
