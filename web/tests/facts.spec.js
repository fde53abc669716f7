import { expect, sample, test } from "./fixtures.js";

const LONG = "com.example.logistics.settlement.domain.model";
const FACTS = `
Topolens snapshot, version 1
application shop deserialization.exception.handler = org.apache.kafka.streams.errors.LogAndFailExceptionHandler
application shop group.protocol = classic
application shop kafka.version = 4.4.0
application shop num.stream.threads = 4
application shop processing.guarantee = exactly_once_v2
application shop windowstore.changelog.additional.retention.ms = 86400000
store views-per-page caching = true
store views-per-page engine = rocksdb
store views-per-page format = timestamped
store views-per-page key.serde = org.apache.kafka.common.serialization.StringSerializer
store views-per-page key.type = unknown
store views-per-page kind = window
store views-per-page logging = true
store views-per-page retention.ms = 5400000
store views-per-page source.topic = none
store views-per-page value.library = com.fasterxml.jackson.databind
store views-per-page value.serde = org.springframework.kafka.support.serializer.JsonSerializer
store views-per-page value.type = ${LONG}.ConsolidatedSettlementStatement
store views-per-page window.size.ms = 300000
type ${LONG}.ConsolidatedSettlementStatement field.outstandingAdjustmentsByCurrency = java.util.Map<java.lang.String,${LONG}.Adjustment>
type ${LONG}.ConsolidatedSettlementStatement field.total = long
type ${LONG}.ConsolidatedSettlementStatement kind = class
type ${LONG}.Adjustment field.cents = long
type ${LONG}.Adjustment kind = class
End of snapshot.
`;

test("the panels show a snapshot's facts, and ask nothing that it settles", async ({ app, page }) => {
  await app.draw(sample("web/examples/aggregation.txt") + FACTS);
  await page.locator("[data-store]").click();
  for (const text of ["RocksDB", "1 h 30 min", "5 min", "Map<String,Adjustment>", "Add a test that sends a record"])
    await expect(app.details).toContainText(text);
  expect(await app.details.evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);

  await page.getByRole("tab", { name: "Assumptions" }).click();
  await expect(page.locator("#assumptions-none")).toBeVisible();
  await expect(page.locator("#snapshot-settings")).toContainText("processing.guarantee=exactly_once_v2");
  await expect(page.getByLabel("group.protocol")).toContainText("classic (from the snapshot)");

  await page.getByRole("tab", { name: "Sizing" }).click();
  await expect(page.getByLabel("Threads per instance")).toHaveAttribute("placeholder", "4");
  await expect(page.locator("#sizing-state")).toContainText("1 RocksDB store");

  await page.getByRole("tab", { name: "Provision" }).click();
  const output = page.locator("#provision-output");
  await expect(output).toContainText("--transactional-id shop-");
  await page.getByLabel("Exactly-once").uncheck();
  await expect(output).not.toContainText("--transactional-id");
});
