// Narrowing the statistics: by a click on what they show, in the URL, and in their files.

import { expect, expectAccessible, ready, screenshots, signIn, test } from "../support";
import { BEHIND_PROXY, breakdown, campaign, chips, download, figure, stored, visit } from "../support/statistics";

test.use({ settings: BEHIND_PROXY });

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? "with JavaScript" : "without JavaScript", () => {
    test.use({ javaScriptEnabled });

    test("a bar, a country and a point in time each filter, and the URL keeps them", async ({ page, duan }) => {
      await signIn(page, (await campaign(duan)).owner.email);
      await page.goto("/app/stats");
      const [clicks, sources] = [figure(page, "Clicks"), breakdown(page, "Sources")];
      await sources.getByRole("link", { name: "Instagram" }).click();
      await expect(sources).toHaveText(["l.instagram.com1375%", "instagram.com1125%"]);
      await breakdown(page, "Devices").getByRole("link", { name: "Phone" }).click();
      await expect(page).toHaveURL("/app/stats?source=Instagram&device=mobile");
      await breakdown(page, "Systems").scrollIntoViewIfNeeded();
      await expect(chips(page).first()).toBeInViewport();
      await page.reload();
      await expect(chips(page)).toHaveText(["Instagram", "Phone"]);
      await expect(clicks).toHaveText("4");
      if (javaScriptEnabled) await expectAccessible(page);
      await screenshots(page, "filtered");

      await page.getByRole("link", { name: "Remove the filter Source: Instagram" }).click();
      await expect(page).toHaveURL("/app/stats?device=mobile");
      await expect(sources).toHaveText(["Instagram14100%"]);
      await page.goBack();
      await expect(chips(page)).toHaveText(["Instagram", "Phone"]);
      await page.getByRole("link", { name: "Clear filters" }).click();
      await expect(clicks).toHaveText("6");

      await page.locator(".world a[href$='country=DE'] path").click();
      // Only the browser knows the names of countries.
      await expect(chips(page)).toHaveText([javaScriptEnabled ? "Germany" : "DE"]);
      await expect(breakdown(page, "Links")).toHaveText([/letter22100%$/]);

      await page.locator(".sensor a").last().click();
      await expect(page).toHaveURL(/from=([\d-]+)&to=\1/);
      await expect(page.locator(".chart .bar")).toHaveCount(24);
      const hour = await page.locator(".chart .bar").evaluateAll((bars) => bars.findIndex((it) => !it.matches(".none")));
      await page.locator(".sensor a").nth(hour).click();
      await expect(chips(page)).toHaveText([/\d\d:00$/, /Germany|DE/]);
      await expect(clicks).toHaveText("2");
      await page.getByRole("link", { name: "Clear filters" }).click();
      await expect(page).toHaveURL(/stats\?from=([\d-]+)&to=\1$/);
    });

    test("a tag or a campaign filters whatever signs it has", async ({ page, duan }) => {
      const owner = await duan.user();
      const [tag, name] = ["春节 5%ca&a=b", "促销 a%20b&c+d"];
      const url = `https://example.com/?utm_campaign=${encodeURIComponent(name)}`;
      await owner.link({ alias: "both", url, tags: [tag] });
      await owner.link({ alias: "tagged", url: "https://example.com/", tags: [tag] });
      await owner.link({ alias: "plain", url: "https://example.com/" });
      for (const code of ["both", "tagged", "plain"]) await visit(duan, code);
      await stored(duan, 3);
      await signIn(page, owner.email);
      await page.goto("/app/stats");
      await breakdown(page, "Tags").getByRole("link", { name: tag }).click();
      await expect(figure(page, "Clicks")).toHaveText("2");
      await breakdown(page, "Campaigns").getByRole("link", { name }).click();
      await expect(figure(page, "Clicks")).toHaveText("1");
      await page.reload();
      await expect(chips(page)).toHaveText([tag, name]);
      await page.getByRole("link", { name: `Remove the filter Tag: ${tag}` }).click();
      await expect(chips(page)).toHaveText([name]);
      await ready(page);
      expect([...new URL(page.url()).searchParams]).toEqual([["utm_campaign", name]]);
      await expect(breakdown(page, "Links")).toHaveText([/both11100%$/]);
      expect((await download(page, "Visits")).slice(1)).toEqual([expect.stringContaining("/both,")]);
    });
  });
}

test("each file of the Download menu has the page's filters", async ({ page, duan }) => {
  await signIn(page, (await campaign(duan)).owner.email);
  await page.goto("/app/stats");
  await breakdown(page, "Countries").getByRole("link", { name: "Germany" }).click();
  await expect(chips(page)).toHaveText(["Germany"]);
  const figures = await download(page, "Figures");
  expect(figures[1]).toMatch(/^Clicks,.*,2,2$/);
  expect(figures.filter((row) => row.startsWith("Sources,"))).toEqual(["Sources,news.example,2,2"]);
  expect((await download(page, "Report by link")).slice(1)).toEqual([
    expect.stringMatching(/\/letter,.*,2,0,,2,2$/),
    expect.stringMatching(/\/post,.*,0,0,,4,0$/),
  ]);
  const reader = expect.stringMatching(/\/letter,false,news.example,news.example,DE,desktop,Firefox,Linux$/) as unknown;
  expect((await download(page, "Visits")).slice(1)).toEqual([reader, reader]);
});
