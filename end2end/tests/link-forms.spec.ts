import type { Page } from "@playwright/test";

import { expect, expectAccessible, inMenu, type Link, PHONE, screenshots, signIn, test } from "../support";

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const width = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth);

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("a writer moves the ends of a post's URLs before shortening it", async ({ page, duan }) => {
      const user = await duan.user();
      await signIn(page, user.email);
      await page.goto("/app/post");
      await field(page, "Your text").fill("看https://example.com/2024年报很全\n还有https://example.com/wiki/水星很好");
      if (!javaScriptEnabled) await press(page, "Find URLs");
      const found = page.locator(".post-found li");
      for (const [arrow, first, second] of [
        ["End URL 1 later", "2024年", "水星很好"],
        ["End URL 2 earlier", "2024年", "水星很"],
        ["End URL 2 earlier", "2024年", "水星"],
        ["End URL 1 later", "2024年报", "水星"],
      ]) {
        await press(page, arrow);
        await expect(found).toHaveText([`https://example.com/${first}`, `https://example.com/wiki/${second}`]);
      }
      await press(page, "Shorten the URLs");
      await expect(page.locator(".post-text")).toHaveText(/^看http\S+\/\w{7}很全\s+还有http\S+\/\w{7}很好$/);
      const { items } = await user.api<{ items: Link[] }>("GET", "/links");
      expect(items.map((link) => decodeURI(link.url)).sort()).toEqual(["https://example.com/2024年报", "https://example.com/wiki/水星"]);
      if (javaScriptEnabled) await screenshots(page, "post-ends");
    });

    test("words after a URL become its title, or part of it, only as the writer chooses", async ({ page, duan }) => {
      await signIn(page, (await duan.user()).email);
      const rows = page.locator(".link-row");
      const paste = async (typed: string) => {
        await field(page, "Long URL").fill(typed);
        await press(page, "Shorten");
        await expect(field(page, "Long URL")).toHaveAccessibleDescription(/words beside it/);
      };
      await paste("https://example.com/a worth a look");
      if (javaScriptEnabled) await screenshots(page, "url-or-words");
      await page.getByRole("link", { name: "Use the URL" }).click();
      await press(page, "Shorten");
      await expect(rows).toContainText(["worth a look · example.com/a"]);

      await paste("https://example.com/2024年报");
      await page.getByLabel("it is all one address").check();
      await press(page, "Shorten");
      await expect(rows.first()).toContainText("example.com/2024年报");
    });

    test("an edit asks about words or a second URL, and the heading keeps the escapes that matter", async ({ page, duan }) => {
      const user = await duan.user();
      const link = await user.link({ url: "https://example.com/?q=C%2B%2B%20%26%20短" });
      await signIn(page, user.email);
      await page.goto(`/app/links/${link.id}/edit`);
      await expect(page.getByRole("link", { name: "example.com/?q=C%2B%2B%20%26%20短" })).toBeVisible();
      for (const typed of ["https://example.com/a;https://example.org/", "https://example.com/2024年报"]) {
        await page.reload();
        await field(page, "Destination").fill(typed);
        await press(page, "Save");
        await expect(field(page, "Destination")).toHaveAccessibleDescription(/words beside it/);
      }
      if (javaScriptEnabled) await screenshots(page, "edit-url-or-words");
      await page.getByLabel("it is all one address").check();
      await press(page, "Save");
      await expect(page.getByRole("link", { name: "example.com/2024年报" })).toBeVisible();
    });

    test("a split link says where its visitors go, and its UTM fields show what they get", async ({ page, duan }) => {
      const user = await duan.user();
      const split = ["a", "b"].map((name, place) => ({ url: `https://example.com/${name}?utm_content=${name}`, weight: 3 - 2 * place }));
      const link = await user.link({ url: "https://example.com/unused", split });
      await signIn(page, user.email);
      await expect(page.locator(".link-row")).not.toContainText("unused");
      await page.goto(`/app/links/${link.id}/edit`);
      await expect(page.locator(".destinations dt")).toHaveText(["75% of clicks", "25% of clicks"]);
      await expect(field(page, "Content")).toHaveAccessibleDescription("Differs by URL: a, b");
      await field(page, "Source").fill("mail");
      await press(page, "Save");
      await expect(page.locator(".destinations dd")).toHaveText([/a\?utm_content=a&utm_source=mail/, /b\?utm_content=b&utm_source=mail/]);
      await expect(field(page, "Source")).toHaveValue("mail");

      await field(page, "Destination").fill("https://example.com/new");
      await press(page, "Save");
      await expect(page.getByText("no visitor goes there")).toBeVisible();
      if (javaScriptEnabled) await expectAccessible(page);
      if (javaScriptEnabled) await screenshots(page, "split");
    });
  });
}

