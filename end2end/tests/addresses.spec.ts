// Text on its way into an address and back: through the bookmarklet, the sign-in page, links and filters.

import type { Page } from "@playwright/test";

import { expect, type Link, PASSWORD, ready, signIn, test } from "../support";

const SIGNED = "/search?q=C%2B%2B%20%26%20C%23&signature=a%2Fb%3D%3D&off=100%25";
const TITLE = "C++ & C# %20 50%25 短";

async function giveCredentials(page: Page, email: string): Promise<void> {
  await ready(page);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
}

for (const signedIn of [true, false]) {
  test(`the bookmarklet saves an escaped address as it is, signed ${signedIn ? "in" : "out"}`, async ({ page, duan, destination }) => {
    const user = await duan.user();
    await signIn(page, user.email);
    const bookmarklet = await page.getByRole("link", { name: "Shorten with duan" }).getAttribute("href");
    if (!signedIn) await page.context().clearCookies();
    await page.goto(destination + SIGNED);
    await page.evaluate((title) => (document.title = title), TITLE);
    const opened = page.context().waitForEvent("page");
    await page.evaluate(bookmarklet!.replace("javascript:", ""));
    const tab = await opened;
    if (!signedIn) await giveCredentials(tab, user.email);

    await expect(tab.getByLabel("Long URL")).toHaveValue(destination + SIGNED);
    await ready(tab);
    await tab.getByRole("button", { name: "Shorten", exact: true }).click();
    await expect(tab.locator(".link-row")).toHaveCount(1);
    const { items } = await user.api<{ items: Link[] }>("GET", "/links");
    expect(items).toMatchObject([{ url: destination + SIGNED, title: TITLE }]);
  });
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("a filter survives signing in", async ({ page, duan }) => {
      const user = await duan.user();
      await user.link({ url: "https://example.com/", alias: "tagged", tags: ["spring sale"] });
      await user.link({ url: "https://example.com/", alias: "plain" });
      await page.goto("/app/links?tag=spring%20sale");
      await giveCredentials(page, user.email);
      await expect(page).toHaveURL("/app/links?tag=spring%20sale");
      await expect(page.locator(".link-name")).toHaveText([/tagged/]);
    });

    test("tags that look escaped lead to their own links and figures", async ({ page, duan }) => {
      const user = await duan.user();
      const tags = ["5%cashback", "a%20b", "a b", "a+b&c=d#e"];
      for (const [index, tag] of tags.entries()) await user.link({ url: "https://example.com/", alias: `link${index}`, tags: [tag] });
      await signIn(page, user.email);
      for (const [index, tag] of tags.entries()) {
        const only = [new RegExp(`/link${index}$`)];
        await page.goto("/app/links");
        await page.locator(".link-row").getByRole("link", { name: tag, exact: true }).click();
        await expect(page.locator(".link-name")).toHaveText(only);
        await page.getByLabel("Order").selectOption("oldest");
        if (!javaScriptEnabled) await page.getByRole("button", { name: "Apply" }).click();
        await expect(page).toHaveURL(/sort=oldest/);
        await page.reload();
        await expect(page.locator(".link-name")).toHaveText(only);
        await expect(page.getByRole("combobox", { name: "Tag", exact: true })).toHaveValue(tag);

        await page.goto(`/app/stats?tag=${encodeURIComponent(tag)}`);
        await page.getByRole("link", { name: "7 days" }).click();
        await expect(page).toHaveURL(/days=7/);
        expect(new URL(page.url()).searchParams.get("tag")).toBe(tag);
        await expect(page.getByRole("heading", { level: 1 })).toContainText(tag);
      }
    });
  });
}

test("signing in on the way to a download gives the file and the dashboard", async ({ page, duan }) => {
  const user = await duan.user();
  await page.goto("/app/export?format=csv");
  const download = page.waitForEvent("download");
  await giveCredentials(page, user.email);
  expect((await download).suggestedFilename()).toMatch(/\.csv$/);
  await expect(page.getByLabel("Long URL")).toBeVisible();
  await expect(page.locator("[aria-busy]")).toHaveCount(0);
});
