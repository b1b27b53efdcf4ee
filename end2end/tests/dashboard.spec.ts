import type { Page } from "@playwright/test";

import { expect, expectAccessible, inMenu, type Link, PHONE, screenshots, setUp, signIn, signUp, test } from "../support";

const urlField = (page: Page) => page.getByLabel("Long URL");
const rows = (page: Page) => page.locator(".link-row");
const names = (page: Page) => page.locator(".link-name");

async function shorten(page: Page, url: string, alias = ""): Promise<void> {
  await urlField(page).fill(url);
  await page.getByLabel("Alias").fill(alias);
  await page.getByRole("button", { name: "Shorten", exact: true }).click();
}

async function expiresOn(page: Page, day: string): Promise<void> {
  await page.getByLabel("Expires", { exact: true }).selectOption("date");
  await page.getByLabel("Expiry date").fill(day);
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("a newcomer sets up, makes a link, follows it and sees the click", async ({ page, duan, destination }) => {
      await setUp(page, duan);
      await expect(urlField(page)).toBeFocused();
      await expect(page.getByText("No links yet")).toBeVisible();

      await expiresOn(page, "2099-01-31");
      await shorten(page, `${destination}/launch?a=1`, "not allowed");
      await expect(page.getByLabel("Alias")).toHaveAttribute("aria-invalid", "true");
      await expect(urlField(page)).toHaveValue(`${destination}/launch?a=1`);
      await expect(page.getByLabel("Expiry date")).toHaveValue("2099-01-31");

      await page.getByLabel("Alias").fill("launch");
      await page.getByLabel("Alias").press("Enter");
      await expect(rows(page)).toContainText(["Expires 31 Jan 2099, 23:59"]);
      await expect(urlField(page)).toHaveValue("");
      await expect(page.getByRole("button", { name: "Copy" })).toHaveCount(javaScriptEnabled ? 2 : 0);

      await page.locator(".made-link").click();
      await expect(page).toHaveURL(`${destination}/launch?a=1`);
      await expect(async () => {
        await page.goto("/app/top");
        await expect(page.getByRole("main")).toContainText(/\/launch[^]*1/, { timeout: 500 });
      }).toPass();

      await page.getByRole("button", { name: "Sign out" }).click();
      await expect(page).toHaveURL("/app/login");
      await page.goto("/app/links");
      await expect(page).toHaveURL(/\/app\/login\?next=/);
    });

    test("several links are tagged, disabled, downloaded and deleted, and each can be undone", async ({ page, duan }) => {
      const user = await duan.user();
      for (const alias of ["one", "two", "three"]) await user.link({ url: `https://example.com/${alias}`, alias });
      await signIn(page, user.email);
      const bar = page.locator("#selection");
      const toTwo = async (button: string, tag = "") => {
        for (const row of [0, 1]) await rows(page).nth(row).getByRole("checkbox").check();
        await bar.getByLabel("Tag", { exact: true }).fill(tag);
        await bar.getByRole("button", { name: button }).click();
      };

      await toTwo("Add tag", "春 sale");
      await expect(rows(page).getByRole("link", { name: "春 sale" })).toHaveCount(2);
      await toTwo("Remove tag", "春 sale");
      await expect(rows(page).getByRole("link", { name: "春 sale" })).toHaveCount(0);
      await page.getByRole("button", { name: "Undo" }).click();
      await expect(rows(page).getByRole("link", { name: "春 sale" })).toHaveCount(2);
      await toTwo("Disable");
      await expect(rows(page).getByText("Disabled", { exact: true })).toHaveCount(2);
      await page.getByRole("button", { name: "Undo" }).click();
      await expect(rows(page).getByText("Disabled", { exact: true })).toHaveCount(0);

      const download = page.waitForEvent("download");
      await toTwo("QR codes");
      if (javaScriptEnabled) await page.getByRole("button", { name: "Download a ZIP" }).click();
      expect((await download).suggestedFilename()).toMatch(/\.zip$/);
      await page.keyboard.press("Escape");

      await toTwo("Delete");
      await expect(names(page)).toHaveText([/one/]);
      await expect(rows(page).getByRole("checkbox")).not.toBeChecked();
      await page.getByRole("button", { name: "Undo" }).click();
      await expect(names(page)).toHaveText([/three/, /two/, /one/]);

      await rows(page).getByRole("link", { name: "春 sale" }).first().click();
      await expect(names(page)).toHaveText([/three/, /two/]);
      await expect(page.locator("select[name=tag]")).toHaveValue("春 sale");
    });
  });
}

