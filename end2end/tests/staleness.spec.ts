// A page shows what is so now: after a save, a refusal, a failed refresh, or a change from elsewhere.

import type { Page } from "@playwright/test";
import { URI } from "otpauth";

import { expect, expectAccessible, inMenu, PASSWORD, PHONE, ready, screenshots, signIn, test } from "../support";

const button = (within: Pick<Page, "getByRole">, name: string) => within.getByRole("button", { name, exact: true });
const section = (page: Page, name: string) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });
const rows = (page: Page) => page.locator(".link-row");

/** Answers a server function as a proxy does while duan is away. */
const fail = (page: Page, name: string) => page.route(`**/app/fn/${name}`, (route) => route.fulfill({ status: 503, body: "Away" }));

test("after a save the Site form shows what is stored, so that saving again loses nothing", async ({ page, duan }) => {
  await signIn(page, (await duan.admin()).email);
  await page.goto("/app/admin/site");
  for (const [row, label] of ["Terms", "Abuse"].entries()) {
    await page.getByLabel(`Label ${row + 1}`).fill(label);
    await page.getByLabel(`Address ${row + 1}`).fill(`https://example.com/${label}`);
  }
  await button(page, "Save").click();
  await expect(page.getByLabel("Label 4")).toBeVisible();
  for (const field of ["Label 1", "Address 1"]) await page.getByLabel(field).clear();
  await button(page, "Save").click();
  await expect(page.getByLabel("Label 4")).toHaveCount(0);
  await expect(page.getByLabel("Label 1")).toHaveValue("Abuse");
  await expect(page.getByLabel("Label 2")).toHaveValue("");

  const saved = page.waitForResponse("**/app/fn/save-site");
  await button(page, "Save").click();
  await saved;
  await page.reload();
  await expect(page.locator(".footer").getByRole("link", { name: /Terms|Abuse/ })).toHaveText(["Abuse"]);
});

test("what is typed while a save is on its way stays, and a refusal takes “Saved.” away", async ({ page, duan }) => {
  await signIn(page, (await duan.admin()).email);
  await page.goto("/app/admin/site");
  await page.route("**/app/fn/get-site", async (route) => {
    await page.getByLabel("Label 1").fill("Without an address");
    await route.continue();
  });
  await page.getByLabel("Site name").fill("  Acme  ");
  await button(page, "Save").click();
  await expect(page.getByLabel("Site name")).toHaveValue("Acme");
  await expect(page.getByLabel("Label 1")).toHaveValue("Without an address");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toBeVisible();
  expect(await page.getByText("Saved.").count()).toBe(0);
});

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("a refusal takes “Email changed.” away", async ({ page, duan }) => {
      await signIn(page, (await duan.user()).email);
      await page.goto("/app/settings");
      // The toast's own timer must not be what removes it.
      if (javaScriptEnabled) await page.clock.install();
      if (javaScriptEnabled) await page.clock.pauseAt(Date.now() + 3_600_000);
      const form = page.locator("form", { has: button(page, "Change email") });
      const change = async (email: string, password: string) => {
        await form.getByLabel("New email").fill(email);
        await form.getByLabel("Current password").fill(password);
        await button(form, "Change email").click();
      };
      await change("ada@example.com", PASSWORD);
      await expect(page.getByText("Email changed.")).toBeVisible();
      await expect(page.locator(".account")).toContainText("ada@example.com");
      await change("bob@example.com", "not the password");
      await expect(form.getByRole("alert")).toBeVisible();
      await expect(page.getByText("Email changed.")).toHaveCount(0);
    });

    test("the list shows its filter for a tag that is not among the most used", async ({ page, duan }) => {
      const user = await duan.user();
      await user.link({ url: "https://example.com/", tags: ["rare"] });
      await duan.sql("INSERT INTO tag_counts (workspace_id, tag, links) SELECT id, n, 2 FROM users, generate_series(1, 1000) n");
      await signIn(page, user.email);
      const filter = page.locator(".filters [name=tag]");
      await expect(filter.locator("option[value=rare]")).toHaveCount(0);
      await rows(page).getByRole("link", { name: "rare" }).click();
      await expect(filter).toHaveValue("rare");
      await page.locator(".filters [name=sort]").selectOption("oldest");
      if (!javaScriptEnabled) await button(page, "Apply").click();
      await expect(page).toHaveURL(/tag=rare&sort=oldest/);
      await section(page, "Links").click();
      await expect(filter).toHaveValue("");
    });

    test("a tab does nothing for an account that signed in after it, and says so", async ({ page, duan }) => {
      const [ada, bob] = await Promise.all([duan.user("ada@example.com"), duan.user("bob@example.com")]);
      await signIn(page, ada.email);
      await page.request.post("/app/fn/sign-in", { form: { email: bob.email, password: PASSWORD } });
      await page.getByLabel("Long URL").fill("example.com/private");
      await page.keyboard.press("Enter");
      await expect(page.getByText(`now signed in as ${bob.email}`).first()).toBeVisible();
      expect(await duan.sql("SELECT id FROM links")).toEqual([]);
      const onward = page.getByRole("link", { name: javaScriptEnabled ? `Continue as ${bob.email}` : "Go to the start page" });
      await expect(onward).toBeVisible();
      await screenshots(page, `other-account-${javaScriptEnabled}`);
      await onward.click();
      await expect(page.locator(".account")).toContainText(bob.email);
    });
  });
}

