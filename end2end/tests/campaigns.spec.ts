// A day of making links: one after another, copies, QR codes, and repointing them all.

import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { type Account, expect, expectAccessible, inMenu, type Link, PHONE, ready, screenshots, signIn, test } from "../support";

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const rows = (page: Page) => page.locator(".link-row");
const stored = async (user: Account) => (await user.api<{ items: Link[] }>("GET", "/links")).items;

async function furnish(user: Account, count: number): Promise<void> {
  for (let n = 0; n < count; n++) {
    const url = `https://old.example/page/${n}?utm_source=newsletter&utm_campaign=spring`;
    await user.link({ url, alias: `spring/${n}`, title: `Page ${n} of the spring catalogue`, tags: ["spring", n % 2 ? "print" : "web"] });
  }
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("the domain, tags and campaign stay for the next link until they are cleared", async ({ page, duan }) => {
      const admin = await duan.admin();
      await admin.api("POST", "/admin/domains", { host: "duan.test" });
      await signIn(page, admin.email);
      const form = page.locator("#new-link");
      await form.getByLabel("Domain").selectOption("duan.test");
      await field(page, "Tags").fill("春 & co, print");
      await form.getByText("Campaign (UTM)").click();
      await field(page, "Source").fill("50% off");
      await field(page, "Alias").fill("first");
      for (const [place, name] of ["one", "two", "three"].entries()) {
        await field(page, "Long URL").fill(`example.com/${name}`);
        await press(page, "Shorten");
        await expect(rows(page)).toHaveCount(place + 1);
        if (javaScriptEnabled && place === 1) await page.reload();
      }
      await expect(form.locator("summary").first()).toContainText("50% off");
      await expect(rows(page).first()).not.toContainText("utm_");
      await field(page, "Long URL").fill("example.com/own?utm_source=poster");
      await press(page, "Shorten");
      await expect(rows(page)).toHaveCount(4);
      await form.getByRole("link", { name: "Clear" }).click();
      await field(page, "Long URL").fill("example.com/last?utm_source=own");
      await press(page, "Shorten");
      await expect(rows(page)).toHaveCount(5);

      const [last, own, ...others] = await stored(admin);
      expect(last).toMatchObject({ url: "https://example.com/last?utm_source=own", tags: [] });
      expect(own.url).toBe("https://example.com/own?utm_source=poster");
      for (const link of others) {
        expect(link).toMatchObject({ domain: "duan.test", tags: ["春 & co", "print"] });
        expect(link.url).toMatch(/\?utm_source=50%25%20off$/);
      }
    });

    test("a link is duplicated with all but its alias and password", async ({ page, duan }) => {
      const user = await duan.user();
      const settings = { title: "Offer", tags: ["a"], notes: "Two\nlines", redirect_status: 301, forward_query: true };
      const rules = [{ when: { device: "macos" }, url: "https://example.com/mac?utm_source=a&utm_term=t" }];
      await user.link({ url: "https://example.com/?utm_source=a&utm_term=t", alias: "offer", password: "x", external_id: "7", rules, ...settings });
      await signIn(page, user.email);
      await (await inMenu(rows(page), "Duplicate")).click();
      await expect(page.getByText("The password is not copied")).toBeVisible();
      await field(page, "Source").fill("b");
      await field(page, "Term").fill("");
      await press(page, "Make the link");
      await expect(rows(page)).toHaveCount(2);
      const copied = { url: "https://example.com/?utm_source=b", rules: [{ url: "https://example.com/mac?utm_source=b" }] };
      expect((await stored(user))[0]).toMatchObject({ ...settings, ...copied, has_password: false, external_id: null });
    });

    test("a filtered list's destinations are replaced after a preview, and that is undone", async ({ page, duan }) => {
      const user = await duan.user();
      await furnish(user, 4);
      await signIn(page, user.email);
      await rows(page).getByRole("link", { name: "print" }).first().click();
      await expect(page.getByText("2 links", { exact: true })).toBeVisible();
      await page.getByRole("link", { name: "Find and replace" }).click();
      await field(page, "Find in destinations").fill("old.example/page");
      await field(page, "Replace with").fill("new.example/短");
      await press(page, "Preview");
      await expect(page.locator(".replaced ins")).toContainText(["new.example/短/3", "new.example/短/1"]);
      await ready(page);
      if (javaScriptEnabled) {
        await field(page, "Replace with").fill("new.example/长");
        await expect(page.getByRole("button", { name: "Replace in 2 links" })).toBeHidden();
        await press(page, "Preview");
        await expect(page.locator(".replaced ins mark")).toContainText(["new.example/长"]);
        await screenshots(page, "replace");
      }
      await press(page, "Replace in 2 links");
      const hosts = async () => (await stored(user)).map((link) => new URL(link.url).host.slice(0, 3)).join();
      await expect.poll(hosts).toBe("new,old,new,old");
      await page.locator(".revisions").getByRole("button", { name: "Undo" }).click();
      await expect(page.getByText("2 links are as before.")).toBeVisible();
      expect(await hosts()).toBe("old,old,old,old");
    });

    test("all that match are selected across pages", async ({ page, duan }) => {
      const user = await duan.user();
      await furnish(user, 27);
      await user.link({ url: "https://example.com/", alias: "other" });
      await signIn(page, user.email);
      await page.goto("/app/links?q=catalogue");
      await expect(page.locator("#selection")).toBeHidden();
      await rows(page).first().getByRole("checkbox").check();
      await page.getByLabel("All 27 that match").check();
      if (javaScriptEnabled) await screenshots(page, "selection");
      await page.locator("#selection").getByRole("button", { name: "Delete" }).click();
      await expect(page.getByText("Moved 27 links to the trash.")).toBeVisible();
      expect((await stored(user)).map((link) => link.code)).toEqual(["other"]);
      await page.goto("/app/trash");
      if (javaScriptEnabled) await screenshots(page, "trash");
      await press(page, "Restore all");
      await expect(page.getByText("The trash is empty")).toBeVisible();
      expect(await user.api("GET", "/links?limit=100")).toHaveProperty("items.length", 28);
      await page.goto("/app/links?q=catalogue");
      await page.getByRole("link", { name: "View statistics" }).click();
      await expect(page.locator(".chip")).toContainText(["catalogue"]);
    });
  });
}

