// `npm test` tests the page in dist, as any plain file host would serve it, in the Chromium that is installed.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const PORT = 8719;
const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find((path) => existsSync(path));
const executablePath = process.env.CHROMIUM ?? onPath;

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 2,
  reporter: "dot",
  // Only so that a hang ends the run.
  timeout: 300_000,
  // A key or a click can land before the page is ready for it. Such a test is reported as flaky.
  retries: 2,
  expect: { timeout: 60_000 },
  use: {
    actionTimeout: 60_000,
    baseURL: `http://127.0.0.1:${PORT}/dist/`,
    launchOptions: { args: ["--disable-gpu", "--disable-quic"], ...(executablePath && { executablePath }) },
  },
  webServer: { command: `python3 -m http.server --bind 127.0.0.1 ${PORT}`, port: PORT, stderr: "ignore" },
});