test("a tab shows nothing of an account that signed in after it", async ({ page, duan }) => {
  const [ada, bob] = await Promise.all([duan.user("ada@example.com"), duan.user("bob@example.com")]);
  await signIn(page, ada.email);
  await page.request.post("/app/fn/sign-in", { form: { email: bob.email, password: PASSWORD } });
  await section(page, "Settings").click();
  await expect(page.getByRole("alert")).toContainText(`now signed in as ${bob.email}`);
  await expect(button(page, "Delete my account")).toHaveCount(0);
});

test("a new key and recovery codes are shown though the refresh after them fails", async ({ page, duan }) => {
  await signIn(page, (await duan.user()).email);
  const notice = page.getByText("could not be updated");
  await page.goto("/app/settings?tab=api");
  await fail(page, "settings");
  await page.getByLabel("Name", { exact: true }).fill("deploy");
  await page.keyboard.press("Enter");
  await expect(notice).toBeVisible();
  await expect(page.locator(".notice code")).toHaveText(/^[0-9a-f-]{36}$/);

  await page.goto("/app/settings?tab=security&enrol=1");
  const form = page.locator("form", { has: button(page, "Turn on") });
  const secret = (await form.locator(".copy-field code").innerText()).replaceAll(" ", "");
  await form.getByLabel("Code", { exact: true }).fill(URI.parse(`otpauth://totp/duan?secret=${secret}`).generate());
  await form.getByLabel("Current password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(notice).toBeVisible();
  await expect(page.getByRole("list", { name: "Recovery codes" }).getByRole("listitem")).toHaveCount(10);
});

test("figures outlast a failed refresh, but never stand in for another range's", async ({ page, duan }) => {
  await signIn(page, (await duan.user()).email);
  await page.goto("/app/stats");
  const [figures, notice] = [page.locator(".figures").first(), page.getByText("could not be updated")];
  await fail(page, "statistics");
  await expect(notice).toBeVisible();
  await expect(figures).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, "not-updated");
  await page.unrouteAll();
  await expect(notice).toHaveCount(0);

  await fail(page, "statistics");
  await page.getByRole("link", { name: "7 days" }).click();
  await expect(page.getByText("This could not be loaded")).toBeVisible();
  await expect(figures).toHaveCount(0);
});

test("a deleted link leaves the selection", async ({ page, duan }) => {
  const user = await duan.user();
  for (const alias of ["one", "two", "three"]) await user.link({ url: "https://example.com/", alias });
  await signIn(page, user.email);
  for (const row of [0, 1]) await rows(page).nth(row).getByRole("checkbox").check();
  await (await inMenu(rows(page).first(), "Delete")).click();
  await expect(rows(page)).toHaveCount(2);
  await expect(page.locator("#selection")).toContainText("1 selected");
  await expect(rows(page).first().getByRole("checkbox")).toBeChecked();
});

test("a second report can be made, and the admin's badge counts both", async ({ page, newPage, duan }) => {
  const admin = await duan.admin();
  await signIn(page, admin.email);
  const visitor = await newPage();
  await visitor.goto("/app/report");
  for (const alias of ["one", "two"]) {
    await visitor.getByLabel("Short link").fill((await admin.link({ url: "https://example.com/", alias })).short_url);
    await visitor.getByLabel("Phishing").check();
    await button(visitor, "Send report").click();
    await expect(visitor.getByText("An admin will look at this link")).toBeVisible();
    await visitor.locator(".footer").getByRole("link", { name: "Report a link" }).click();
  }
  await section(page, "Admin").click();
  await expect(page.locator(".sections a .count")).toHaveText("2");
});

test("the owner filter follows the address", async ({ page, duan }) => {
  const admin = await duan.admin();
  await signIn(page, admin.email);
  await page.goto(`/app/admin/links?owner=${admin.email}`);
  const owner = page.locator(".filters [name=owner]");
  await page.getByRole("link", { name: "All links" }).click();
  await expect(owner).toHaveValue("");
  await owner.focus();
  await page.goBack();
  await expect(owner).toHaveValue(admin.email);
});

test("the ShareX file's key joins the list", async ({ page, duan }) => {
  await signIn(page, (await duan.user()).email);
  await page.goto("/app/settings?tab=api");
  const download = page.waitForEvent("download");
  await button(page, "Download the ShareX file").click();
  expect((await download).suggestedFilename()).toBe("duan.sxcu");
  await expect(page.locator(".keys")).toContainText("ShareX");
});

