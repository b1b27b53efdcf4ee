// `npm run screenshots` takes the pictures in docs/images from a real server with made-up links and visitors.

import path from "node:path";

import { type Duan, expect, type Link, PHONE, signIn, test } from "../support";
import { BEHIND_PROXY, figure, stored } from "../support/statistics";

const DAYS = 30;
const SPRING = "utm_source=newsletter&utm_medium=email&utm_campaign=spring";
const MEMBERS = ["mei@example.com", "support@example.com", "events@example.com"];
const IN_TWO_MONTHS = new Date(Date.now() + 60 * 86_400_000).toISOString();
const STORES = [
  { when: { device: "ios" }, url: "https://apps.example/ios/acme" },
  { when: { device: "android" }, url: "https://apps.example/android/acme" },
];
/** Oldest first: the age in days, the clicks on a usual day, and the link. */
const LINKS: [number, number, object][] = [
  [29, 30, { alias: "launch", title: "Launch announcement", url: "https://example.com/blog/introducing-2.0", tags: ["news"] }],
  [27, 7, { alias: "jira", title: "Any ticket by its number", url: "https://tickets.example/browse/{path}", forward_path: true, tags: ["internal"] }],
  [24, 3, { alias: "hiring", title: "We are hiring", url: "https://careers.example/open-positions", tags: ["team", "social"] }],
  [21, 6, { alias: "menu", title: "Menu for the table cards", url: "https://files.example/cafe/menu.pdf", tags: ["print"] }],
  [18, 0, { alias: "roadmap", title: "Roadmap for next year", url: "https://wiki.example/product/roadmap", members_only: true, tags: ["internal"] }],
  [15, 12, { alias: "get", title: "Get the app", url: "https://example.com/download", rules: STORES, tags: ["print", "social"] }],
  [12, 0, { alias: "press", title: "Press kit", url: "https://files.example/press/kit.zip", password: "under embargo", tags: ["news"] }],
  [9, 9, { alias: "春节", title: "春节活动报名", url: "https://events.example/zh/spring-festival", tags: ["events"] }],
  [6, 5, { alias: "webinar", title: "Webinar: what is new", url: "https://meet.example/r/8271-4410", expires_at: IN_TWO_MONTHS, tags: ["events"] }],
  [4, 14, { alias: "spring/shoes", title: "Spring sale: shoes", url: `https://shop.example/sale/shoes?${SPRING}`, tags: ["spring", "email"] }],
  [2, 11, { alias: "spring/bags", title: "Spring sale: bags", url: `https://shop.example/sale/bags?${SPRING}`, tags: ["spring", "email"] }],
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
                  UPDATE visits_kept SET since = since - interval '${DAYS} days'`);
  for (const [index, { id }] of links.entries()) {
    await duan.sql(`UPDATE links SET created_at = created_at - interval '${LINKS[index][0]} days' WHERE id = ${id}`);
  }
  for (let day = 1; day <= DAYS; day++) {
    for (const [index, link] of links.entries()) {
      const [age, busy] = LINKS[index];
      if (day < DAYS - age) continue;
      const visits = busy * (0.5 + day / DAYS + 0.4 * Math.sin(day * 0.9 + index) + random() * 0.5);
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
  viewport: { width: 1440, height: 900 },
  deviceScaleFactor: 1.25,
});

test("the README's pictures", async ({ page, duan, newPage }) => {
  test.setTimeout(600_000);
  const file = (name: string) => ({ path: path.resolve(import.meta.dirname, `../../docs/images/${name}.png`) });
  const admin = await duan.admin();
  const team = await admin.api<{ id: number }>("POST", "/workspaces", { name: "Marketing" });
  await admin.api("PATCH", `/workspaces/${team.id}`, { everyone: "editor" });
  await admin.api("POST", "/admin/domains", { host: "acme.example" });
  const members = [];
  for (const email of MEMBERS) members.push(await duan.user(email));
  const links = [];
  for (const [index, [, , fields]] of LINKS.entries()) {
    links.push(await members[index % members.length].link({ ...fields, workspace_id: team.id }));
  }
  await spendAMonth(duan, links);

  const dashboard = `/app/links?workspace=${team.id}`;
  await signIn(page, MEMBERS[0]);
  await page.goto(dashboard);
  await page.screenshot(file("dashboard"));
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 1280, height: 1010 });
  await page.goto(`/app/links/${links[0].id}`);
  await expect(figure(page, "Visitors")).toHaveText(/\d/);
  await page.screenshot(file("statistics"));

  const phone = await newPage({ viewport: PHONE, locale: "zh-CN", isMobile: true, deviceScaleFactor: 2 });
  await signIn(phone, MEMBERS[0]);
  await phone.goto(dashboard);
  await phone.screenshot(file("phone-zh"));
});
