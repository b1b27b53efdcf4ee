// A company's go-links: made from the 404 page, with paths, and for members only.

import type { Page } from "@playwright/test";

import { expect, PASSWORD, ready, screenshots, signIn, test } from "../support";

async function enter(page: Page, email: string): Promise<void> {
  await ready(page);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await page.keyboard.press("Enter");
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("an unknown code becomes a link in the team that has its domain, and forwards paths", async ({ page, duan, destination }) => {
      const admin = await duan.admin();
      const team = await admin.api<{ id: number }>("POST", "/workspaces", { name: "Acme" });
      await admin.api("POST", "/admin/domains", { host: "go.example", other_hosts: ["duan.test"], workspace_ids: [team.id] });
      const go = duan.url.replace("127.0.0.1", "duan.test");
      await page.goto(`${go}/jira`);
      if (javaScriptEnabled) await screenshots(page, "make-this-link");
      await page.getByRole("link", { name: "Make this link" }).click();
      await enter(page, admin.email);
      await expect(page.getByLabel("Alias", { exact: true })).toHaveValue("jira");
      await ready(page);
      await page.getByLabel("Long URL").fill(`${destination}/browse/{path}?view=all`);
      await page.keyboard.press("Enter");
      await expect(page.locator(".made-link")).toContainText("go.example");
      await page.goto(`${go}/jira/ABC-123`);
      await expect(page).toHaveURL(`${destination}/browse/ABC-123?view=all`);
      const [{ id }] = await duan.sql("SELECT id FROM links");
      await page.goto(`/app/links/${String(id)}/edit`);
      await expect(page.getByLabel("Destination", { exact: true })).toHaveValue(`${destination}/browse/{path}?view=all`);
    });

    test("a link for members leads through signing in, and turns others away", async ({ page, newPage, duan, destination }) => {
      const [admin, outsider] = [await duan.admin(), await duan.user()];
      await admin.api("POST", "/admin/domains", { host: "duan.test" });
      const link = await admin.link({ url: destination, alias: "hr", domain: "duan.test", members_only: true, forward_path: true });
      await page.goto(`${link.short_url}/薪资`);
      await enter(page, admin.email);
      await expect(page).toHaveURL(`${destination}/${encodeURIComponent("薪资")}`);

      const other = await newPage();
      await signIn(other, outsider.email, duan.url);
      expect((await other.goto(link.short_url))?.status()).toBe(403);
      await expect(other.getByText("only for the members")).toBeVisible();
    });
  });
}
