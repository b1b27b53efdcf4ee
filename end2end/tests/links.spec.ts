import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { type Duan, expect, expectAccessible, type Link, screenshots, signIn, test } from "../support";

/** Signs in and opens the edit page of a new link. */
async function edit(page: Page, duan: Duan, fields: object) {
  const user = await duan.user();
  const link = await user.link(fields);
  await signIn(page, user.email);
  await page.goto(`/app/links/${link.id}/edit`);
  return { user, link, stored: () => user.api<Link>("GET", `/links/${link.id}`) };
}

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const unfold = (page: Page, name: string) => page.locator("summary", { hasText: name }).click();

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("an edit keeps what it did not touch, is in the history, and can be taken back", async ({ page, duan }) => {
      const untouched = { expires_at: "2099-05-01T23:59:59Z", tags: ["a, b"] };
      const { stored } = await edit(page, duan, { url: "https://example.com/?a=1#top", alias: "old", ...untouched });
      await field(page, "Alias").fill("two words");
      await unfold(page, "Campaign");
      await field(page, "Source").fill("news letter");
      await press(page, "Save");
      await expect(field(page, "Alias")).toHaveAccessibleDescription(/cannot hold a space/);
      await expect(field(page, "Source")).toHaveValue("news letter");

      await field(page, "Alias").fill("new");
      await press(page, "Save");
      const url = "https://example.com/?a=1&utm_source=news%20letter#top";
      await expect(field(page, "Destination")).toHaveValue(url);
      await expect(page.getByRole("listitem").filter({ hasText: "Alias" })).toContainText(/old.*new.*user@example.com/);
      expect(await stored()).toMatchObject({ code: "new", url, ...untouched });

      await press(page, "Restore");
      await expect(field(page, "Destination")).toHaveValue("https://example.com/?a=1#top");
    });

    test("a post shows its URLs and comes back with short links", async ({ page, duan }) => {
      await signIn(page, (await duan.user()).email);
      await page.goto("/app/post");
      await field(page, "Your text").fill("新品上市https://example.com/new，<b>欢迎</b> www.example.org!");
      if (!javaScriptEnabled) await press(page, "Find URLs");
      await expect(page.locator(".post-found li")).toHaveText(["https://example.com/new", "www.example.org"]);
      await expect(page.locator(".post-found")).toContainText("54 of 140 characters");
      await press(page, "Shorten the URLs");
      const short = `${duan.url}/\\w{7}`;
      await expect(page.locator(".post-text")).toHaveText(new RegExp(`^新品上市${short}，<b>欢迎</b> ${short}!$`));
      if (javaScriptEnabled) await expectAccessible(page);
      if (javaScriptEnabled) await screenshots(page, "post");
    });
  });
}

test("a link waits for its start, asks for its password, runs out and falls back", async ({ page, newPage, duan, destination }) => {
  const { link, stored } = await edit(page, duan, { url: `${destination}/secret` });
  await unfold(page, "Schedule and protection");
  await field(page, "Starts").fill("2099-01-01T09:00");
  await field(page, "Password").fill("open sesame");
  await field(page, "Click limit").fill("1");
  await field(page, "Once it has ended, go to").fill(`${destination}/over`);
  await press(page, "Save");
  await expect(page.getByText("Scheduled")).toBeVisible();
  const visitor = await newPage();
  expect((await visitor.goto(link.short_url))?.status()).toBe(404);

  await field(page, "Starts").fill("");
  await press(page, "Save");
  await expect(page.getByText("Active", { exact: true })).toBeVisible();
  await visitor.goto(link.short_url);
  await field(visitor, "Password").fill("open sesame");
  await visitor.keyboard.press("Enter");
  await expect(visitor).toHaveURL(`${destination}/secret`);
  await visitor.goto(link.short_url);
  await expect(visitor).toHaveURL(`${destination}/over`);

  await field(page, "Remove the password").check();
  await press(page, "Save");
  await expect.poll(stored).toMatchObject({ has_password: false, max_clicks: 1 });
  await expect(page.getByText("used up its limit of 1 click.")).toBeVisible();
  await screenshots(page, "used-up");
});

