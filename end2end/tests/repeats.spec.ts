// A second click, a second Enter or a reload does nothing more, though the server has already answered the first.

import type { Locator, Page, Route } from "@playwright/test";
import { URI } from "otpauth";

import { type Account, type Duan, expect, inMenu, type Link, PASSWORD, PHONE, signIn, test } from "../support";

const button = (within: Pick<Page, "getByRole">, name: string) => within.getByRole("button", { name, exact: true });
const names = (page: Page) => page.locator(".link-name");

async function count(duan: Duan, rows: string): Promise<number> {
  return Number((await duan.sql(`SELECT count(*) FROM ${rows}`))[0].count);
}

/** The forms that the page sends to `action` from now on. */
function sendings(page: Page, action: string): unknown[] {
  const sent: unknown[] = [];
  page.on("request", (request) => request.url().endsWith(`/app/fn/${action}`) && sent.push(request.postData()));
  return sent;
}

/** Stops the page's clock, so that two presses are quick however slow this machine is. */
const stopClock = (page: Page) => page.clock.setFixedTime(Date.now());

/** Gives a request that the page has just made the time to be seen. */
const roundTrip = (page: Page) => page.evaluate(async () => void (await fetch("/healthz")));

/** A double click between whose halves the server answers and the page changes. */
async function doubleClick(target: Locator, answered: () => Promise<void>): Promise<void> {
  const page = target.page();
  await target.click();
  await answered();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await roundTrip(page);
}

async function withLinks(page: Page, duan: Duan, aliases: string[]): Promise<Account> {
  const user = await duan.user();
  for (const alias of aliases) await user.link({ url: "https://example.com/", alias });
  await signIn(page, user.email);
  return user;
}

test("a double click on Undo restores once", async ({ page, duan }) => {
  await withLinks(page, duan, ["one"]);
  await (await inMenu(page.locator(".link-row"), "Delete")).click();
  await expect(names(page)).toHaveCount(0);
  const sent = sendings(page, "change-links");
  await doubleClick(button(page, "Undo"), () => expect(names(page)).toHaveCount(1));
  expect(sent).toHaveLength(1);
});

test("a double click on Dismiss or Lift spares the next row, and a new click does not", async ({ page, duan }) => {
  const admin = await duan.admin();
  for (const name of ["one", "two"]) {
    const link = await admin.link({ url: "https://example.com/", alias: name });
    await admin.api("POST", "/reports", { short_url: link.short_url, reason: "spam" });
    await admin.api("POST", "/admin/blocks", { host: `${name}.example` });
  }
  await page.setViewportSize({ width: 1280, height: 1400 });
  await signIn(page, admin.email);
  for (const [address, rows, label, action] of [
    ["/app/admin/reports", ".report", "Dismiss", "dismiss-report"],
    ["/app/admin/blocks", ".block-entry", "Lift", "lift-block"],
  ]) {
    await page.goto(address);
    const sent = sendings(page, action);
    await doubleClick(button(page.locator(rows).first(), label), () => expect(page.locator(rows)).toHaveCount(1));
    expect.soft(sent, label).toHaveLength(1);
    await page.mouse.down();
    await page.mouse.up();
    await expect(page.locator(rows)).toHaveCount(0);
  }
});

test("a double click or a second Enter makes one invitation", async ({ page, duan }) => {
  await signIn(page, (await duan.admin()).email);
  await page.goto("/app/admin/users");
  await stopClock(page);
  const [email, sent] = [page.getByLabel("Email").first(), sendings(page, "invite-user")];
  await email.fill("ada@example.com");
  await doubleClick(button(page, "Make invitation"), () => expect(email).toHaveValue(""));
  expect.soft(sent).toHaveLength(1);

  for (const address of ["bob@example.com", "cy@example.com"]) {
    await email.fill(address);
    await page.keyboard.press("Enter");
    await expect(email).toHaveValue("");
    await page.keyboard.press("Enter");
    await roundTrip(page);
  }
  expect(sent).toHaveLength(3);
});

