// Installs a Chromium for the browser tests, unless there is one.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium.js";

if (!findChromium() && !existsSync(chromium.executablePath())) {
  // Debian's package includes the libraries that Playwright's download lacks, but needs root.
  const useApt = process.getuid?.() === 0 && existsSync("/etc/debian_version") && !existsSync("/etc/lsb-release");
  const command = useApt ? "apt-get update -qq && apt-get install -y -qq chromium" : "npx playwright install chromium";
  execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}