test("the hints follow a change of domain, and a link that is disabled under them", async ({ page, duan }) => {
  const admin = await duan.admin();
  await admin.link({ url: "https://example.com/sale", alias: "sale" });
  await signIn(page, admin.email);
  await page.request.post("/app/fn/add-domain", { form: { host: "duan.test" } });
  await page.reload();
  await field(page, "Alias").fill("sale");
  await expect(page.locator(".alias .taken")).toBeVisible();
  await page.locator("#new-link").getByLabel("Domain").selectOption("duan.test");
  await expect(page.getByText("“sale” is available.")).toBeVisible();

  await field(page, "Long URL").fill("example.com/sale");
  await expect(page.getByText("You have shortened this URL before")).toBeVisible();
  const askedAgain = page.waitForResponse("**/find-shortened");
  await (await inMenu(page.locator(".link-row"), "Disable")).click();
  await askedAgain;
  await expect(page.getByText("You have shortened this URL before")).toHaveCount(0);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE });

  test("a post with long URLs stays on the screen", async ({ page, duan }) => {
    const user = await duan.user();
    const url = `https://example.com/${"long/".repeat(40)}`;
    await user.link({ url, alias: "w".repeat(64) });
    await signIn(page, user.email);
    await page.goto("/app/post");
    await field(page, "Your text").fill(`${"很长的帖子".repeat(300)} ${url}`);
    expect(await width(page)).toBe(PHONE.width);
    await press(page, "Shorten the URLs");
    await expect(page.locator(".post-links li")).toHaveCount(1);
    expect(await width(page)).toBe(PHONE.width);
  });

  test("a new link's QR code opens in sight", async ({ page, duan }) => {
    await signIn(page, (await duan.user()).email);
    await field(page, "Long URL").fill("example.com");
    await press(page, "Shorten");
    await page.locator(".made").getByRole("link", { name: "QR code", exact: true }).click();
    await expect(page.getByAltText(/^QR code of/)).toBeInViewport({ ratio: 1 });
  });
});

test("changes that were not saved wait for the way back, until they are saved or the page is reloaded", async ({ page, duan }) => {
  const user = await duan.user();
  const link = await user.link({ url: "https://example.com/", title: "Stored" });
  await signIn(page, user.email);
  await page.goto(`/app/links/${link.id}/edit`);
  const [title, toast] = [field(page, "Title"), page.locator(".toast")];
  const toList = async () => {
    await page.locator("a.back").click();
    await expect(page.locator(".link-row")).toBeVisible();
  };
  await title.fill("春节 & 100%");
  await toList();
  await expect(toast).toContainText("not saved");
  await expect(page.locator(".link-row")).toContainText("Stored");
  await page.goBack();
  await expect(title).toHaveValue("春节 & 100%");
  await expect(toast).toContainText("unsaved changes are back");
  await screenshots(page, "draft-is-back");

  await title.fill("By the browser's buttons");
  await page.goForward();
  await expect(page.locator(".link-row")).toBeVisible();
  await page.goBack();
  await expect(title).toHaveValue("By the browser's buttons");
  await page.reload();
  await expect(title).toHaveValue("Stored");

  await title.fill("Saved");
  await press(page, "Save");
  await expect(toast).toContainText("Saved.");
  await toList();
  await user.api("PATCH", `/links/${link.id}`, { title: "Changed since" });
  await page.goBack();
  await expect(title).toHaveValue("Changed since");
});

test("a draft knows what it was written over, and outlives a refusal that comes after leaving", async ({ page, duan }) => {
  const user = await duan.user();
  await user.link({ url: "https://example.com/other", alias: "taken" });
  const link = await user.link({ url: "https://example.com/", title: "Stored" });
  await signIn(page, user.email);
  await page.goto(`/app/links/${link.id}/edit`);
  const title = field(page, "Title");
  const leave = async () => {
    await page.locator("a.back").click();
    await expect(page.locator(".link-row")).toHaveCount(2);
  };
  await title.fill("Mine");
  await leave();
  await user.api("PATCH", `/links/${link.id}`, { title: "Theirs" });
  await page.goBack();
  await expect(title).toHaveValue("Mine");
  await press(page, "Save");
  await expect(page.getByText("This was changed elsewhere")).toBeVisible();

  await page.reload();
  for (const [alias, said] of [["taken", /taken|in use/], ["free", /Saved/]] as const) {
    let answer = () => {};
    const answered = new Promise<void>((resolve) => (answer = resolve));
    await page.route("**/app/fn/save-link*", (route) => answered.then(() => route.continue()), { times: 1 });
    await field(page, "Alias").fill(alias);
    await press(page, "Save");
    await leave();
    answer();
    await expect(page.locator(".toast")).toContainText(said);
    if (alias === "free") await user.api("PATCH", `/links/${link.id}`, { alias: "later" });
    await page.goBack();
    await expect(field(page, "Alias")).toHaveValue(alias === "free" ? "later" : alias);
  }
});

test("what was saved stays in its field while the page is loaded again", async ({ page, duan }) => {
  const user = await duan.user();
  const link = await user.link({ url: "https://example.com/" });
  await signIn(page, user.email);
  await page.goto(`/app/links/${link.id}/edit`);
  await page.route("**/app/fn/link-to-edit*", () => {});
  await field(page, "Title").fill("Mine");
  await press(page, "Save");
  await expect(page.locator(".toast")).toContainText("Saved.");
  await expect(field(page, "Title")).toHaveValue("Mine");
});