test("Enter twice on Delete deletes one link, and the keyboard can go on to the next", async ({ page, duan }) => {
  await withLinks(page, duan, ["one", "two", "three"]);
  const sent = sendings(page, "change-links");
  await (await inMenu(page.locator(".link-row").first(), "Delete")).press("Enter");
  await expect(names(page)).toHaveCount(2);
  await page.keyboard.press("Enter");
  await roundTrip(page);
  expect(sent).toHaveLength(1);
  for (const key of ["Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(names(page)).toHaveText([/one/]);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("a double tap deletes one link", async ({ page, duan }) => {
    await withLinks(page, duan, ["one", "two", "three"]);
    await stopClock(page);
    const [remove, sent] = [await inMenu(page.locator(".link-row").first(), "Delete"), sendings(page, "change-links")];
    const { x, y } = (await remove.boundingBox())!;
    for (const offset of [12, 14]) {
      await page.touchscreen.tap(x + offset, y + offset);
      await expect(names(page)).toHaveCount(2);
    }
    await roundTrip(page);
    expect(sent).toHaveLength(1);
  });
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("Enter in a form with a question does not answer it", async ({ page, duan }) => {
      const [admin, owner] = await Promise.all([duan.admin(), duan.user()]);
      await owner.link({ url: "https://example.com/" });
      await signIn(page, admin.email);
      await page.goto("/app/admin/users");
      await page.getByRole("link", { name: owner.email }).click();
      await page.getByLabel("New owner's email").fill(admin.email);
      for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
      if (!javaScriptEnabled) await button(page, "Transfer").click();
      await expect(page.getByRole("alertdialog")).toBeVisible();
      expect((await owner.api<{ items: Link[] }>("GET", "/links")).items).toHaveLength(1);
      await button(page.getByRole("alertdialog"), "Transfer").click();
      await expect.poll(async () => (await admin.api<{ items: Link[] }>("GET", "/links")).items).toHaveLength(1);
    });
  });
}

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("a double click that turns on two-step sign-in shows the recovery codes, and stays signed in", async ({ page, duan }) => {
    await withLinks(page, duan, []);
    await page.goto("/app/settings?tab=security&enrol=1");
    const form = page.locator("form", { has: button(page, "Turn on") });
    const secret = (await form.locator(".copy-field code").innerText()).replaceAll(" ", "");
    await form.getByLabel("Code", { exact: true }).fill(URI.parse(`otpauth://totp/duan?secret=${secret}`).generate());
    await form.getByLabel("Current password").fill(PASSWORD);
    // The server answers the first half in full, and the browser reads none of it.
    const firstHalf = async (route: Route) => {
      const request = route.request();
      const { cookie, "content-type": type } = await request.allHeaders();
      await (await fetch(request.url(), { method: "POST", headers: { cookie, "content-type": type }, body: request.postData() })).text();
      await route.continue();
    };
    await page.route("**/app/settings?*", firstHalf, { times: 1 });
    await button(page, "Turn on").click();
    await expect(page.getByRole("list", { name: "Recovery codes" }).getByRole("listitem")).toHaveCount(10);
    await page.goto("/app/links");
    await expect(page).toHaveURL("/app/links");
  });

  test("a reload shows the new link or key again, and makes no other", async ({ page, duan }) => {
    await withLinks(page, duan, []);
    await page.getByLabel("Long URL").fill("example.com");
    await page.keyboard.press("Enter");
    const link = await page.locator(".made-link").innerText();
    await page.reload();
    await expect.soft(page.locator(".made-link")).toHaveText(link);
    expect.soft(await count(duan, "links")).toBe(1);

    await page.goto("/app/settings?tab=api");
    await page.getByLabel("Name", { exact: true }).fill("deploy");
    await page.keyboard.press("Enter");
    const key = await page.locator(".notice code").innerText();
    await page.reload();
    await expect(page.locator(".notice code")).toHaveText(key);
    expect(await count(duan, "api_keys WHERE name = 'deploy'")).toBe(1);
  });
});

test("a double click on Remove takes one row out of a split", async ({ page, duan }) => {
  const user = await duan.user();
  const split = ["a", "b", "c"].map((name) => ({ url: `https://example.com/${name}`, weight: 1 }));
  const link = await user.link({ url: "https://example.com/", split });
  await signIn(page, user.email);
  await page.goto(`/app/links/${link.id}/edit`);
  const targets = page.locator(".split > .route");
  await doubleClick(button(targets.first(), "Remove"), () => expect(targets).toHaveCount(3));
  await expect(targets.first().getByLabel("Goes to")).toHaveValue("https://example.com/b");
});
