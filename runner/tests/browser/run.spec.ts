// The page of a run, used as a maintainer would use it.

import { expect, type Page, test } from "@playwright/test";
import { CASES, HOSTILE, RERUN, report } from "./pages";

const names = (page: Page) => page.locator("tr:visible .name");
const dialog = (page: Page) => page.locator("dialog[open]");

function cell(page: Page, scenario: string, engine: string) {
  return page.locator("tr", { hasText: scenario }).locator(`td > [aria-label$=" on ${engine}"]`);
}

function selection(page: Page) {
  return page.evaluate(() => getSelection()?.toString().trim());
}

test("a bug's cell tells what is right, what happened instead, the releases and the upstream report", async ({
  page,
}) => {
  await page.goto(report());
  await expect(page.locator("tr", { hasText: "on-both" })).toContainText("What is right: A default fills in");
  await cell(page, "on-both", "tofu@1.9.1").click();
  const fact = (label: string) => dialog(page).locator(`dt:text-is("${label}") + dd`);
  await expect(fact("What is right")).toHaveText("A default fills in the size.");
  await expect(fact("What happened instead")).toContainText(/wrong `planned`\s+expected: 4\s+actual: null/);
  await expect(fact("Releases")).toContainText("showed on terraform@1.3.9, terraform@1.5.7, tofu@1.9.1, tofu@1.11.5.");
  await expect(fact("Releases")).toContainText(/did not show on terraform@1.7.5.*terraform < 1.6 \|\| tofu/);
  const link = fact("Upstream").getByRole("link");
  await expect(link).toHaveAttribute("href", "https://github.com/hashicorp/terraform/issues/31978");
});

test("filters and their counts take each other into account, and an empty grid says so", async ({ page }) => {
  await page.goto(report());
  const filters = page.locator("#filters");
  await filters.getByLabel("Known bugs 2").check();
  await expect(names(page)).toHaveText(["upstream/on-both", "upstream/on-terraform"]);
  await filters.getByLabel("Terraform").uncheck();
  await expect(names(page)).toHaveText(["upstream/on-both"]);
  await expect(page.locator("thead th:visible")).toHaveText(["OpenTofu", "1.9.1", "1.11.5"]);
  await expect(filters.locator("b")).toHaveText(["31", "2", "1", "1", "0"]);
  await filters.getByLabel("Directory").selectOption("zones/");
  await expect(filters.locator("b")).toHaveText(["27", "1", "1", "0", "0"]);
  await expect(page.locator("#empty")).toHaveText("No scenario fits these filters.");
  await expect(names(page)).toHaveCount(0);
});

test("a cell's address opens that cell, in a later run's page too", async ({ page }) => {
  await page.goto(report());
  await cell(page, "onerror", "tofu@1.9.1").click();
  const address = page.url();
  const reopen = async (cases: typeof CASES) => {
    await page.goto("about:blank");
    report(cases);
    await page.goto(address);
  };
  await reopen(CASES.filter((it) => it.engine !== "terraform@1.5.7" && !it.scenario.startsWith("manifests")));
  await expect(dialog(page)).toHaveAccessibleName(/onerror.* pass on tofu@1.9.1$/);
  await page.keyboard.press("Escape");
  await expect(cell(page, "onerror", "tofu@1.9.1")).toBeFocused();
  await expect(page).toHaveURL(/page.html$/);

  await reopen(CASES.filter((it) => it.engine !== "tofu@1.9.1"));
  await expect(page.locator("#absent")).toContainText(/no result for .*onerror.* on tofu@1.9.1/);
  await expect(dialog(page)).toHaveCount(0);
});

