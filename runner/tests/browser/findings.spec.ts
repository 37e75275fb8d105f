// The page of findings, as `triage` writes it from a run on a real engine.

import { expect, test } from "@playwright/test";
import { pageOf } from "./pages";

const MARKUP = "<img src=x onerror=alert(1)>";
const REPORT = `Terraform v1.15.5

\`\`\`hcl
variable "token" {
  sensitive = true
  default   = "marmalade-4711"
}
output "a" {
  value = element([], length("${MARKUP}${"-long".repeat(40)}"))
}
\`\`\`

\`\`\`
Error: Error in function call

Call to function "element" failed: cannot use element function with an empty list.
\`\`\`
`;

test.use({ viewport: { width: 375, height: 667 }, isMobile: true });

test("a triage's page opens with its verdict, shows the configuration as text, and fits a phone", async ({ page }) => {
  const args = ["triage", "report.md", "--out", "bug", "-e", "terraform@1.15.5"];
  await page.goto(pageOf(args, { "report.md": REPORT }, 0));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("tfcorner triage: reproduced");
  const outcome = page.getByRole("article", { name: "as reported Outcome A" });
  await expect(outcome).toContainText(/terraform@1.15.5.*Error in function call/s);
  await expect(page.getByRole("article", { name: "Configuration" })).toContainText(MARKUP);
  await expect(page.locator("img")).toHaveCount(0);
  expect(await page.content()).not.toContain("marmalade");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await page.goto(`${page.url()}#found-Configuration`);
  await expect(page.locator(":target h2")).toBeInViewport();
});