test("switching language keeps a draft, but for its password", async ({ page, duan }) => {
  await signIn(page, (await duan.user()).email);
  const field = (name: string) => page.locator(`#new-link [name=${name}]`);
  const draft = { url: "example.com/a%20b?c=d+e&f", alias: "草稿", title: "50% off", split_2_url: "example.com/third" };
  await field("lifetime").selectOption("168");
  await page.locator("#new-link details").evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
  await page.locator(".routes.split > button").click();
  for (const [name, value] of Object.entries({ ...draft, password: "open sesame" })) await field(name).fill(value);
  await page.getByRole("link", { name: "简体中文" }).click();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  for (const [name, value] of Object.entries(draft)) await expect(field(name)).toHaveValue(value);
  await expect(field("lifetime")).toHaveValue("168");
  await expect(field("title")).toBeVisible();
  await expect(field("password")).toHaveValue("");
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toMatch(/draft|sesame/);
});

test("switching language brings no removed row back", async ({ page, duan }) => {
  const user = await duan.user();
  const split = ["a", "b", "c"].map((name) => ({ url: `https://example.com/${name}`, weight: 1 }));
  const link = await user.link({ url: "https://example.com/", split });
  await signIn(page, user.email);
  await page.goto(`/app/links/${link.id}/edit`);
  const targets = page.locator(".split > .route");
  await page.locator(".routes.split > button").click();
  await targets.nth(4).getByLabel("Goes to").fill("https://example.com/d");
  for (const row of [3, 1]) await button(targets.nth(row), "Remove").click();
  const urls = () => targets.locator("[name$=_url]").evaluateAll((fields: HTMLInputElement[]) => fields.map((field) => field.value));
  for (const [name, tag] of Object.entries({ 简体中文: "zh-Hans", English: "en" })) {
    await page.getByRole("link", { name }).click();
    await page.locator(`html[lang=${tag}][data-hydrated]`).waitFor();
    await expect.poll(urls).toEqual(["a", "c", "d"].map((name) => `https://example.com/${name}`));
  }
});

test("both ways back from a link keep the list's filter and the place in it", async ({ page, duan }) => {
  const user = await duan.user();
  for (let n = 0; n < 20; n++) await user.link({ url: `https://example.com/${n}`, tags: ["a b"] });
  await signIn(page, user.email);
  await page.goto("/app/links?tag=a%20b&sort=oldest");
  const name = page.locator(".link-name").nth(16);
  for (const back of [() => page.goBack(), () => page.locator(".back").click()]) {
    await name.click();
    await expect(page.locator(".link-header")).toBeVisible();
    await back();
    await expect(page).toHaveURL("/app/links?tag=a%20b&sort=oldest");
    await expect(name).toBeInViewport();
  }
});

test("on a phone the Admin item and a failed sign-out's message are whole", async ({ page, duan }) => {
  await page.setViewportSize(PHONE);
  await signIn(page, (await duan.admin()).email);
  await page.getByRole("navigation", { name: "Main" }).getByRole("button", { name: "More" }).click();
  await expect.soft(section(page, "Admin")).toBeInViewport({ ratio: 1 });
  await fail(page, "sign-out");
  await button(page, "Sign out").click();
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await screenshots(page, "failed-sign-out");
});

test("an admin's stale form saves what was typed in it, and undoes nothing else", async ({ page, duan }) => {
  await signIn(page, (await duan.admin()).email);
  const [{ id }] = await duan.sql(`SELECT id FROM users WHERE email = '${(await duan.user()).email}'`);
  const forms: Record<string, [Record<string, string>, Record<string, string>]> = {
    [`/app/admin/users/${String(id)}`]: [{ link_quota: "7" }, { rate_limit: "5/minute" }],
    "/app/admin/site": [{ "footer[0][label]": "Terms", "footer[0][url]": "https://example.com/terms" }, { name: "Ours" }],
    "/app/admin/domains": [{ root_url: "https://example.com/root" }, { not_found_url: "https://example.com/lost" }],
  };
  const field = (tab: Page, name: string) => tab.locator(`main [name="${name}"]`).first();
  const save = async (tab: Page, fields: Record<string, string>) => {
    for (const [name, value] of Object.entries(fields)) await field(tab, name).fill(value);
    await button(tab, "Save").click();
    await expect(tab.getByText("Saved.")).toBeVisible();
  };
  const other = await page.context().newPage();
  for (const [path, [newer, stale]] of Object.entries(forms)) {
    for (const tab of [page, other]) {
      await tab.goto(path);
      await ready(tab);
    }
    await save(other, newer);
    await save(page, stale);
    await page.reload();
    for (const [name, value] of Object.entries({ ...newer, ...stale })) await expect(field(page, name)).toHaveValue(value);
  }
});

test("switching language keeps the ends that were moved in a post", async ({ page, duan }) => {
  await signIn(page, (await duan.user()).email);
  await page.goto("/app/post");
  await page.getByLabel("Your text").fill("看https://example.com/2024年很好");
  await button(page, "End URL 1 later").click();
  await expect(page.locator(".post-found mark")).toHaveText("https://example.com/2024年");
  await page.getByRole("link", { name: "简体中文" }).click();
  await page.locator("html[lang=zh-Hans][data-hydrated]").waitFor();
  await expect(page.locator(".post-found mark")).toHaveText("https://example.com/2024年");
});
