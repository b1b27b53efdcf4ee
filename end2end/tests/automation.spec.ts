// Webhooks, dead destinations, and what to paste into an assistant.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import type { Page } from "@playwright/test";

import { test as base, expect, expectAccessible, screenshots, signIn } from "../support";

/** A server for duan to call, which answers with `status`. */
const test = base.extend<{ site: { url: string; status: number; calls: number } }>({
  site: async ({}, use) => {
    const site = { url: "", status: 200, calls: 0 };
    const server = createServer((_, response) => {
      site.calls++;
      response.writeHead(site.status, { "content-type": "text/html" }).end("<title>Tea &amp; 茶</title>");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    site.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await use(site);
    server.close().closeAllConnections();
  },
});
test.use({ settings: { DUAN_OUTBOUND_ALLOW: "127.0.0.1/32", DUAN_FETCH: "on" } });

const button = (within: Pick<Page, "getByRole">, name: string) => within.getByRole("button", { name, exact: true });

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("a webhook is added, tested, mended, given a new secret and deleted", async ({ page, duan, site }) => {
      const admin = await duan.admin();
      const looksRight = async (name: string) => {
        if (!javaScriptEnabled) return;
        await expectAccessible(page);
        await screenshots(page, name);
      };
      await signIn(page, admin.email);
      await page.getByRole("link", { name: "Settings" }).click();
      await page.getByRole("link", { name: "Webhooks" }).click();
      await page.getByLabel("Receiver's URL").fill(`${site.url}/in?a=%25&b=茶`);
      await button(page, "Add webhook").click();
      await expect(page.getByRole("alert")).toHaveText("Choose at least one event.");
      await page.getByLabel("A link is made").check();
      await page.getByLabel("A link is deleted").check();
      await button(page, "Add webhook").click();
      const secret = await page.getByText(/^whsec_/).innerText();
      await looksRight("webhooks");

      await page.getByRole("link", { name: "Open the webhook" }).click();
      site.status = 500;
      await button(page, "Send a test").click();
      await expect(page.getByRole("alert")).toHaveText("Not delivered. The receiver answered 500.");
      const delivery = page.locator(".deliveries > li").last();
      await delivery.getByText("webhook.test").click();
      await expect(delivery.getByText("<title>Tea &amp; 茶</title>")).toBeVisible();
      await looksRight("webhook-failing");
      site.status = 200;
      await button(delivery, "Send again").click();
      await expect(delivery.getByRole("status")).toHaveText("Delivered. The receiver answered 200.");
      await expect(page.locator("h1 + .badge")).toHaveText("Active");
      expect(site.calls).toBe(2);

      // What was changed elsewhere meanwhile stays.
      await admin.api("PATCH", "/webhooks/1", { tag: "茶" });
      await page.getByLabel("A link is deleted").uncheck();
      await button(page, "Save").click();
      await expect(page.getByLabel("Only links with the tag")).toHaveValue("茶");
      expect(await admin.api("GET", "/webhooks/1")).toMatchObject({ events: ["link.created"] });

      await button(page, "Pause").click();
      await expect(page.getByText("An owner has paused it.")).toBeVisible();
      await button(page, "Resume").click();
      await expect(page.locator("h1 + .badge")).toHaveText("Active");

      await button(page, "Change the secret").first().click();
      await button(page.getByRole("alertdialog"), "Change the secret").click();
      await expect(page.getByText(/^whsec_/)).not.toHaveText(secret);
      await expect(page.getByText("An old secret signs until")).toBeVisible();

      await button(page, "Delete").first().click();
      await button(page.getByRole("alertdialog"), "Delete").click();
      await expect(page).toHaveURL(/\/app\/webhooks$/);
      expect(await admin.api("GET", "/webhooks")).toEqual({ items: [] });
    });
  });
}

test("a dead destination is marked, found, and checked again by hand", async ({ page, duan, site }) => {
  const admin = await duan.admin();
  await admin.link({ url: site.url, alias: "guarded", password: "pw" });
  const link = await admin.link({ url: `${site.url}/tea`, alias: "tea" });
  await expect.poll(() => admin.api("GET", `/links/${link.id}`)).toMatchObject({ health: "ok", title: "Tea & 茶" });
  site.status = 404;
  await duan.sql("UPDATE link_checks SET failures = 2, failing_since = now() - interval '2 days' WHERE link_id = $1", [link.id]);
  await admin.api("POST", `/links/${link.id}/check`);

  await signIn(page, admin.email);
  await expect(page.locator(".link-row .badge")).toHaveText(["Broken"]);
  await expectAccessible(page);
  await screenshots(page, "broken-list");
  await page.getByRole("link", { name: "Show broken links" }).click();
  await expect(page.locator(".link-row")).toHaveCount(1);
  await expect(page.getByLabel("Destination check")).toHaveValue("broken");

  await page.goto(`/app/links/${link.id}/edit`);
  await expect(page.getByText("127.0.0.1 answered 404.")).toBeVisible();
  await screenshots(page, "broken-link");
  site.status = 200;
  await page.getByLabel("Title", { exact: true }).fill("Half typed");
  await button(page, "Check now").click();
  await expect(page.getByText("127.0.0.1 answers as it should.")).toBeVisible();
  await expect(page.locator(".link-header .badge")).toHaveText(["Active"]);
  await expect(page.getByLabel("Title", { exact: true })).toHaveValue("Half typed");
});

test("the settings show what to paste into an assistant, with a key that was just made", async ({ page, duan }) => {
  await signIn(page, (await duan.user()).email);
  await page.goto("/app/settings?tab=api");
  await page.getByLabel("Name", { exact: true }).fill("Assistant");
  await page.getByLabel("Name", { exact: true }).press("Enter");
  await expect(page.locator("#mcp pre")).not.toContainText("YOUR_KEY");
  await screenshots(page, "assistants");
  const pasted = JSON.parse(await page.locator("#mcp pre").innerText()) as {
    mcpServers: { duan: { url: string; headers: Record<string, string> } };
  };
  const { url, headers } = pasted.mcpServers.duan;
  const answer = await page.request.post(url, {
    headers: { ...headers, accept: "application/json, text/event-stream" },
    data: { jsonrpc: "2.0", id: 1, method: "tools/list" },
  });
  expect(await answer.text()).toContain("create_link");
});
