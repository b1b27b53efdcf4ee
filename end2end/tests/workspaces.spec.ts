// People share a workspace: from making it and inviting, to lowering a role and removing someone.

import type { Page } from "@playwright/test";

import {
  type Account,
  type Duan,
  expect,
  expectAccessible,
  inMenu,
  type Link,
  PASSWORD,
  PHONE,
  ready,
  screenshots,
  signIn,
  test,
} from "../support";
import { stored, visit } from "../support/statistics";

const NAME = "市场 & 100% <b>";
const [ANN, BO] = ["ann@example.com", "bo@example.com"];

const button = (within: Pick<Page, "getByRole">, name: string) => within.getByRole("button", { name, exact: true });
const section = (page: Page, name: string) => page.locator(".sections").getByRole("link", { name, exact: true });
const rows = (page: Page) => page.locator(".link-row");
const person = (page: Page, email: string) => page.locator(".people > li", { has: page.getByText(email, { exact: true }) });

async function shorten(page: Page, alias: string): Promise<void> {
  await page.locator("input[name=url]").fill(`https://example.com/${alias}`);
  await page.locator("input[name=alias]").fill(alias);
  await button(page, "Shorten").click();
  await expect(rows(page).first()).toContainText(alias);
}

async function switchTo(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name: "Workspace:" }).click();
  await page.getByRole("navigation", { name: "Workspaces" }).getByRole("link", { name }).click();
  await expect(page.getByRole("button", { name: `Workspace: ${name}` })).toBeVisible();
  await ready(page);
}

async function confirm(within: Pick<Page, "getByRole">, name: string): Promise<void> {
  await button(within, name).click();
  await button(within.getByRole("alertdialog"), name).click();
}