test("saving an old page keeps what was changed elsewhere meanwhile", async ({ page, duan }) => {
  const rule = (device: string) => ({ when: { device, country: "GB" }, url: `https://example.com/${device}` });
  const { user, link, stored } = await edit(page, duan, { url: "https://example.com/old", rules: [rule("ios")] });
  const newer = { url: "https://example.com/new", rules: [rule("android")], split: [{ url: "https://example.com/a", weight: 2 }] };
  await user.api("PATCH", `/links/${link.id}`, newer);
  await field(page, "Title").fill("Only this");
  await press(page, "Save");
  await expect.poll(stored).toMatchObject({ title: "Only this", ...newer });
});

test("saving an old page merges tags, and asks before it overwrites", async ({ page, duan }) => {
  const { user, link, stored } = await edit(page, duan, { url: "https://example.com/", title: "Old", tags: ["a", "b"] });
  await user.api("PATCH", `/links/${link.id}`, { title: "Theirs", tags: ["a", "theirs"] });
  await field(page, "Title").fill("Mine");
  await field(page, "Tags").fill("b, mine");
  await press(page, "Save");
  await expect(page.getByText("This was changed elsewhere")).toBeVisible();
  expect(await stored()).toMatchObject({ title: "Theirs" });
  await screenshots(page, "edit-conflict");
  await page.getByLabel("Overwrite the other change").check();
  await press(page, "Save");
  await expect.poll(stored).toMatchObject({ title: "Mine", tags: ["mine", "theirs"] });
});

test("an old page keeps the other parts of a card, and asks before it overwrites notes", async ({ page, duan }) => {
  const preview = { title: "Old", description: "Old" };
  const admin = await duan.admin();
  const link = await admin.link({ url: "https://example.com/", notes: "Two\nlines", preview });
  const stored = () => admin.api("GET", `/links/${link.id}`);
  await signIn(page, admin.email);
  await page.goto(`/app/links/${link.id}/edit`);
  await admin.api("PATCH", `/links/${link.id}`, { preview: { ...preview, description: "Theirs" } });
  await page.locator("[name=preview_title]").fill("Mine");
  await page.locator("[name=notes]").fill("Two\nmore lines");
  await press(page, "Save");
  await expect.poll(stored).toMatchObject({ notes: "Two\nmore lines", preview: { title: "Mine", description: "Theirs" } });

  await page.reload();
  await admin.api("PATCH", `/links/${link.id}`, { notes: "Theirs" });
  await page.locator("[name=notes]").fill("Mine");
  await press(page, "Save");
  await expect(page.getByText("This was changed elsewhere")).toBeVisible();
  expect(await stored()).toMatchObject({ notes: "Theirs" });
});

test("rules, a split and query forwarding are set row by row", async ({ page, newPage, duan, destination }) => {
  const { link } = await edit(page, duan, { url: destination, alias: "spring", title: "Spring campaign" });
  const row = (name: string, label: string) => page.getByRole("group", { name, exact: true }).getByLabel(label);
  await unfold(page, "Targeting and split test");
  await row("Rule 1", "Country").fill("to be removed");
  await press(page, "Add a rule");
  await row("Rule 2", "Device").selectOption("Any computer");
  await row("Rule 2", "Language").fill("zh");
  await page.getByRole("group", { name: "Rule 1" }).getByRole("button", { name: "Remove" }).click();
  await row("Target 1", "Goes to").fill(`${destination}/a`);
  await row("Target 2", "Goes to").fill(`${destination}/b`);
  await unfold(page, "Forwarding and redirect");
  await page.getByLabel("Pass on URL parameters").check();
  await press(page, "Save");
  await expect(page.getByRole("alert")).toContainText("Rule 1: Enter the address");

  await row("Rule 1", "Goes to").fill(`${destination}/zh`);
  await press(page, "Save");
  await expect(page.getByRole("listitem").filter({ hasText: "Rules" })).toContainText("/zh (Any computer, zh)");
  await expect(row("Rule 1", "Device")).toHaveValue("desktop");
  await expect(row("Rule 2", "Goes to")).toHaveValue("");
  for (const [locale, path] of Object.entries({ "zh-TW": "zh", "en-GB": "[ab]" })) {
    const visitor = await newPage({ locale });
    await visitor.goto(`${link.short_url}?from=mail`);
    await expect(visitor).toHaveURL(new RegExp(`^${destination}/${path}\\?from=mail$`));
  }
  await expectAccessible(page);
  await unfold(page, "Schedule and protection");
  await screenshots(page, "edit");
});