test("the dialog is worked by keyboard, and the rerun command is copied alone", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await page.goto(report());
  await cell(page, "zones/update", "tofu@1.11.5").press("Enter");
  await expect(dialog(page)).toHaveAccessibleName("zones/update FAIL on tofu@1.11.5");
  expect(await dialog(page).evaluate((it) => it.matches(":modal"))).toBe(true);
  await expect(dialog(page).getByRole("button", { name: "Close" })).toBeFocused();
  for (const key of ["Tab", "ControlOrMeta+a", "ControlOrMeta+c"]) await page.keyboard.press(key);
  expect(await clipboard()).toBe(RERUN);

  await page.evaluate(() => navigator.clipboard.writeText(""));
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect(dialog(page).locator(".copy")).toHaveText("Copied");
  expect(await clipboard()).toBe(RERUN);

  await dialog(page).locator("h2").click();
  await dialog(page).getByRole("textbox", { name: "Rerun" }).click({ clickCount: 3 });
  expect(await selection(page)).toBe(RERUN);
  await dialog(page).getByRole("button", { name: "Close" }).click();
  await expect(cell(page, "zones/update", "tofu@1.11.5")).toBeFocused();
});

test("a failed run opens on its failures", async ({ page }) => {
  await page.goto(report());
  await expect(names(page).first()).toHaveText("zones/update");
  await expect(page.locator(".why")).toBeInViewport({ ratio: 1 });
  await page.locator(".why", { hasText: "the output differs" }).click();
  await expect(dialog(page)).toContainText("FAIL on tofu@1.11.5");
});

test("a search finds a row by its directory and name, or by its upstream report", async ({ page }) => {
  await page.goto(report());
  await expect(page.locator("table").getByText("manifests/update")).toHaveCount(1);
  await page.locator("[type=search]").fill("Manifests/update");
  await page.keyboard.press("Enter");
  await expect(names(page)).toHaveText(["manifests/update"]);
  await page.locator("[type=search]").fill("size 31978");
  await expect(names(page)).toHaveText(["upstream/on-both"]);
});

test("names and engines stay in view as a wide grid scrolls", async ({ page }) => {
  await page.setViewportSize({ width: 700, height: 700 });
  await page.goto(report());
  await page.locator("main").evaluate((grid) => grid.scrollTo(grid.scrollWidth, grid.scrollHeight));
  expect(await page.locator("main").evaluate((grid) => grid.scrollLeft > 200 && grid.scrollTop > 200)).toBe(true);
  await expect(names(page).last()).toBeInViewport({ ratio: 1 });
  await expect(page.locator("thead th").last()).toBeInViewport({ ratio: 0.9 });
  await names(page).last().click({ trial: true });
});

test("users' text stays text, and the page's own scripts run", async ({ page }) => {
  const complaints: string[] = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.goto(report());
  await cell(page, "onerror", "tofu@1.9.1").click();
  await expect(dialog(page).locator("textarea")).toHaveValue(HOSTILE);
  await expect(dialog(page).locator("dd").first()).toHaveText(HOSTILE);
  await expect(page.locator("img, script:not([type=module])")).toHaveCount(0);
  expect(complaints).toEqual([]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true });

  test("a tap on the last of twelve engines shows the details on the screen", async ({ page }) => {
    await page.goto(report());
    await expect(page.locator(".why")).toBeInViewport({ ratio: 1 });
    await cell(page, "zones/update", "tofu@1.11.5").tap();
    await expect(dialog(page)).toBeInViewport({ ratio: 1 });
    // A page that is wider than the phone would widen what counts as its viewport.
    expect(await page.evaluate(() => [innerWidth, document.documentElement.scrollWidth])).toEqual([375, 375]);
    await dialog(page).getByRole("button", { name: "Close" }).tap();
    await expect(dialog(page)).toHaveCount(0);
  });
});

test.describe("where scripts are blocked", () => {
  test.use({ javaScriptEnabled: false });

  test("a cell still opens, and there are no filters that would do nothing", async ({ page }) => {
    await page.goto(report());
    await expect(page.locator("#filters")).toBeHidden();
    await cell(page, "zones/update", "tofu@1.11.5").click();
    await expect(dialog(page)).toContainText("the output differs");
  });
});
