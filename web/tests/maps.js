/** @import { App } from "./fixtures.js" */
import { CLEAN, expect } from "./fixtures.js";

/** @param {string} name @param {string | Uint8Array} content */
export const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
/** @param {string} from @param {string} to */
export const pipe = (from, to) =>
  `Sub-topology: 0\nSource: in (topics: [${from}])\n--> out\nSink: out (topic: ${to})\n<-- in\n`;
export const SHOP = [file("shop.txt", CLEAN), file("mailer.txt", pipe("shop.spend", "mails"))];

/** @param {App} app @param {ReturnType<typeof file>[]} files */
export async function add(app, files) {
  // Clear the toast, so that an earlier "Added" cannot satisfy the check below.
  await app.page.locator("#toast").evaluate((toast) => toast.replaceChildren());
  await app.page.locator("#file").setInputFiles(files);
  await expect(app.page.locator("#toast")).toContainText("Added");
  await expect(app.result).toHaveAttribute("data-state", "drawn");
}

/** @param {App} app */
export const listed = (app) => app.page.locator("#applications .name");

/** @param {App} app @param {string} name */
export const field = (app, name) => app.page.getByRole("dialog").getByRole("textbox", { name, exact: true });

/** Fills in the open dialog, and saves it. @param {App} app @param {Record<string, string>} values */
export async function save(app, values) {
  for (const [name, value] of Object.entries(values)) await field(app, name).fill(value);
  await app.button("Save").click();
  await expect(app.page.getByRole("dialog")).toBeHidden();
}

/** Returns the applications in the saved workspace file. @param {App} app */
export const records = async (app) => JSON.parse(String((await app.download("Save workspace")).data)).applications;

/** @param {import("@playwright/test").Locator} target @param {string} name @param {string} text */
export async function dropOn(target, name, text) {
  const dataTransfer = await target.page().evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await target.dispatchEvent("drop", { dataTransfer });
}