/** Ann's workspace, with Bo in `role` and one link. */
async function team(duan: Duan, role: string): Promise<{ id: number; ann: Account; bo: Account; link: Link }> {
  const [ann, bo] = [await duan.user(ANN), await duan.user(BO)];
  const id = Number(await duan.run(["workspace", "create", "Marketing", "--owner", ANN]));
  await duan.run(["workspace", "add", String(id), BO, "--role", role]);
  const link = await ann.link({ url: "https://example.com/a", alias: "launch", title: "Launch", tags: ["spring"], workspace_id: id });
  await ann.api("PATCH", `/links/${link.id}`, { url: "https://example.com/b" });
  return { id, ann, bo, link };
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });
    const look = async (page: Page, name: string) => {
      if (!javaScriptEnabled) return;
      await expectAccessible(page);
      await screenshots(page, name);
    };

    test("two people go through one workspace", async ({ page: ann, duan, newPage }) => {
      test.slow();
      await duan.admin();
      await duan.user(ANN);
      await signIn(ann, ANN);
      await expect(ann.locator(".switcher")).toHaveCount(0);
      await shorten(ann, "private");

      await section(ann, "Settings").click();
      await ann.getByRole("link", { name: "Workspaces" }).click();
      await ann.getByLabel("Name").fill(NAME);
      await button(ann, "Create workspace").click();
      await ann.waitForURL(/members\?workspace=\d+$/);
      await ready(ann);
      await button(ann, "Create invitation").click();
      const invitation = await ann.locator(".notice code").innerText();
      await look(ann, "members-invited");

      const bo = await newPage();
      await bo.goto(invitation);
      await expect(bo.getByRole("heading", { level: 1 })).toHaveText(`Join “${NAME}”`);
      await look(bo, "join");
      await bo.locator("input[name=email]").fill(BO);
      await bo.locator("input[name=password]").fill(PASSWORD);
      await button(bo, "Create account and join").click();
      await bo.waitForURL(/links\?workspace=\d+$/);
      await ready(bo);
      await shorten(bo, "launch");

      await section(ann, "Links").click();
      await expect(rows(ann)).toHaveCount(1);
      await expect(rows(ann).getByRole("img", { name: `by ${BO}` })).toBeVisible();
      await (await inMenu(rows(ann), "Edit")).click();
      await ready(ann);
      await ann.getByLabel("Destination", { exact: true }).fill("https://example.com/new");
      await button(ann, "Save").click();
      await expect(ann.locator(".revisions")).toContainText(ANN);
      await expect(ann.getByText(`by ${BO}`)).toBeVisible();
      await look(ann, "team-link");

      await switchTo(ann, "Personal");
      await rows(ann).getByRole("checkbox").check();
      await ann.getByLabel("Move to another workspace").selectOption({ label: NAME });
      await look(ann, "move-selection");
      await button(ann, "Move").click();
      await expect(ann.getByText(`Moved 1 link to “${NAME}”.`)).toBeVisible();
      await expect(rows(ann)).toHaveCount(0);
      await button(ann, "Undo").click();
      await expect(rows(ann)).toHaveCount(1);

      await switchTo(ann, NAME);
      await look(ann, "team-links");
      await section(ann, "Members").click();
      await person(ann, BO).getByLabel(`Role of ${BO}`).selectOption("viewer");
      await look(ann, "members");
      await button(person(ann, BO), "Save").click();
      await expect(ann.getByText(`${BO} is now: Viewer.`)).toBeVisible();
      await (await inMenu(rows(bo), "Delete")).click();
      await expect(bo.getByText("You can view this workspace's links")).toBeVisible();
      await expect(rows(bo)).toHaveCount(1);
      await expect(await inMenu(rows(bo), "Delete")).toHaveCount(0);

      await confirm(person(ann, BO), "Remove");
      await expect(person(ann, BO)).toHaveCount(0);
      await section(bo, "Statistics").click();
      await expect(bo.getByText("You are not in this workspace").filter({ visible: true })).toBeVisible();
      await bo.goto(invitation);
      await expect(bo.getByText("This invitation has been used")).toBeVisible();
    });

    test("someone with an account signs in from an invitation, joins, and later leaves", async ({ page, duan }) => {
      const [ann] = [await duan.user(ANN), await duan.user(BO), await duan.user("cy@example.com")];
      const { id } = await ann.api<{ id: number }>("POST", "/workspaces", { name: "Marketing" });
      const { url } = await ann.api<{ url: string }>("POST", `/workspaces/${id}/invitations`, { role: "editor", email: BO });
      await signIn(page, "cy@example.com");
      await page.goto(url);
      await expect(page.getByText(`This invitation is for ${BO}.`)).toBeVisible();
      await look(page, "join-other-account");
      await button(page, "Use another account").click();
      await page.getByRole("link", { name: "Sign in to join" }).click();
      await page.waitForURL("**/app/login?*");
      await expect(button(page, "Sign in")).toBeVisible();
      await page.locator("input[name=email]").fill(BO);
      await page.locator("input[name=password]").fill(PASSWORD);
      await button(page, "Sign in").click();
      await page.waitForURL("**/app/join?*");
      await ready(page);
      await button(page, `Join as ${BO}`).click();
      await page.waitForURL(`**/app/links?workspace=${id}`);
      await ready(page);

      await section(page, "Members").click();
      await confirm(person(page, BO), "Leave");
      await page.waitForURL("**/app/links");
      await expect(page.locator(".switcher")).toHaveCount(0);
    });

    test("two tabs in two workspaces never cross", async ({ page, duan, context }) => {
      const { id, bo } = await team(duan, "editor");
      await signIn(page, BO);
      const shared = await context.newPage();
      await shared.goto(`/app/links?workspace=${id}`);
      await shorten(page, "own");
      await shorten(shared, "ours");
      expect((await bo.api<{ items: Link[] }>("GET", "/links")).items.map((link) => link.code)).toEqual(["own"]);

      await shared.getByRole("searchbox").fill("example");
      await shared.getByRole("searchbox").press("Enter");
      await shared.waitForURL(/q=example/);
      await shared.reload();
      await expect(rows(shared)).toContainText(["ours", "launch"]);

      await section(shared, "Import").click();
      await ready(shared);
      const file = { name: "links.csv", mimeType: "text/csv", buffer: Buffer.from("code,url\nfiled,https://example.com/\n") };
      await shared.getByLabel("File").setInputFiles(file);
      await shared.getByRole("button", { name: "Check" }).click();
      await expect(shared.getByText("links.csv")).toBeVisible();
      expect(shared.url()).toContain(`workspace=${id}`);
      await page.goto("/app/import");
      await expect(page.getByText("links.csv")).toHaveCount(0);
    });
  });
}

