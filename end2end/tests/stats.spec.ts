import { type Duan, expect, expectAccessible, PHONE, screenshots, signIn, test } from "../support";
import { breakdown, download, figure, REFRESHED, stored, visit } from "../support/statistics";

/** A range without clicks has no chart, so this account has one today and one on 1 and 2 March 2025. */
async function withClicks(duan: Duan): Promise<string> {
  const owner = await duan.user();
  await owner.link({ alias: "old", url: "https://example.com/" });
  await visit(duan, "old");
  await stored(duan, 1);
  await duan.sql("UPDATE click_batches SET at = at - interval '1 hour'");
  await expect.poll(() => duan.sql("SELECT FROM click_batches"), { intervals: [100] }).toEqual([]);
  await duan.sql(`INSERT INTO click_days
                  SELECT copy.* FROM click_days, unnest('{2025-03-01,2025-03-02}'::date[]) AS earlier,
                    jsonb_populate_record(click_days, jsonb_build_object('day', earlier - '1970-01-01')) AS copy`);
  return owner.email;
}

test("a link's page shows who came, and keeps up by itself", async ({ page, duan }) => {
  const owner = await duan.user();
  const link = await owner.link({ alias: "spring", url: "https://example.com/spring" });
  await visit(duan, "spring", 3, { referer: "https://news.example/story" });
  await visit(duan, "spring", 1, { "user-agent": "curl/8.14.1" });
  await stored(duan, 4);
  await signIn(page, owner.email);
  await page.goto(`/app/links/${link.id}?days=30`);
  await expect(figure(page, "Clicks")).toHaveText("3");
  await expect(page.getByText("1 request by robots, not counted")).toBeVisible();
  await expect(breakdown(page, "Browsers")).toHaveText([/Firefox13100%/]);
  await expect(page.getByText("A visitor is counted once a day (UTC)")).toBeVisible();
  await expect(page.locator(".chart .bar")).toHaveCount(30);

  await page.getByText("Show as a table").click();
  await page.getByRole("img", { name: "Clicks over time" }).press("ArrowLeft");
  await expect(page.locator(".tip")).toContainText("Clicks 3");
  await visit(duan, "spring?qr", 1);
  await expect(breakdown(page, "Sources")).toHaveText([/news.example1375%/, /QR code1125%/], REFRESHED);
  await expect(page.locator(".tip")).toContainText("Clicks 4");
  await expect(page.getByRole("img", { name: "Clicks over time" })).toBeFocused();
  await expect(page.locator(".chart-numbers").getByRole("cell").last()).toHaveText("4");
  await page.locator(".sensor").hover({ position: { x: 5, y: 50 } });
  await expect(page.locator(".tip")).toContainText("Clicks 0");

  expect(await download(page, "Figures")).toContain("Referrers,news.example,3,1");
  await expectAccessible(page);
  await screenshots(page, "link-statistics");
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled, viewport: PHONE });

    test("the range lives in the URL, and a bad one keeps what was typed", async ({ page, duan }) => {
      await signIn(page, await withClicks(duan));
      await page.goto("/app/stats");
      await page.getByRole("link", { name: "7 days" }).click();
      await expect(page).toHaveURL(/days=7/);
      await expect(page.locator(".chart .bar")).toHaveCount(7);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);

      const choose = async (from: string, to: string) => {
        await page.getByLabel("First day").fill(from);
        await page.getByLabel("Last day").fill(to);
        if (!javaScriptEnabled) await page.getByRole("button", { name: "Apply" }).click();
        await expect(page).toHaveURL(new RegExp(`from=${from}&to=${to}`));
      };
      await choose("2025-03-09", "2025-03-01");
      await expect(page.getByText("The first day is after the last")).toBeVisible();
      await expect(page.getByLabel("First day")).toHaveValue("2025-03-09");
      await choose("2025-01-01", "2025-03-01");
      await expect(page.locator(".chart .bar")).toHaveCount(60);
      await page.getByRole("link", { name: "Month" }).click();
      await expect(page.locator(".chart .x text")).toHaveText(["Jan 2025", "Feb 2025", "Mar 2025"]);
      await page.getByRole("link", { name: "Today" }).click();
      await expect(page.locator(".chart .bar")).toHaveCount(24);
      await expect(page.getByLabel("First day")).not.toHaveValue("2025-01-01");
    });
  });
}

