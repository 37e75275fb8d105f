import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = execFileSync("which", [process.env.CHROMIUM || "chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  forbidOnly: true,
  outputDir: "../../../target/browser",
  reporter: "list",
  // Starting a browser takes longer than any test.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: { executablePath: chromium, args: ["--host-resolver-rules=MAP * ~NOTFOUND"] } },
});