test("paste, Enter, Enter copies the short link, on plain HTTP too", async ({ page, duan }) => {
  const user = await duan.user();
  const plain = duan.url.replace("127.0.0.1", "duan.test");
  await signIn(page, user.email, plain);
  expect(await page.evaluate(() => window.isSecureContext)).toBe(false);
  await page.keyboard.insertText("example.com/a");
  await page.keyboard.press("Enter");
  await expect(page.locator(".made").getByRole("button", { name: "Copy" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.locator(".made")).toContainText("Copied");
  await urlField(page).press("ControlOrMeta+V");
  const { items } = await user.api<{ items: Link[] }>("GET", "/links");
  await expect(urlField(page)).toHaveValue(items[0].short_url);
});

test("a double click deletes one link, though the next has moved under the pointer", async ({ page, duan }) => {
  const user = await duan.user();
  for (const alias of ["kept", "gone"]) await user.link({ url: "https://example.com/", alias });
  await signIn(page, user.email);
  await (await inMenu(rows(page).first(), "Delete")).click();
  await expect(names(page)).toHaveText([/kept/]);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(names(page)).toHaveText([/gone/, /kept/]);
});

test("the form knows a taken alias, a URL shortened before, and the URL in a shared text", async ({ page, duan }) => {
  const user = await duan.user();
  await user.link({ url: "https://example.com/known", alias: "known" });
  await signIn(page, user.email);
  await page.getByLabel("Alias").fill("KNOWN");
  await expect(page.locator(".alias .taken")).toBeVisible();
  await page.getByLabel("Alias").fill("新闻");
  await expect(page.getByText("“新闻” is available.")).toBeVisible();
  await urlField(page).fill("example.com/known");
  await expect(page.getByText("You have shortened this URL before")).toContainText("/known");

  await urlField(page).fill("【今日头条】 https://example.com/news?id=7");
  await page.getByRole("link", { name: "Use the URL" }).click();
  await page.keyboard.press("Enter");
  await expect(rows(page).first()).toContainText(/新闻.*【今日头条】 · example.com\/news\?id=7/);

  const bookmarklet = await page.getByRole("link", { name: "Shorten with duan" }).getAttribute("href");
  const opened = page.context().waitForEvent("page");
  await page.evaluate(bookmarklet!.replace("javascript:", ""));
  const tab = await opened;
  await expect(urlField(tab)).toHaveValue(page.url());
  await expect(tab.getByLabel("Title", { exact: true })).toHaveValue(await page.title());
});

test("search, filters, order and pages live in the URL", async ({ page, duan }) => {
  const user = await duan.user();
  await user.link({ url: "https://example.com/first", alias: "first", title: "<b>季度报告</b>" });
  for (let n = 0; n < 25; n++) await user.link({ url: `https://example.com/${n}`, disabled: n === 3 });
  await signIn(page, user.email);
  await expect(page.getByText("26 links")).toBeVisible();
  for (const [way, count] of [["Next", 1], ["Previous", 25], ["Next", 1]] as const) {
    await page.getByRole("link", { name: way }).click();
    await expect(names(page)).toHaveCount(count);
  }

  await page.getByLabel("Search links").pressSequentially("季度");
  await expect(page).toHaveURL(`/app/links?q=${encodeURIComponent("季度")}`);
  await expect(page.getByLabel("Search links")).toBeFocused();
  await expect(rows(page)).toContainText(["<b>季度报告</b>"]);
  await page.getByLabel("Status", { exact: true }).selectOption("disabled");
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(rows(page)).toHaveCount(25);
  await expect(page.getByLabel("Search links")).toHaveValue("");
  await expect(page.getByLabel("Status", { exact: true })).toHaveValue("");

  await (await page.request.get("/first", { maxRedirects: 0 })).dispose();
  await page.getByLabel("Order").selectOption("clicks");
  await expect(page).toHaveURL("/app/links?sort=clicks");
  await expect(async () => {
    await page.reload();
    await expect(rows(page).first()).toContainText(/first.*1 click/, { timeout: 500 });
  }).toPass();
});

test("a search offers the tags that have its words", async ({ page, duan }) => {
  const user = await duan.user();
  await user.link({ url: "https://example.com/a", alias: "tagged", tags: ["春节 Launch & 100%", "print", "partners", "mail"] });
  await user.link({ url: "https://example.com/launch", alias: "named" });
  await signIn(page, user.email);
  await page.getByLabel("Search links").fill("launch");
  await expect(names(page)).toHaveText([/named/]);
  await screenshots(page, "offered-tags");
  await page.getByLabel("Search links").fill("100%");
  await expect(page.getByText("No link matches")).toBeVisible();
  await page.locator(".offered-tags").getByRole("link", { name: "春节 Launch & 100%" }).click();
  await expect(names(page)).toHaveText([/tagged/]);
  await expect(page.getByLabel("Search links")).toHaveValue("");
  await expect(page.locator(".offered-tags")).toHaveCount(0);

  await expect(rows(page).locator(".link-tags > :visible")).toHaveText([/Launch/, "print", "partners", "+1"]);
  await page.setViewportSize(PHONE);
  await expect(rows(page).locator(".link-tags > :visible")).toHaveText([/Launch/, "+3"]);
  await expect(rows(page).getByText("+3")).toBeInViewport({ ratio: 1 });
  await screenshots(page, "many-tags");
});

test("a second user can neither see nor change the first one's link", async ({ page, duan }) => {
  const admin = await duan.admin();
  const link = await admin.link({ url: "https://example.com/private", alias: "mine" });
  await signUp(page, "second@example.com");
  await expect(page.getByText("No links yet")).toBeVisible();
  await expect(page.getByRole("link", { name: "Admin" })).toHaveCount(0);
  for (const address of [`/app/links/${link.id}`, `/app/links/${link.id}/edit`]) {
    expect((await page.goto(address))?.status()).toBe(404);
    expect(await page.content()).not.toContain("example.com/private");
  }
  await page.request.post("/app/fn/change-links", { form: { op: "delete", "ids[]": link.id } });
  expect((await admin.api<Link>("GET", `/links/${link.id}`)).status).toBe("active");
});

test.describe("with a rate limit and a default expiry", () => {
  test.use({ settings: { DUAN_RATE_LIMIT: "2/hour", DUAN_DEFAULT_EXPIRY: "90d" } });

  test("presets set the expiry, and the limit says when to try again", async ({ page, duan }) => {
    const user = await duan.user();
    await signIn(page, user.email);
    const lifetime = page.getByLabel("Expires", { exact: true });
    await expect(lifetime.locator(":checked")).toHaveText("Expires in 90 days (default)");
    for (const [index, preset] of ["Never expires", "Expires in 7 days"].entries()) {
      await expiresOn(page, "2099-01-31");
      await lifetime.selectOption(preset);
      await shorten(page, `example.com/${index}`);
      await expect(rows(page)).toHaveCount(index + 1);
    }
    const [week, never] = (await user.api<{ items: Link[] }>("GET", "/links")).items;
    expect(never.expires_at).toBeNull();
    expect((Date.parse(week.expires_at!) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);

    await shorten(page, "example.com/third");
    await expect(page.getByRole("alert")).toContainText(/(29|30) minutes/);
    await expect(urlField(page)).toHaveValue("example.com/third");
  });
});

test("a link that has expired says so to its owner and to visitors", async ({ page, duan }) => {
  const user = await duan.user();
  await signIn(page, user.email);
  await expiresOn(page, "2001-01-01");
  await shorten(page, "example.com/late");
  await expect(page.getByLabel("Expiry date")).toBeFocused();
  await expect(page.getByRole("alert")).toContainText("has passed");

  await user.link({ url: "https://example.com/", alias: "brief", expires_at: new Date(Date.now() + 3000).toISOString() });
  await expect.poll(async () => (await page.request.head("/brief", { maxRedirects: 0 })).status()).toBe(410);
  await page.reload();
  await expect(rows(page)).toContainText(["Expired"]);
  await page.goto("/brief");
  await expect(page.getByRole("heading")).toHaveText("This link has ended");
});

test("a session that ends under an open page leads to signing in, and back", async ({ page, duan }) => {
  const user = await duan.user();
  await signIn(page, user.email);
  await page.context().clearCookies();
  await page.getByLabel("Search links").fill("x");
  await expect(page).toHaveURL(`/app/login?next=${encodeURIComponent("/app/links?q=x")}`);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("a link is made and shared with nothing off the screen", async ({ page, duan }) => {
    await page.addInitScript(() => {
      navigator.share = (data) => Promise.resolve(void (document.title = `shared ${data?.url}`));
    });
    const user = await duan.user();
    const tags = ["newsletter", "spring-2027"];
    await user.link({ url: "https://example.com/a", title: "Spring newsletter", tags, password: "open sesame" });
    await signIn(page, user.email);
    await shorten(page, `https://example.com/${"long/".repeat(60)}`, "w".repeat(64));
    await page.getByRole("button", { name: "Share" }).tap();
    await expect(page).toHaveTitle(`shared ${duan.url}/${"w".repeat(64)}`);
    await expect(rows(page)).toHaveCount(2);
    await rows(page).last().getByRole("checkbox").tap();
    await page.getByText("More options").tap();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
    await expectAccessible(page);
    await screenshots(page, "dashboard-busy");
  });
});
