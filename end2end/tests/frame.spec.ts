// What holds for every page: accessibility, a phone's width, three languages, and the admin's warnings.

import { type Duan, expect, expectAccessible, PHONE, ready, screenshots, signIn, test } from "../support";
import { BEHIND_PROXY, stored, visit } from "../support/statistics";

const GROUPS = {
  "signed-out": ["/app/login", "/app/login/code", "/app/signup", "/app/forgot", "/app/report", "/app/nowhere"],
  "visitors'": ["/missing", "/off", "/locked", "/open+", "/locked+"],
  "links'": ["/app/links", "/app/links/ID", "/app/links/ID/edit", "/app/trash", "/app/tags", "/app/post"],
  tools: ["/app/links/ID/duplicate", "/app/replace?find=example&replace=other", "/app/logo"],
  "account's": ["/app/stats", "/app/top", "/app/import", "/app/settings"],
  sharing: ["/app/shares", "/app/shared/TOKEN"],
  "admin's": ["", "/reports", "/links", "/users", "/blocks", "/domains", "/audit", "/site"].map((page) => `/app/admin${page}`),
};

test.use({ settings: BEHIND_PROXY });

async function furnish(duan: Duan): Promise<{ email: string; id: number; token: string }> {
  const admin = await duan.admin();
  const open = await admin.link({ url: "https://example.com/a?b=c", alias: "open", title: "A title", tags: ["news"] });
  await admin.link({ url: "https://example.com/b", alias: "locked", password: "open sesame" });
  await admin.link({ url: "https://example.com/c", alias: "off", disabled: true });
  await admin.api("POST", "/reports", { short_url: open.short_url, reason: "spam", note: "Sent to me twice." });
  await admin.api("POST", "/admin/blocks", { host: "bad.example" });
  await admin.api("POST", "/shares", { link_id: open.id, password: "open sesame", expires_at: "2049-07-04T12:00:00Z" });
  const { url } = await admin.api<{ url: string }>("POST", "/shares", {});
  const referer = "https://a-newsletter-with-a-rather-long-name.mail.example.com/";
  await visit(duan, "open", 2, { referer, "x-forwarded-for": "8.8.8.8" });
  await visit(duan, "open", 1, { "user-agent": "curl/8.14.1" });
  await stored(duan, 3);
  return { email: admin.email, id: open.id, token: url.slice(url.lastIndexOf("/") + 1) };
}

for (const [group, addresses] of Object.entries(GROUPS)) {
  test(`the ${group} pages are accessible, fit a phone and speak Chinese`, async ({ page, duan }) => {
    test.slow();
    const { email, id, token } = await furnish(duan);
    if (group !== "signed-out") await signIn(page, email);
    const wide = page.viewportSize()!;
    for (const pattern of addresses) {
      const address = pattern.replace("ID", String(id)).replace("TOKEN", token);
      await page.goto(address);
      await expectAccessible(page);
      await screenshots(page, pattern.replaceAll(/\W/g, "_"));
      await page.setViewportSize(PHONE);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(PHONE.width);
      await page.setViewportSize(wide);
      for (const language of ["zh-CN", "zh-TW"]) {
        const html = await (await page.request.get(address, { headers: { "accept-language": language } })).text();
        if (!pattern.includes("ID")) expect.soft(html, address).toMatch(/<title>[^<]*\p{Script=Han}/u);
      }
    }
  });
}

test("the browser chooses the language until the switch does, and dates follow", async ({ duan, newPage }) => {
  const user = await duan.user();
  await user.link({ url: "https://example.com/", expires_at: "2049-07-04T12:00:00Z" });
  await duan.sql("UPDATE users SET time_zone = 'Europe/London'");
  const page = await newPage({ locale: "zh-TW" });
  await signIn(page, user.email);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("連結");
  await page.getByLabel("長網址").fill("ftp://example.com/");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText(/\p{Script=Han}/u);
  await screenshots(page, "dashboard-zh-Hant");

  await page.getByRole("link", { name: "简体中文" }).click();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  await expect(page.getByText("2049年7月4日 13:00 到期")).toBeVisible();
  await page.getByRole("link", { name: "English" }).click();
  await expect(page.getByText("Expires 4 Jul 2049, 13:00")).toBeVisible();
});

test.describe("with no trusted proxy", () => {
  test.use({ settings: {} });

  test("an admin is told which setting does not fit the address or the proxy", async ({ page, duan }) => {
    const admin = await duan.admin();
    await signIn(page, admin.email);
    await expect(page.locator(".notice.warning")).toHaveCount(0);

    const other = duan.url.replace("127.0.0.1", "duan.test");
    await page.setExtraHTTPHeaders({ "x-forwarded-for": "203.0.113.7" });
    await signIn(page, admin.email, other);
    const advice = [`DUAN_BASE_URL=${other}`, "DUAN_TRUSTED_PROXIES=127.0.0.1"];
    await expect(page.locator(".notice.warning code")).toHaveText(advice);
  });
});

test("the sections open without a reload, and an unknown page is a 404 that leads home", async ({ page, duan }) => {
  await signIn(page, (await furnish(duan)).email);
  let loads = 0;
  page.on("load", () => loads++);
  for (const name of ["Statistics", "Most visited", "Tags", "Shorten a post", "Import", "Trash", "Settings", "Admin", "Links"]) {
    const section = page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });
    await section.click();
    await expect(section).toHaveAttribute("aria-current", "page");
    await expect(page.locator(".loading")).toHaveCount(0);
  }
  await expect(page.getByLabel("Long URL")).toBeFocused();
  expect(loads).toBe(0);

  expect((await page.goto("/app/nowhere"))?.status()).toBe(404);
  await page.getByRole("link", { name: "Go to the start page" }).click();
  await expect(page).toHaveURL("/app/links");
  await ready(page);
});
