// Who leads by clicks need not lead by visitors.

import { expect, signIn, test } from "../support";
import { BEHIND_PROXY, breakdown, campaign, chips, figure } from "../support/statistics";

test.use({ settings: BEHIND_PROXY });

test("the cards and the tags are ranked by clicks or by visitors", async ({ page, duan }) => {
  await signIn(page, (await campaign(duan)).owner.email);
  await page.goto("/app/stats");
  await expect(figure(page, "Clicks")).toHaveText("6");
  await expect(figure(page, "Visitors")).toHaveText("3");
  await expect(breakdown(page, "Sources")).toHaveText(["Instagram1467%", "news.example2233%"]);
  await page.locator(".figures").getByRole("link", { name: "Visitors" }).click();
  await expect(page).toHaveURL("/app/stats?by=visitors");
  await expect(breakdown(page, "Sources")).toHaveText(["news.example2267%", "Instagram1433%"]);
  await expect(page.getByRole("img", { name: "Visitors over time" })).toBeVisible();
  await page.locator(".bars-head").first().getByRole("link", { name: "Clicks" }).click();
  await expect(breakdown(page, "Countries")).toHaveText([/United States1467%/, /Germany2233%/]);

  await page.goto("/app/tags");
  const tags = page.locator(".tag-list > li");
  await expect(tags).toHaveText([/^social141 link/, /^mail221 link/]);
  await page.getByRole("link", { name: "Visitors" }).click();
  await expect(tags).toHaveText([/^mail/, /^social/]);
  await page.getByRole("link", { name: "7 days" }).click();
  await expect(page).toHaveURL(/days=7/);
  await tags.getByRole("link", { name: "mail" }).click();
  await expect(page).toHaveURL("/app/stats?days=7&tag=mail");
  await expect(chips(page)).toHaveText(["mail"]);
  await expect(figure(page, "Visitors")).toHaveText("2");
});