test("every way on from a team's pages stays in the team", async ({ page, duan }) => {
  const { id, link } = await team(duan, "editor");
  await visit(duan, "launch");
  await stored(duan, 1);
  await signIn(page, ANN);
  const pages = ["links", `links/${link.id}`, `links/${link.id}/edit`, "trash", "replace", "tags", "post", "stats", "top", "import", "members"];
  for (const name of [...pages, "shares"]) {
    await page.goto(`/app/${name}?workspace=${id}`);
    const ways = await page
      .locator("a[href^='/app/']:not(.switcher a, .footer a, [href*='/qr?'])")
      .evaluateAll((anchors) => anchors.map((anchor) => anchor.getAttribute("href") ?? ""));
    expect(ways.length).toBeGreaterThan(5);
    expect(ways.filter((way) => !way.includes(`workspace=${id}`)), name).toEqual([]);
  }
});

test("a link's page follows it to another workspace, which its id tells from a namesake", async ({ page, duan }) => {
  const { ann, link } = await team(duan, "editor");
  const { id } = await ann.api<{ id: number }>("POST", "/workspaces", { name: "Marketing" });
  await signIn(page, ANN);
  await page.goto(`/app/links/${link.id}/edit`);
  await page.getByLabel("Move to another workspace").selectOption({ label: `Marketing #${id}` });
  await button(page, "Move").click();
  await page.waitForURL(`**/edit?workspace=${id}`);
  await expect(page.getByRole("button", { name: `Workspace: Marketing #${id}` })).toBeVisible();
  await expect(page.locator(".revisions > li").first()).toContainText(`Marketing #${id}`);
});

test("Back after a reload, and signing in again, lead to the right workspace", async ({ page, duan }) => {
  const { id } = await team(duan, "editor");
  await signIn(page, BO);
  await switchTo(page, "Marketing");
  await section(page, "Settings").click();
  await page.evaluate(() => history.replaceState(null, "", "/app/settings"));
  await page.reload();
  await page.goBack();
  await expect(rows(page)).toContainText(["launch"]);
  await expect(page.getByRole("button", { name: "Workspace: Marketing" })).toBeVisible();
  await ready(page);

  await button(page, "Sign out").click();
  await page.waitForURL("**/app/login");
  await ready(page);
  await page.locator("input[name=email]").fill(BO);
  await page.locator("input[name=password]").fill(PASSWORD);
  await button(page, "Sign in").click();
  await page.waitForURL(`**/app/links?workspace=${id}`);
});

test("a viewer sees no control that they cannot use", async ({ page, duan }) => {
  const { id, link } = await team(duan, "viewer");
  await signIn(page, BO);
  for (const name of ["links", `links/${link.id}`, `links/${link.id}/edit`, "tags", "import", "post", "trash", "replace"]) {
    await page.goto(`/app/${name}?workspace=${id}`);
    await expect(page.locator("main form[method=post], main input[type=checkbox]"), name).toHaveCount(0);
    await expect(page.getByRole("link", { name: /^(Edit|Import|Shorten a post|Trash|Find and replace)$/ }), name).toHaveCount(0);
    await expectAccessible(page);
    await screenshots(page, `viewer-${name.replace(/\/\d+/, "-one").replace("/", "-")}`);
  }
  await page.goto(`/app/links/${link.id}/edit`);
  await expect(page.locator(".link-details")).toContainText(["https://example.com/b"]);
  await page.goto(`/app/members?workspace=${id}`);
  await expect(page.locator("main").getByRole("button")).toHaveText(["Leave"]);

  await page.setViewportSize(PHONE);
  await page.getByRole("button", { name: "Workspace:" }).click();
  await expect(page.getByRole("link", { name: "New workspace" })).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await screenshots(page, "switcher");
});

