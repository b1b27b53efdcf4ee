// Making visits, and reading the pages that count them.

import { readFile } from "node:fs/promises";

import { expect, type Page } from "@playwright/test";

import type { Account, Duan, Link } from "./server";

export const FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";
const IPHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) " +
  "Version/18.5 Mobile/15E148 Safari/604.1";

/** A page fetches its figures again every five seconds. */
export const REFRESHED = { timeout: 30_000 };
/** Lets a visit say where it comes from, in `x-forwarded-for`. */
export const BEHIND_PROXY = { DUAN_TRUSTED_PROXIES: "127.0.0.1/32" };

export async function visit(duan: Duan, code: string, times = 1, headers: Record<string, string> = {}): Promise<void> {
  for (let count = 0; count < times; count++) {
    await fetch(`${duan.url}/${code}`, { redirect: "manual", headers: { "user-agent": FIREFOX, ...headers } });
  }
}

/** Waits until the sums and the kept visits both hold this many, robots included. */
export async function stored(duan: Duan, count: number): Promise<void> {
  const counts = "SELECT sum(clicks + bots)::int AS sums, (SELECT count(*)::int FROM visits) AS kept FROM link_totals";
  await expect.poll(() => duan.sql(counts), { intervals: [100] }).toEqual([{ sums: count, kept: count }]);
}

/**
 * Needs `BEHIND_PROXY`. One person in the United States clicks `/post` four times from Instagram's two hosts, and two
 * in Germany click `/letter` once each from a newsletter. So the first leads by clicks, and the second by visitors.
 */
export async function campaign(duan: Duan): Promise<{ owner: Account; post: Link; letter: Link }> {
  const owner = await duan.user();
  const post = await owner.link({ alias: "post", url: "https://shop.example/a", tags: ["social"] });
  const letter = await owner.link({ alias: "letter", url: "https://shop.example/b", tags: ["mail"] });
  const fan = { "user-agent": IPHONE, "x-forwarded-for": "8.8.8.8" };
  await visit(duan, "post", 3, { ...fan, referer: "https://l.instagram.com/" });
  await visit(duan, "post", 1, { ...fan, referer: "https://instagram.com/" });
  for (const reader of ["129.187.10.1", "129.187.10.2"]) {
    await visit(duan, "letter", 1, { "x-forwarded-for": reader, referer: "https://news.example/" });
  }
  await stored(duan, 6);
  return { owner, post, letter };
}

export const figure = (page: Page, name: string) =>
  page.locator(`.figures > div:has(dt:text-is("${name}"), dt a:text-is("${name}")) .figure`);

/** A card's rows. The text of each is its name, its visitors if they are counted, its clicks and its percentage. */
export const breakdown = (page: Page, name: string) =>
  page.locator(`section:has(h2:text-is("${name}")) .bars > li`);

export const chips = (page: Page) => page.locator(".chip strong");

export const latestVisits = (page: Page) => page.locator(".latest tbody tr");

/** The lines of a file in the Download menu. */
export async function download(page: Page, name: string): Promise<string[]> {
  const menu = page.getByRole("navigation", { name: "Download" });
  if (!(await menu.isVisible())) await page.getByRole("button", { name: "Download" }).click();
  const [file] = await Promise.all([page.waitForEvent("download"), menu.getByText(name, { exact: true }).click()]);
  await page.keyboard.press("Escape");
  return (await readFile(await file.path(), "utf8")).trimEnd().split("\r\n");
}
