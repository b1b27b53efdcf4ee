// What a Shlink client does, through the SDK that Shlink's web client is built on. shlink.sh runs it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ShlinkApiClient } from "@shlinkio/shlink-js-sdk";
import { ErrorType } from "@shlinkio/shlink-js-sdk/api-contract";
import { FetchHttpClient } from "@shlinkio/shlink-js-sdk/fetch";

const { BASE_URL: baseUrl, API_KEY: apiKey } = process.env;
const shlink = new ShlinkApiClient(new FetchHttpClient(), { baseUrl, apiKey });
const codes = async (query) => (await shlink.listShortUrls(query)).data.map((link) => link.shortCode);
const browser = { "user-agent": "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0" };

async function until(holds) {
  for (let tries = 0; tries < 600 && !(await holds()); tries++) await sleep(100);
}

test("the server is healthy and has one default domain", async () => {
  assert.equal((await shlink.health()).status, "pass");
  const { data } = await shlink.listDomains();
  assert.deepEqual(data.map((entry) => [entry.domain, entry.isDefault]), [[new URL(baseUrl).host, true]]);
});

test("a short URL is made, followed, counted, edited and deleted", async () => {
  const made = await shlink.createShortUrl({ longUrl: "https://example.com/a", title: "A", tags: ["one"] });
  assert.deepEqual(await shlink.getShortUrl(made), made);

  const visit = await fetch(`${made.shortUrl}?from=mail`, { redirect: "manual", headers: browser });
  assert.equal(visit.headers.get("location"), "https://example.com/a?from=mail");
  await until(async () => (await shlink.getShortUrl(made)).visitsSummary.total);
  const once = { total: 1, nonBots: 1, bots: 0 };
  assert.deepEqual((await shlink.getShortUrl(made)).visitsSummary, once);
  assert.deepEqual((await shlink.getVisitsOverview()).nonOrphanVisits, once);

  const changes = { longUrl: "https://example.com/b", title: null, maxVisits: 5, validUntil: "2099-01-01T08:00:00+08:00" };
  const edited = await shlink.updateShortUrl(made, changes);
  assert.deepEqual([edited.longUrl, edited.title, edited.tags], ["https://example.com/b", null, ["one"]]);
  assert.deepEqual(edited.meta, { validSince: null, validUntil: "2099-01-01T00:00:00+00:00", maxVisits: 5 });

  await shlink.deleteShortUrl(made);
  await assert.rejects(shlink.getShortUrl(made), { type: ErrorType.INVALID_SHORTCODE, status: 404 });
});

test("short URLs are paged, searched, filtered and ordered", async () => {
  for (const [customSlug, tags] of [["pear", ["fruit", "green"]], ["apple", ["fruit"]], ["leek", ["green"]]]) {
    await shlink.createShortUrl({ longUrl: `https://example.com/${customSlug}`, customSlug, tags });
  }
  assert.deepEqual(await codes(), ["leek", "apple", "pear"]);
  assert.deepEqual(await codes({ orderBy: { field: "shortCode", dir: "ASC" } }), ["apple", "leek", "pear"]);
  assert.deepEqual(await codes({ searchTerm: "PPL" }), ["apple"]);
  assert.deepEqual(await codes({ tags: ["fruit", "green"] }), ["leek", "apple", "pear"]);
  assert.deepEqual(await codes({ tags: ["fruit", "green"], tagsMode: "all" }), ["pear"]);
  assert.deepEqual(await codes({ excludeTags: ["green"] }), ["apple"]);
  const { data, pagination } = await shlink.listShortUrls({ page: "2", itemsPerPage: 2 });
  assert.equal(data[0].shortCode, "pear");
  assert.deepEqual(pagination, { currentPage: 2, pagesCount: 2, itemsPerPage: 2, itemsInCurrentPage: 1, totalItems: 3 });
});

test("tags are listed, counted, renamed and deleted", async () => {
  const stats = (await shlink.tagsStats()).data.map((entry) => [entry.tag, entry.shortUrlsCount]);
  assert.deepEqual(stats, [["fruit", 2], ["green", 2]]);
  await assert.rejects(shlink.editTag({ oldName: "fruit", newName: "green" }), { type: ErrorType.TAG_CONFLICT });
  await assert.rejects(shlink.editTag({ oldName: "nuts", newName: "seeds" }), { type: ErrorType.TAG_NOT_FOUND });
  await shlink.editTag({ oldName: "fruit", newName: "sweet" });
  await shlink.deleteTags(["green"]);
  assert.deepEqual((await shlink.listTags()).data, ["sweet"]);
});