test("a key made in a team's settings makes its links there", async ({ page, duan }) => {
  const { id } = await team(duan, "editor");
  await signIn(page, BO);
  await page.goto(`/app/settings?workspace=${id}&tab=workspaces`);
  await expectAccessible(page);
  await screenshots(page, "settings-workspaces");
  await page.getByRole("link", { name: "API keys" }).click();
  await expect(button(page, "Create key")).toBeVisible();
  await page.getByLabel("Name").fill("Newsletter");
  await button(page, "Create key").click();
  const headers = { authorization: `Bearer ${await page.locator(".notice code").innerText()}` };
  const made = await page.request.post("/api/v1/links", { headers, data: { url: "https://example.com/" } });
  expect(await made.json()).toMatchObject({ workspace_id: id, created_by: BO });
  await expect(page.locator(".keys > li").first()).toContainText("Marketing");
  await screenshots(page, "settings-bound-key");
});

test("an admin finds a team, appoints its owner, opens it and keeps a domain to it", async ({ page, duan, newPage }) => {
  const admin = await duan.admin();
  const { id } = await team(duan, "editor");
  const [{ id: annId }] = await duan.sql("SELECT id FROM users WHERE email = $1", [ANN]);
  await admin.api("PATCH", `/admin/users/${String(annId)}`, { state: "deactivated" });
  await admin.api("POST", "/admin/domains", { host: "go.example" });
  await signIn(page, admin.email);

  await page.goto("/app/admin/domains");
  const card = page.locator(".card", { has: page.getByRole("heading", { name: "go.example" }) });
  await card.getByText("Used by: Everyone").click();
  await card.getByLabel("Only these workspaces").check();
  await card.getByLabel("Marketing").check();
  await button(card, "Change access").click();
  await expect(card.getByText("Used by: Marketing")).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, "domain-access");

  await page.goto("/app/admin/workspaces");
  await expect(page.getByRole("row", { name: /Marketing/ })).toContainText("No owner left");
  await expectAccessible(page);
  await screenshots(page, "admin-workspaces");
  await page.getByRole("link", { name: "Marketing" }).click();
  await page.waitForURL("**/app/members?*");
  await ready(page);
  await screenshots(page, "members-as-admin");
  await page.getByLabel("Email").fill(BO);
  await button(page, "Make owner").click();
  await expect(person(page, BO)).toContainText("Owner");
  await page.getByLabel("Everyone on this site, as a viewer").check();
  await button(page, "Save").click();
  await expect(page.getByText("Everyone with an account here is at least: Viewer.")).toBeVisible();

  const bo = await newPage();
  await signIn(bo, BO);
  await expect(bo.locator("select[name=domain]")).toHaveCount(0);
  await bo.goto(`/app/links?workspace=${id}`);
  await expect(bo.locator("select[name=domain] option")).toContainText(["127.0.0.1", "go.example"]);
});

test("a report on a team's link names the team", async ({ page, duan }) => {
  const admin = await duan.admin();
  const { link } = await team(duan, "editor");
  await page.goto("/app/report");
  await page.getByLabel("Short link").fill(link.short_url);
  await page.getByLabel("Phishing").check();
  await button(page, "Send report").click();
  await expect(page.getByText("An admin will look at this link")).toBeVisible();
  await signIn(page, admin.email);
  await page.goto("/app/admin/reports");
  await expect(page.getByRole("article").locator(".facts").first()).toContainText("Marketing");
  await screenshots(page, "team-report");
});
