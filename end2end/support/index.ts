// What every spec imports. Each test has a server of its own (`duan`; `test.use({ settings })` configures it), and
// fails if a page logs an error, fails to hydrate or asks another origin for anything.
//
// `page.goto` and `page.reload` return once the page has hydrated. After a click that loads a page anew, `ready` does.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import AxeBuilder from "@axe-core/playwright";
import {
  type BrowserContext,
  type BrowserContextOptions,
  test as base,
  expect,
  type Locator,
  type Page,
} from "@playwright/test";

import { Duan, PASSWORD, type Settings } from "./server";

export { expect };
export { Account, Duan, type Link, PASSWORD } from "./server";

export const PHONE = { width: 360, height: 740 };

interface Fixtures {
  settings: Settings;
  duan: Duan;
  /** The origin of a server for links to lead to; the browser can reach no outside host. Its page says "Destination". */
  destination: string;
  /** What would fail the test at its end. A test that causes a fault on purpose checks it and empties the list. */
  faults: string[];
  /** A page in another browser, with cookies of its own. */
  newPage: (options?: BrowserContextOptions) => Promise<Page>;
}

const scriptless = new WeakSet<BrowserContext>();

export async function ready(page: Page): Promise<void> {
  await page.waitForLoadState();
  if (scriptless.has(page.context())) return;
  await page.locator("html[data-hydrated], html:not(:has(link[rel=modulepreload]))").waitFor({ state: "attached" });
}

function waitsForHydration(page: Page): void {
  const [goto, reload] = [page.goto.bind(page), page.reload.bind(page)];
  const thenReady = async <T>(loading: Promise<T>): Promise<T> => {
    const response = await loading;
    await ready(page);
    return response;
  };
  page.goto = (...args) => thenReady(goto(...args));
  page.reload = (...args) => thenReady(reload(...args));
}

function watch(context: BrowserContext, scripts: boolean, faults: string[]): void {
  if (!scripts) scriptless.add(context);
  context.on("page", waitsForHydration);
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("console", (message) => {
    // Chromium logs each refusal, such as a form's 422; only those of assets and of the server's own making are faults.
    const refusal = /status of (4\d\d|503)/.test(message.text()) && !message.location().url.includes("/app/assets/");
    if (message.type() === "error" && !refusal) faults.push(`${message.text()} (${message.location().url})`);
  });
  context.on("request", (request) => {
    if (request.isNavigationRequest() || request.serviceWorker()) return;
    const [to, from] = [new URL(request.url()), new URL(request.frame().url() || "about:blank")];
    const crosses = to.protocol.startsWith("http") && from.protocol.startsWith("http") && to.origin !== from.origin;
    if (crosses) faults.push(`${from.href} asked for ${to.href}`);
  });
}

export const test = base.extend<Fixtures>({
  settings: [{}, { option: true }],
  duan: async ({ settings }, use, info) => {
    const duan = await Duan.start(settings);
    await use(duan);
    if (info.status !== info.expectedStatus) await info.attach("server log", { body: duan.log });
    await duan.stop();
    expect(duan.log).not.toContain("panicked");
  },
  destination: async ({}, use) => {
    const server = createServer((_, response) => {
      response.setHeader("content-type", "text/html").end('<link rel="icon" href="data:,"><h1>Destination</h1>');
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    server.close().closeAllConnections();
  },
  baseURL: ({ duan }, use) => use(duan.url),
  faults: [
    async ({ context, javaScriptEnabled }, use) => {
      const faults: string[] = [];
      watch(context, javaScriptEnabled, faults);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
  newPage: async ({ browser, faults, javaScriptEnabled }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (options = {}) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      watch(context, options.javaScriptEnabled ?? javaScriptEnabled, faults);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

/** Fills in the email and password of the page at `address`, and waits to be let in. */
async function enter(page: Page, address: string, email: string): Promise<void> {
  await page.goto(address);
  await page.locator("input[name=email]").fill(email);
  await page.locator("input[name=password]").fill(PASSWORD);
  await page.locator("input[name=password]").press("Enter");
  await page.waitForURL("**/app/links");
  await ready(page);
}

export const signIn = (page: Page, email: string, origin = "") => enter(page, `${origin}/app/login`, email);

/** Needs an admin to exist already. */
export const signUp = (page: Page, email: string) => enter(page, "/app/signup", email);

/** Makes the admin at the address that the server printed. */
export const setUp = (page: Page, duan: Duan, email = "admin@example.com") => enter(page, duan.printed, email);

/** Opens the menu of a row in the list of links, and gives one of its choices. */
export async function inMenu(row: Locator, name: string): Promise<Locator> {
  await row.getByRole("button", { name: /^More for/ }).click();
  return row.locator(".actions").getByText(name, { exact: true });
}

/** Checks the page against WCAG 2.2 AA and axe's own best practices, in light and in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode();
    // Only colours differ between the two.
    const scoped =
      colorScheme === "dark"
        ? axe.withRules(["color-contrast", "link-in-text-block"])
        : axe.withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]);
    const found = (await scoped.analyze()).violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
    );
    expect.soft(found, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}

/** With SCREENSHOTS naming a folder, saves the page there at desktop and phone size, in light and dark. */
export async function screenshots(page: Page, name: string): Promise<void> {
  const [folder, size] = [process.env.SCREENSHOTS, page.viewportSize()];
  if (!folder || !size) return;
  for (const [device, viewport] of Object.entries({ desktop: { width: 1280, height: 800 }, phone: PHONE })) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${folder}/${name}-${device}-${colorScheme}.png`, fullPage: true });
    }
  }
  await page.setViewportSize(size);
}