test("visits are listed, paged, chosen and deleted", async () => {
  const longUrl = "https://example.com/visited";
  const post = await shlink.createShortUrl({ longUrl, customSlug: "post", tags: ["春 & 5%"] });
  const letter = await shlink.createShortUrl({ longUrl, customSlug: "letter" });
  const phone = "Mozilla/5.0 (Linux; Android 15; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36";
  const began = new Date(Date.now() - 1000).toISOString();
  for (const [{ shortUrl }, headers] of [
    [post, { "user-agent": phone, referer: "https://news.example/story", "x-forwarded-for": "8.8.8.8" }],
    [post, { "user-agent": "curl/8.14.1" }],
    [post, browser],
    [letter, browser],
  ]) {
    await fetch(shortUrl, { redirect: "manual", headers });
  }
  const total = async (listing) => (await listing).pagination.totalItems;
  await until(async () => (await total(shlink.getShortUrlVisits(letter))) === 1);
  await until(async () => (await shlink.getShortUrl(letter)).visitsSummary.total === 1);

  const { data } = await shlink.getShortUrlVisits(post);
  const [direct, robot, referred] = data;
  assert.deepEqual(data.map((visit) => visit.potentialBot), [false, true, false]);
  assert.deepEqual([direct.referer, direct.visitLocation, direct.visitedUrl], ["", null, post.shortUrl]);
  assert.match(direct.userAgent, /Linux.*Firefox/);
  assert.deepEqual([referred.referer, referred.visitLocation.countryCode], ["https://news.example/", "US"]);
  assert.match(referred.userAgent, /Android.*Chrome.*Mobile/);
  assert.ok(Date.parse(referred.date) >= Date.parse(began), referred.date);

  const listed = async (query) => (await shlink.getShortUrlVisits(post, query)).data;
  assert.deepEqual(await listed({ excludeBots: true }), [direct, referred]);
  assert.deepEqual(await listed({ startDate: referred.date, endDate: direct.date }), [direct, robot, referred]);
  assert.deepEqual(await listed({ endDate: "2025-01-01T00:00:00+08:00" }), []);
  assert.deepEqual(await listed({ startDate: "2099-01-01T00:00:00+08:00" }), []);
  assert.deepEqual(await shlink.getShortUrlVisits(post, { page: 2, itemsPerPage: 2 }), {
    data: [referred],
    pagination: { currentPage: 2, pagesCount: 2, itemsPerPage: 2, itemsInCurrentPage: 1, totalItems: 3 },
  });

  assert.deepEqual((await shlink.getTagVisits(encodeURIComponent("春 & 5%"))).data, data);
  assert.equal(await total(shlink.getDomainVisits("DEFAULT")), 4);
  assert.equal(await total(shlink.getNonOrphanVisits({ excludeBots: true })), 3);
  assert.deepEqual((await shlink.getOrphanVisits()).data, []);
  await assert.rejects(shlink.getTagVisits("nuts"), { type: ErrorType.TAG_NOT_FOUND, status: 404 });
  await assert.rejects(shlink.getDomainVisits("other.example"), { type: ErrorType.DOMAIN_NOT_FOUND, status: 404 });

  assert.deepEqual(await shlink.deleteShortUrlVisits(post), { deletedVisits: 3 });
  assert.deepEqual(await listed(), []);
  assert.equal((await shlink.getShortUrl(post)).visitsSummary.total, 0);
  assert.deepEqual((await shlink.getNonOrphanVisits()).data.map((visit) => visit.visitedUrl), [letter.shortUrl]);
});

test("refusals have the types that clients look for", async () => {
  const taken = shlink.createShortUrl({ longUrl: "https://example.com/other", customSlug: "pear" });
  await assert.rejects(taken, { type: ErrorType.INVALID_SLUG, status: 400, customSlug: "pear" });
  const invalid = shlink.createShortUrl({ longUrl: "not a url" });
  await assert.rejects(invalid, { type: ErrorType.INVALID_ARGUMENT, status: 400, invalidElements: ["longUrl"] });
  const stranger = new ShlinkApiClient(new FetchHttpClient(), { baseUrl, apiKey: crypto.randomUUID() });
  await assert.rejects(stranger.listTags(), { type: ErrorType.INVALID_API_KEY, status: 401 });
});
