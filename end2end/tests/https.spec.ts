import { test as base, expect, expectAccessible, screenshots, setUp } from "../support";
import { Pebble } from "../support/pebble";
import { Authority } from "../support/tls";

const test = base.extend<{ authority: Authority; pebble: Pebble }>({
  authority: async ({}, use) => {
    const authority = await Authority.create();
    await use(authority);
    await authority.remove();
  },
  pebble: async ({ authority }, use) => {
    const pebble = await Pebble.start(authority);
    await use(pebble);
    pebble.stop();
  },
  settings: ({ authority, pebble }, use) => use({ ...pebble.settings, DUAN_BACKUP_DIR: authority.file("backups") }),
  // Asking for the server makes it outlive the pages, whose last requests would otherwise fail.
  baseURL: ({ pebble, duan }, use) => use(pebble.settings.DUAN_BASE_URL ?? duan.url),
});

// Pebble's root is new at each start. The Rust tests check the chain against it.
test.use({ ignoreHTTPSErrors: true });

test.beforeEach(async ({ page, duan }) => {
  await expect.poll(() => duan.log).toContain("a certificate was issued");
  await expect(() => setUp(page, duan)).toPass();
});

test("pages and links work over HTTP/2, and plain addresses lead there", async ({ page, duan, destination, baseURL }) => {
  await page.goto(`${duan.url}/app/links`);
  await expect(page).toHaveURL(`${baseURL}/app/links`);
  const protocols = () => performance.getEntries().flatMap((entry) => (entry as PerformanceResourceTiming).nextHopProtocol || []);
  expect(new Set(await page.evaluate(protocols))).toEqual(new Set(["h2"]));

  await page.locator("input[name=url]").fill(destination);
  await page.locator("input[name=url]").press("Enter");
  await expect.poll(() => duan.sql("SELECT code FROM links")).toHaveLength(1);
  const [{ code }] = await duan.sql("SELECT code FROM links");
  await page.goto(`/${String(code)}`);
  await expect(page.getByRole("heading", { name: "Destination" })).toBeVisible();
});

test("the Domains page follows an order, says which record to set, and tries again", async ({ page, pebble, duan }) => {
  await pebble.point("go.duan.test", "127.0.0.9");
  await page.goto("/app/admin/domains");
  await page.getByLabel("Host").fill("go.duan.test");
  await page.getByLabel("Host").press("Enter");
  const card = page.locator(".card", { has: page.getByRole("heading", { name: "go.duan.test" }) });
  await expect(card).toContainText("Getting a certificate");
  await card.locator("input[name=root_url]").fill("https://example.com/half-typed");
  await expect(card).toContainText("could not connect to go.duan.test");
  await expect(card.locator("dd")).toHaveText(["CNAME", "go.duan.test", "duan.test"]);
  await expect(card.locator("input[name=root_url]")).toHaveValue("https://example.com/half-typed");
  await expect(page.getByText("go.duan.test has no certificate.")).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, "domains");

  await page.getByRole("link", { name: "Open the System page" }).click();
  await expect(page.getByRole("row", { name: "go.duan.test" })).toContainText("No certificate");
  await expectAccessible(page);
  await screenshots(page, "system-trouble");
  await page.getByRole("link", { name: "What to do" }).click();

  await expect.poll(() => duan.sql("SELECT FROM certificates WHERE failure->>'times' = '2'")).toHaveLength(1);
  await pebble.point("go.duan.test", "127.0.0.1");
  await card.getByRole("button", { name: "Try again now" }).dblclick();
  await expect(card).toContainText("HTTPS is on");
  await expect(page.getByText("has no certificate")).toBeHidden();
});

test("the System page shows nodes, backups and failed jobs, and clears what is dealt with", async ({ page, duan }) => {
  await page.goto("/app/admin/system");
  await expect(page.getByText("Nothing needs attention.")).toBeVisible();
  const file = page.locator("code", { hasText: ".backup" });
  const first = await file.innerText();
  await screenshots(page, "system");
  await page.getByRole("button", { name: "Back up now" }).dblclick();
  await expect(file).not.toHaveText(first);

  await duan.sql("INSERT INTO nodes SELECT 'web-2:80', now() - interval '1 hour', report FROM nodes");
  await duan.sql("INSERT INTO jobs (kind, lane, input, tries) VALUES ('backup', 'other', '{}', 9)");
  await expect.poll(() => duan.sql("SELECT FROM jobs WHERE error IS NOT NULL")).toHaveLength(1);
  await page.goto("/app/links");
  await expect(page.getByText("The node web-2:80 has stopped reporting. 1 more thing needs attention.")).toBeVisible();
  await page.getByRole("link", { name: "Open the System page" }).click();
  await expect(page.getByRole("row", { name: "web-2:80" })).toContainText("Silent");
  await expectAccessible(page);
  await screenshots(page, "system-failures");
  await page.getByRole("button", { name: "Forget" }).click();
  await page.getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByText("Nothing needs attention.")).toBeVisible();
});