test("a QR code is shown and downloaded, and a deletion is undone", async ({ page, duan }) => {
  const { stored } = await edit(page, duan, { url: "https://example.com/", alias: "海报" });
  await expect(page.getByAltText(/^QR code of/)).not.toHaveJSProperty("naturalWidth", 0);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "PNG")]);
  expect(download.suggestedFilename()).toBe("海报.png");
  expect((await readFile(await download.path())).toString("latin1", 1, 4)).toBe("PNG");

  await press(page, "Delete");
  await page.waitForURL("**/app/links");
  await press(page, "Undo");
  await expect(page.getByText("The link is back.")).toBeVisible();
  expect(await stored()).toMatchObject({ status: "active" });
});

test("tags are renamed, downloaded as QR codes and deleted", async ({ page, duan }) => {
  const user = await duan.user();
  await user.link({ url: "example.com", tags: ["posters", "春节 & co"] });
  await user.link({ url: "example.org", tags: ["print"] });
  await signIn(page, user.email);
  await page.goto("/app/tags");
  const row = (tag: string) => page.locator(`.tag-list > li:has(.bar-name :text-is("${tag}"))`);
  const [print, other] = [row("print"), row("春节 & co")];
  await row("posters").getByText("Edit").click();
  await expectAccessible(page);
  await screenshots(page, "tags");
  await field(page, "Name of the tag posters").fill("print");
  await page.keyboard.press("Enter");
  await expect(print).toContainText("2 links");
  await expect(page.locator(".tag-list details[open]")).toHaveCount(0);
  await other.getByText("Edit").click();
  await expect(field(page, "Name of the tag 春节 & co")).toHaveValue("春节 & co");

  const [download] = await Promise.all([page.waitForEvent("download"), other.getByText("QR codes").click()]);
  expect(download.suggestedFilename()).toBe("qr-codes.zip");
  await print.getByText("Edit").click();
  await print.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.locator(".tag-list > li")).toHaveCount(1);
});

test("an admin adds a domain, and a link is moved to it", async ({ page, newPage, duan, destination }) => {
  const admin = await duan.admin();
  const link = await admin.link({ url: `${destination}/sale`, alias: "sale" });
  await signIn(page, admin.email);
  await page.goto("/app/admin/domains");
  const form = page.locator("section", { hasText: "Add a domain" });
  await form.getByLabel("Host").fill("duan.test/path");
  await press(page, "Add");
  await expect(form.getByLabel("Host")).toHaveAccessibleDescription(/host name alone/);
  await form.getByLabel("Host").fill("duan.test");
  await form.getByLabel("Unknown codes lead to").fill(`${destination}/lost`);
  await press(page, "Add");
  await expect(page.getByRole("heading", { name: "duan.test" })).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, "domains");

  await page.goto(`/app/links/${link.id}/edit`);
  await field(page, "Domain").selectOption("duan.test");
  await press(page, "Save");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("duan.test");
  const visitor = await newPage();
  for (const [code, path] of Object.entries({ sale: "sale", nothing: "lost" })) {
    await visitor.goto(`${duan.url.replace("127.0.0.1", "duan.test")}/${code}`);
    await expect(visitor).toHaveURL(`${destination}/${path}`);
  }
});

test("many tags are listed a page at a time", async ({ page, duan }) => {
  const user = await duan.user();
  for (const letter of "abc") {
    await user.link({ url: "https://example.com/", tags: Array.from({ length: 17 }, (_, number) => `${letter}${number + 10}`) });
  }
  await signIn(page, user.email);
  await page.goto("/app/tags");
  await expect(page.locator(".tag-list > li")).toHaveCount(50);
  await page.getByRole("link", { name: "Next" }).click();
  await expect(page.locator(".tag-list input[name=to]")).toHaveValue("c26");
  await page.getByRole("searchbox").fill("b1");
  await expect(page.locator(".tag-list > li")).toHaveCount(10);
});
