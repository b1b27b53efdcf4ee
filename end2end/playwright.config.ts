import { execFileSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

// The shell has no browser window around its pages, which makes each test several seconds quicker.
const chromium = execFileSync("sh", ["-c", "command -v chromium-headless-shell || command -v chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "screenshots", testDir: "screenshots" },
  ],
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    launchOptions: {
      executablePath: chromium,
      // No outside host resolves. `duan.test` is this machine by a name that browsers do not treat as secure.
      args: [
        "--no-proxy-server",
        "--host-resolver-rules=MAP duan.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ],
    },
    actionTimeout: 20_000,
    locale: "en-GB",
    timezoneId: "UTC",
    // Chromium calls itself headless, which duan would count as a robot.
    userAgent: "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
  },
});