test("the report has a row for each link, safe to open in a spreadsheet", async ({ page, duan }) => {
  const [owner, other] = [await duan.user(), await duan.user("other@example.com")];
  await owner.link({ alias: "sale", url: "https://example.com/a", title: "春季促销", tags: ["<b>春</b>"] });
  await owner.link({ alias: "quiet", url: "https://example.com/b", title: "=1+1" });
  const theirs = await other.link({ alias: "theirs", url: "https://example.com/c" });
  await visit(duan, "sale", 2);
  await stored(duan, 2);
  await signIn(page, owner.email);
  await page.goto("/app/stats");
  expect(await download(page, "Report by link")).toEqual([
    expect.stringMatching(/^\uFEFFShort link,Title,/),
    expect.stringMatching(/\/sale,春季促销,.*,2,0,0,2,1$/),
    expect.stringMatching(/\/quiet,'=1\+1,.*,0,0,0,0,0$/),
  ]);

  await page.goto(`/app/stats?tag=${encodeURIComponent("<b>春</b>")}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Statistics for “<b>春</b>”");
  expect((await download(page, "Report by link")).slice(1)).toEqual([expect.stringContaining("/sale,")]);
  await expectAccessible(page);

  expect((await page.request.get(`/app/download/statistics/${theirs.id}`)).status()).toBe(404);
  expect((await page.goto(`/app/links/${theirs.id}`))?.status()).toBe(404);
});

test("the most visited links are mine, or for an admin everyone's", async ({ page, duan, newPage }) => {
  const [admin, user] = [await duan.admin(), await duan.user()];
  await admin.link({ alias: "few", url: "https://a.example/" });
  await user.link({ alias: "many", url: "https://b.example/1" });
  await user.link({ alias: "none", url: "https://b.example/2" });
  await signIn(page, admin.email);
  await page.goto("/app/top");
  await expect(page.getByText("No clicks in this period")).toBeVisible();
  await visit(duan, "few", 1);
  await visit(duan, "many", 3, { referer: "https://news.example/" });
  await stored(duan, 4);
  await expect(page.locator(".ranking li")).toHaveText([/few.*1 Clicks/], REFRESHED);

  await page.getByRole("link", { name: "Everyone’s" }).click();
  await page.getByRole("link", { name: "Today" }).click();
  await expect(page).toHaveURL(/scope=all&days=1/);
  await expect(page.locator(".ranking li")).toHaveText([/manyuser@example.com.*3 Clicks/, /fewadmin@example.com/]);
  await expect(breakdown(page, "Sources")).toHaveText([/news.example3/, /Direct1/]);
  await expect(figure(page, "Links")).toHaveText("3");
  await expect(figure(page, "Users")).toHaveText("2");
  await expectAccessible(page);
  await screenshots(page, "top");

  await page.goto("/app/admin");
  await expect(page.locator(".figure")).toHaveText(["4", "3", "2"]);
  await expect(breakdown(page, "Destinations with most links")).toHaveText([/b.example2/, /a.example1/]);
  await expect(breakdown(page, "Destinations with most clicks")).toHaveText([/b.example3/, /a.example1/]);
  await expectAccessible(page);
  await screenshots(page, "overview");

  const theirs = await newPage();
  await signIn(theirs, user.email);
  await theirs.goto("/app/top");
  await expect(theirs.locator(".ranking li")).toHaveText([/many/]);
  await expect(theirs.getByRole("link", { name: "Everyone’s" })).toHaveCount(0);
  expect((await theirs.goto("/app/top?scope=all"))?.status()).toBe(403);
});

test("a date that is typed slowly counts once it is whole", async ({ page, duan }) => {
  await signIn(page, await withClicks(duan));
  await page.goto("/app/stats?from=2025-01-01&to=2025-03-01");
  await page.getByLabel("First day").pressSequentially("02022025", { delay: 500 });
  await expect(page).toHaveURL(/from=2025-02-02&to=2025-03-01/);
  await expect(page.locator(".chart .bar")).toHaveCount(28);
});

test("picking a date keeps the interval while it fits, and Back returns to the range before", async ({ page, duan }) => {
  await signIn(page, await withClicks(duan));
  await page.goto("/app/stats?from=2025-03-01&to=2025-03-05&interval=hour");
  await page.getByLabel("First day").fill("2025-03-02");
  await expect(page.locator(".chart .bar")).toHaveCount(4 * 24);
  await page.getByLabel("First day").fill("2024-12-01");
  await expect(page.locator(".chart .bar")).toHaveCount(95);
  await page.goBack();
  await expect(page.getByLabel("First day")).toHaveValue("2025-03-02");
  await expect(page.locator(".chart .bar")).toHaveCount(4 * 24);
});

test("the dates move on with the figures when a new day begins", async ({ page, duan }) => {
  const user = await duan.user();
  await duan.sql("UPDATE users SET time_zone = 'Pacific/Honolulu'");
  await signIn(page, user.email);
  await page.goto("/app/stats?days=1");
  // These two zones are exactly a day apart.
  await duan.sql("UPDATE users SET time_zone = 'Pacific/Kiritimati'");
  const today = () => new Date().toLocaleDateString("sv", { timeZone: "Pacific/Kiritimati" });
  for (const label of ["First day", "Last day"]) {
    await expect.poll(async () => (await page.getByLabel(label).inputValue()) === today(), REFRESHED).toBe(true);
  }
});

test("the figures of one range are not shown under another", async ({ page, duan }) => {
  const owner = await duan.user();
  await owner.link({ alias: "a", url: "https://example.com/" });
  await visit(duan, "a", 2);
  await stored(duan, 2);
  await signIn(page, owner.email);
  await page.goto("/app/stats");
  let answer = () => {};
  const held = new Promise<void>((resolve) => (answer = resolve));
  await page.route("**/app/fn/statistics", (route) => held.then(() => route.continue()));
  await page.getByLabel("Last day").fill("2025-01-01");
  await page.getByLabel("First day").fill("2025-01-01");
  await expect(page).toHaveURL(/from=2025-01-01&to=2025-01-01/);
  await expect(figure(page, "Clicks")).toBeHidden();
  answer();
  await expect(figure(page, "Clicks")).toHaveText("0");
  await expect(figure(page, "Clicks")).toBeVisible();
});

test("on a phone the most visited links show their whole codes, under a total with their imported clicks", async ({ page, duan }) => {
  const owner = await duan.user();
  await duan.sql(`INSERT INTO links (id, user_id, code, url, host, search, imported_clicks)
                  SELECT 1, id, 'spring-newsletter-2027-b', 'https://example.com/', '', '', 2000 FROM users`);
  await page.setViewportSize(PHONE);
  await signIn(page, owner.email);
  await page.goto("/app/top?period=all");
  const link = page.locator(".ranking a");
  expect(await link.evaluate((shown) => shown.scrollWidth - shown.clientWidth)).toBe(0);
  await expect(figure(page, "Clicks")).toHaveText("2,000");
  await screenshots(page, "top-imported");
  await link.click();
  await expect(figure(page, "Clicks of all time")).toHaveText("2,000");
  await screenshots(page, "all-time");
});
