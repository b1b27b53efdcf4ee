// From a visitor's report to the admin's block, and the admin's other pages.

import type { Page } from "@playwright/test";

import { expect, expectAccessible, PHONE, ready, screenshots, signIn, test } from "../support";

const button = (within: Pick<Page, "getByRole">, name: string) => within.getByRole("button", { name, exact: true });

async function statusOf(page: Page, shortUrl: string): Promise<number> {
  return (await page.request.get(shortUrl, { maxRedirects: 0 })).status();
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    /** Presses a button, and waits for the page that a browser without JavaScript then loads. */
    async function press(page: Page, within: Pick<Page, "getByRole">, name: string): Promise<void> {
      const loaded = javaScriptEnabled ? undefined : page.waitForEvent("load");
      await button(within, name).click();
      await loaded;
    }

    /** Presses a button that asks once more. */
    async function confirm(page: Page, name: string): Promise<void> {
      await button(page, name).click();
      await press(page, page.getByRole("alertdialog"), name);
    }

    async function look(page: Page, name: string): Promise<void> {
      if (!javaScriptEnabled) return;
      await expectAccessible(page);
      await screenshots(page, name);
    }

    test("a visitor reports a link, and the admin sees what a block will stop, blocks and lifts", async ({
      page,
      newPage,
      duan,
    }) => {
      const [admin, owner] = await Promise.all([duan.admin(), duan.user()]);
      const bait = await owner.link({ alias: "prize", url: "https://bad.example/login?from=mail" });
      const sibling = await admin.link({ url: "https://www.bad.example/" });

      const visitor = await newPage();
      await visitor.goto(`${bait.short_url}+`);
      await visitor.getByRole("main").getByRole("link", { name: /report/i }).click();
      await visitor.waitForURL("**/app/report?*");
      await ready(visitor);
      await expect(visitor.getByLabel("Short link")).toHaveValue(bait.short_url);
      await visitor.getByLabel("Details").fill("<img src=x onerror=alert(1)> asks for my card");
      await press(visitor, visitor, "Send report");
      await expect(visitor.getByRole("alert")).toHaveText("Choose a reason.");
      await look(visitor, "report");
      await visitor.getByLabel("Phishing").check();
      await press(visitor, visitor, "Send report");
      await expect(visitor.getByText("An admin will look at this link")).toBeVisible();

      await signIn(page, admin.email);
      await expect(page.locator(".sections a .count")).toHaveText("1");
      await page.goto("/app/admin/reports");
      const entry = page.getByRole("article");
      for (const fact of [bait.url, owner.email, "Phishing × 1", "<img src=x onerror=alert(1)> asks for my card"]) {
        await expect(entry).toContainText(fact);
      }
      await press(page, entry, "Block host");
      await expect(entry.getByRole("alert")).toContainText("will stop 2 links of 2 users");
      expect(await statusOf(page, bait.short_url)).toBe(302);
      await look(page, "reports");

      await press(page, entry, "Block now");
      await expect(page.getByText("Nothing is waiting")).toBeVisible();
      await expect(page.locator(".sections a .count")).toHaveCount(0);
      expect([await statusOf(page, bait.short_url), await statusOf(page, sibling.short_url)]).toEqual([403, 403]);

      await page.goto("/app/admin/blocks");
      await press(page, page.getByRole("row", { name: "bad.example" }), "Lift");
      await expect(page.getByText("No single blocks")).toBeVisible();
      expect(await statusOf(page, bait.short_url)).toBe(302);

      await page.getByLabel("Kind").selectOption("URL");
      await page.getByLabel("Address", { exact: true }).fill("good.example/login");
      await press(page, page, "Review");
      await expect(page.getByRole("alert")).toContainText("good.example");
      await page.getByLabel("Address", { exact: true }).fill("bad.example/login");
      if (javaScriptEnabled) await expect(button(page, "Block now")).toHaveCount(0);
      await press(page, page, "Review");
      await expect(page.getByRole("alert")).toContainText("will stop 1 link of 1 user");
      await press(page, page, "Block now");
      await expect(page.getByRole("row", { name: "bad.example/login" })).toBeVisible();

      const buffer = Buffer.from("0.0.0.0 www.bad.example\nnot a host\nother.example\n");
      await page.getByLabel("File").setInputFiles({ name: "hosts.txt", mimeType: "text/plain", buffer });
      await button(page, "Block these hosts").click();
      await expect(page.getByText(/Blocked 2 hosts.*Skipped 1 line/)).toBeVisible();
      await ready(page);
      expect(await statusOf(page, sibling.short_url)).toBe(403);
      await look(page, "blocks");

      await page.goto("/app/admin/audit");
      await expect(page.locator("tbody td:nth-child(3)")).toHaveText([
        "Loaded a host list",
        "Blocked",
        "Lifted a block",
        "Blocked",
      ]);
      await look(page, "audit");
    });

    test("an admin finds a link's owner, limits and bans them, and passes the links on", async ({ page, duan }) => {
      const [admin, owner] = await Promise.all([duan.admin(), duan.user()]);
      const link = await owner.link({ alias: "spring", url: "https://example.com/spring-sale" });
      await owner.link({ url: "https://example.com/other" });
      await signIn(page, admin.email);

      await page.goto("/app/admin/links");
      await expect(page.getByRole("article")).toHaveCount(2);
      await page.getByRole("searchbox").fill(link.short_url);
      if (!javaScriptEnabled) await press(page, page, "Apply");
      await expect(page.getByRole("article")).toHaveCount(1);
      await page.getByText("Block or transfer").click();
      await press(page, page, "Ban owner");
      await expect(page.getByRole("alert")).toContainText("will stop 2 links");
      await look(page, "all-links");
      await page.getByLabel("New owner's email").fill("nobody@example.com");
      await press(page, page, "Transfer");
      await expect(page.getByText("No active account has this email.")).toBeVisible();

      await page.getByRole("link", { name: owner.email }).click();
      await page.getByLabel("Rate of new links").fill("often");
      await press(page, page, "Save");
      await expect(page.getByRole("alert")).toContainText("such as 60/minute");
      await expect(page.getByLabel("Rate of new links")).toHaveValue("often");
      await page.getByLabel("Rate of new links").fill("5/day");
      await press(page, page, "Save");
      await expect(page.getByText("Saved.")).toBeVisible();
      await press(page, page, "Make reset link");
      await expect(page.locator(".copy-field code")).toContainText(`${duan.url}/app/reset`);
      await look(page, "user");

      await confirm(page, "Ban");
      await expect(button(page, "Unban")).toBeVisible();
      expect(await statusOf(page, link.short_url)).toBe(403);
      await page.getByLabel("New owner's email").fill(admin.email);
      await confirm(page, "Transfer");
      await expect(page.getByText(`2 links now belong to ${admin.email}`)).toBeVisible();
      expect(await statusOf(page, link.short_url)).toBe(302);

      await page.goto("/app/admin/users");
      await expect(page.getByRole("row", { name: owner.email })).toContainText("Banned");
      await press(page, page, "Make invitation");
      await expect(page.locator(".copy-field code")).toContainText(`${duan.url}/app/signup`);
      await look(page, "users");
    });

    test("the site's name and footer reach the pages that visitors see", async ({ page, duan }) => {
      await page.setViewportSize(PHONE);
      await signIn(page, (await duan.admin()).email);
      await page.goto("/app/admin/site");
      await page.getByLabel("Site name").fill("Acme <Go>");
      await page.getByLabel("Label 1").fill("Abuse");
      await page.getByLabel("Address 1").fill("javascript:alert(1)");
      await press(page, page, "Save");
      await expect(page.getByLabel("Address 1")).toHaveAttribute("aria-invalid", "true");
      await page.getByLabel("Address 1").fill("abuse@example.com");
      await press(page, page, "Save");
      await expect(page.locator(".brand")).toContainText("Acme <Go>");
      await look(page, "site");

      await page.goto("/no-such-code");
      await expect(page).toHaveTitle(/Acme <Go>/);
      await expect(page.getByRole("link", { name: "Abuse" })).toHaveAttribute("href", "mailto:abuse@example.com");
    });
  });
}
