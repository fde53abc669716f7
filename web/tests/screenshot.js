// Takes the README's screenshot from the built site.
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium.js";
import { path } from "./fixtures.js";
import { host } from "./host.js";

const site = await host();
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(site.url);
await page.locator("#file").setInputFiles(path("testdata/large/claims.txt"));
await page.locator(".finding").first().waitFor();
await page.screenshot({ path: path("docs/screenshot.png") });
await browser.close();
site.close();
