// A link's figures, from before its first click to their reset.

import { expect, signIn, test } from "../support";
import { BEHIND_PROXY, campaign, figure, latestVisits, REFRESHED, stored, visit } from "../support/statistics";

test.use({ settings: BEHIND_PROXY });

test("a new link waits for its first visit, which Try is not", async ({ page, duan, destination }) => {
  const owner = await duan.user();
  const link = await owner.link({ alias: "new", url: `${destination}/new` });
  await signIn(page, owner.email);
  await page.goto(`/app/links/${link.id}`);
  const range = page.getByRole("navigation", { name: "Period" }).locator("[aria-current]");
  await expect(range).toHaveText("Today");
  await expect(page.getByText("Send the link to someone")).toBeVisible();

  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Try" }).click();
  await expect(await opened).toHaveURL(`${destination}/new`);
  await (await opened).close();
  await visit(duan, "new", 1, { "x-forwarded-for": "8.8.8.8", referer: "https://t.co/a" });
  await expect(latestVisits(page)).toHaveText([/X.*United StatesDesktopFirefoxLinux$/], REFRESHED);
  // The journal keeps its order, so a click by Try would have been stored by now.
  await stored(duan, 1);

  await duan.sql("UPDATE links SET created_at = now() - interval '10 days'");
  await page.goto(`/app/links/${link.id}?from=2025-01-01&to=2025-01-31`);
  await expect(page.getByText("No clicks in this period")).toBeVisible();
  await page.getByRole("link", { name: "Show all time" }).click();
  await expect(range).toHaveText("All time");
  await expect(figure(page, "Clicks")).toHaveText("1");
  await page.goto(`/app/links/${link.id}`);
  await expect(range).toHaveText("30 days");
});

test("a reset erases one link's figures, and its history says so", async ({ page, duan }) => {
  const { owner, post } = await campaign(duan);
  await signIn(page, owner.email);
  await page.goto(`/app/links/${post.id}`);
  await expect(latestVisits(page)).toHaveCount(4);
  await page.getByRole("button", { name: "Reset statistics" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Reset statistics" }).click();
  await expect(page.getByText("The statistics start again from now.")).toBeVisible();
  await expect(page.locator(".figure")).toHaveText(["0", "0", "0"]);
  await expect(latestVisits(page)).toHaveCount(0);

  await page.goto(`/app/links/${post.id}/edit`);
  await expect(page.locator(".revisions > li")).toHaveText([/^Statistics reset4.*0.*user@example.com$/]);
  await page.goto("/app/stats");
  await expect(page.locator(".figure")).toHaveText(["2", "2"]);
  await expect(latestVisits(page)).toHaveText([/letter/, /letter/]);
});
