// Deleted links come back from their own page, whatever became of the toast.

import type { Page } from "@playwright/test";

import { expect, expectAccessible, inMenu, type Link, PHONE, ready, screenshots, signIn, test } from "../support";

const button = (within: Pick<Page, "getByRole">, name: string) => within.getByRole("button", { name, exact: true });
const rows = (page: Page) => page.locator(".deleted-links > li");

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("the earlier of two deleted links is restored, and one whose code is in use again says so", async ({ page, duan }) => {
      const user = await duan.user();
      await user.link({ url: "https://example.com/", alias: "reused" });
      await user.link({ url: `https://example.com/${"long/".repeat(40)}`, alias: "spring-sale", title: "Spring sale" });
      await signIn(page, user.email);
      for (const left of [1, 0]) {
        await (await inMenu(page.locator(".link-row").first(), "Delete")).click();
        await expect(page.locator(".link-row")).toHaveCount(left);
      }
      await page.getByRole("link", { name: "Trash" }).click();
      await expect(rows(page)).toContainText(["reused", "spring-sale"]);

      await user.link({ url: "https://example.com/new", alias: "reused" });
      await button(rows(page).first(), "Restore").click();
      await expect(page.getByRole("alert")).toContainText("can no longer be undone");
      await page.goto("/app/trash");
      await expect(rows(page)).toContainText(["Cannot be restored", "Kept until"]);
      if (javaScriptEnabled) await expectAccessible(page);
      if (javaScriptEnabled) await screenshots(page, "trash");
      await page.setViewportSize(PHONE);
      await expect(button(page, "Restore")).toBeInViewport({ ratio: 1 });
      await button(page, "Restore").click();
      await expect(page.getByText("The link is back.")).toBeVisible();
      await expect(rows(page)).toHaveCount(1);
      expect((await page.request.get("/spring-sale", { maxRedirects: 0 })).status()).toBe(302);
      await button(page, "Empty the trash").click();
      await button(page.getByRole("alertdialog"), "Empty the trash").click();
      await expect(page.getByText("The trash is empty")).toBeVisible();
    });

    test("Delete on the edit page offers the way back at once", async ({ page, duan }) => {
      const user = await duan.user();
      const link = await user.link({ url: "https://example.com/" });
      await signIn(page, user.email);
      await page.goto(`/app/links/${link.id}/edit`);
      await button(page, "Delete").click();
      await page.waitForURL(javaScriptEnabled ? "**/app/links" : "**/app/trash");
      await ready(page);
      await button(page, javaScriptEnabled ? "Undo" : "Restore").click();
      await expect(page.getByText("The link is back.")).toBeVisible();
      expect((await user.api<Link>("GET", `/links/${link.id}`)).status).toBe("active");
    });
  });
}
