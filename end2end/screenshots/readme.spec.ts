// `npm run screenshots` takes the pictures in docs/images from a real server with made-up links and visitors.

import path from "node:path";

import { type Duan, expect, type Link, PHONE, signIn, test } from "../support";
import { BEHIND_PROXY, figure, stored } from "../support/statistics";

const DAYS = 30;
const LINKS = [
  { alias: "hiring", title: "We are hiring", url: "https://example.org/careers/open-positions", tags: ["team"], busy: 3 },
  { alias: "menu", title: "Menu for the table cards", url: "https://example.net/cafe/menu.pdf", tags: ["print"], busy: 6 },
  { alias: "春节", title: "春节活动报名", url: "https://example.com/zh/events/spring-festival", tags: ["events"], busy: 9 },
  { alias: "launch", title: "Launch announcement", url: "https://example.com/blog/introducing-2.0", tags: ["news"], busy: 30 },
];
const AGENTS = [
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1",
  "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36",
  "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:140.0) Gecko/20100101 Firefox/140.0",
];
const REFERRERS = ["https://news.example.com/", "", "https://l.instagram.com/", "https://t.co/", "https://weibo.com/"];
/** In the United States, Germany, China, Japan, Brazil and Australia. */
const NETWORKS = ["8.8.8", "129.187.10", "202.96.128", "133.11.0", "200.160.2", "139.130.4"];

let seed = 7;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const favouringTheFirst = (choices: string[]) => choices[Math.floor(random() ** 2 * choices.length)];
const count = async (duan: Duan, query: string) => Number(Object.values((await duan.sql(query))[0])[0]);

/** Each day's visitors come now; once their clicks are stored, all stored days move one back. */
async function spendAMonth(duan: Duan, links: Link[]): Promise<void> {
  let sent = 0;
  // The server makes partitions only for the days on which it sees visits.
  await duan.sql(`CREATE TABLE earlier_visits PARTITION OF visits DEFAULT;
                  UPDATE visits_kept SET since = since - interval '${DAYS} days';
                  UPDATE links SET created_at = created_at - interval '${DAYS - 1} days'`);
  for (let day = 1; day <= DAYS; day++) {
    for (const [index, link] of links.entries()) {
      const visits = LINKS[index].busy * (0.5 + day / DAYS + 0.4 * Math.sin(day * 0.9 + index) + random() * 0.5);
      for (let visit = 0; visit < visits; visit++, sent++) {
        const headers = {
          "user-agent": favouringTheFirst(AGENTS),
          referer: favouringTheFirst(REFERRERS),
          "x-forwarded-for": `${favouringTheFirst(NETWORKS)}.${1 + Math.floor(random() * 3)}`,
        };
        await fetch(`${duan.url}/${link.code}`, { redirect: "manual", headers });
      }
    }
    await stored(duan, sent);
    await duan.sql("UPDATE click_batches SET at = at - interval '1 hour'");
    await expect.poll(() => count(duan, "SELECT count(*) FROM click_batches"), { intervals: [100] }).toBe(0);
    if (day === DAYS) break;
    // In two steps, so that no row lands on one that has yet to move.
    await duan.sql("UPDATE click_days SET day = -day; UPDATE click_days SET day = -day - 1");
    // A visitor has another hash on each day.
    await duan.sql("UPDATE visits SET at = at - interval '1 day', visitor = hashint8extended(visitor, 0)");
  }
}

test.use({
  settings: { ...BEHIND_PROXY, DUAN_BASE_URL: "http://go.example" },
  viewport: { width: 1280, height: 830 },
  deviceScaleFactor: 1.5,
});

test("the README's pictures", async ({ page, duan, newPage }) => {
  test.setTimeout(600_000);
  const file = (name: string) => ({ path: path.resolve(import.meta.dirname, `../../docs/images/${name}.png`) });
  const user = await duan.user("mei@example.com");
  const links = [];
  for (const { alias, title, url, tags } of LINKS) links.push(await user.link({ alias, title, url, tags }));
  await spendAMonth(duan, links);

  await signIn(page, user.email);
  await page.screenshot(file("dashboard"));
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 1280, height: 1010 });
  await page.goto(`/app/links/${links[3].id}`);
  await expect(figure(page, "Visitors")).toHaveText(/\d/);
  await page.screenshot(file("statistics"));

  const phone = await newPage({ viewport: PHONE, locale: "zh-CN", isMobile: true, deviceScaleFactor: 2 });
  await signIn(phone, user.email);
  await phone.screenshot(file("phone-zh"));
});