test("ten links fit a laptop's screen and three a phone's, above its navigation", async ({ page, duan }) => {
  const user = await duan.user();
  await furnish(user, 12);
  await page.setViewportSize({ width: 1440, height: 900 });
  await signIn(page, user.email);
  await expect(rows(page).nth(9)).toBeInViewport({ ratio: 1 });

  await page.setViewportSize({ ...PHONE, height: 664 });
  const sections = page.getByRole("navigation", { name: "Main" });
  const [third, bar] = [(await rows(page).nth(2).boundingBox())!, (await sections.boundingBox())!];
  expect(third.y + third.height).toBeLessThanOrEqual(bar.y);
  expect(bar.y + bar.height).toBe(664);
  await press(page, "Filters");
  await page.locator("select[name=tag]").selectOption("print");
  await expect(rows(page)).toHaveCount(6);
  await page.keyboard.press("Escape");
  await sections.getByRole("button", { name: "More" }).click();
  await expectAccessible(page);
  await sections.getByRole("link", { name: "Trash" }).click();
  await expect(page.getByText("The trash is empty")).toBeVisible();
  await expect(sections.getByRole("link", { name: "Settings" })).toBeHidden();
});

test("keys lead to the search and the form, which suggests what is in use", async ({ page, duan }) => {
  const user = await duan.user();
  await furnish(user, 2);
  await signIn(page, user.email);
  await page.keyboard.type("/n/");
  await expect(field(page, "Search links")).toHaveValue("n/");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.keyboard.type("nn/");
  await expect(field(page, "Long URL")).toHaveValue("n/");

  const offered = (label: string) =>
    field(page, label).evaluate((input: HTMLInputElement) => [...input.list!.options].map((option) => option.value));
  await field(page, "Tags").fill("spring, PR");
  await expect.poll(() => offered("Tags")).toEqual(["spring, print"]);
  expect(await offered("Source")).toEqual(["newsletter"]);
});

test("a QR code follows its colours and the logo, and a pair that would not scan is refused", async ({ page, duan }) => {
  const user = await duan.user();
  await furnish(user, 2);
  await signIn(page, user.email);
  const [dialog, picture] = [page.getByRole("dialog"), await page.locator(".logo").screenshot()];
  const open = (row: number) => rows(page).nth(row).getByRole("link", { name: "QR code" }).click();
  await open(0);
  await dialog.getByLabel("Colour").fill("#ffcc00");
  await expect(dialog.getByRole("alert")).toContainText("too alike");
  await expect(dialog.getByRole("button", { name: "PNG" })).toBeDisabled();
  await dialog.getByLabel("Colour").fill("#0b7564");
  await expect(dialog.getByRole("img")).toHaveAttribute("src", /0b7564/);

  await dialog.getByRole("link", { name: "Add a logo" }).click();
  for (const [buffer, shown] of [[Buffer.from("text"), page.getByText("not a PNG")], [picture, page.locator(".qr-logo")]] as const) {
    await page.getByLabel("PNG file").setInputFiles({ name: "logo.png", mimeType: "image/png", buffer });
    await press(page, "Upload");
    await expect(shown).toBeVisible();
    await ready(page);
  }
  await page.goto("/app/links");
  await open(1);
  await dialog.getByLabel("With logo").check();
  await expect(dialog.getByRole("img")).toHaveAttribute("src", /0b7564.*logo=true/);
  await expectAccessible(page);
  await screenshots(page, "qr");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "SVG")]);
  expect(download.suggestedFilename()).toBe("spring_0.svg");
  expect(await readFile(await download.path(), "utf8")).toMatch(/#0b7564.*<image/);
});

test("a preview card is sketched as it is typed", async ({ page, duan }) => {
  const admin = await duan.admin();
  const link = await admin.link({ url: "https://example.com/sale" });
  await signIn(page, admin.email);
  await page.goto(`/app/links/${link.id}/edit`);
  await page.getByText("Preview card").click();
  await field(page, "Headline").fill("<b>Half</b> price");
  await field(page, "Image address").fill("https://images.example/a.png");
  await expect(page.locator(".sketch")).toHaveText("https://images.example/a.pngexample.com<b>Half</b> price");
  await press(page, "Save");
  await expect(page.locator(".revisions")).toContainText("<b>Half</b> price");
  await expectAccessible(page);
  await screenshots(page, "card");
  await page.goto(`${link.short_url}+`);
  await expect(page.locator(".sketch")).toContainText("<b>Half</b> price");
  await screenshots(page, "card-preview");
});
