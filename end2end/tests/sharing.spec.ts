// Statistics for someone who has their address and no account.

import type { Page } from "@playwright/test";

import { expect, expectAccessible, ready, screenshots, signIn, test } from "../support";
import { BEHIND_PROXY, breakdown, campaign, chips, figure } from "../support/statistics";

test.use({ settings: BEHIND_PROXY });

/** Shares the statistics that `page` shows, and gives their address. */
async function share(page: Page, password = ""): Promise<string> {
  await page.getByRole("link", { name: "Share statistics" }).click();
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Create address" }).click();
  return page.locator(".shared-pages code").innerText();
}

test("a shared tag shows its figures and nothing private, until it is revoked", async ({ page, duan, newPage }) => {
  const { owner, letter } = await campaign(duan);
  await signIn(page, owner.email);
  await page.goto("/app/stats?tag=social");
  const address = await share(page);

  const reader = await newPage();
  const html = await (await reader.goto(address))?.text();
  await expect(reader.getByRole("heading", { level: 1 })).toContainText("social");
  await expect(reader.locator(".figure")).toHaveText(["4", "1"]);
  await expect(reader.locator("meta[name=robots]")).toHaveAttribute("content", /noindex/);
  await breakdown(reader, "Sources").getByRole("link", { name: "Instagram" }).click();
  await breakdown(reader, "Sources").getByRole("link", { name: "l.instagram.com" }).click();
  await expect(figure(reader, "Clicks")).toHaveText("3");
  for (const secret of ["shop.example", owner.email, "Latest visits", "/app/download", "/letter"]) {
    expect(`${html}${await reader.content()}`).not.toContain(secret);
  }
  await reader.goto(`${address}?link_id=${letter.id}`);
  await expect(figure(reader, "Clicks")).toHaveText("0");
  expect(await reader.content()).not.toContain("/letter");

  await page.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("Nothing is shared yet.")).toBeVisible();
  expect((await reader.goto(address))?.status()).toBe(404);
  await expect(reader.getByText("This page is no longer shared")).toBeVisible();
});

test("a shared link asks for its password, with JavaScript or without", async ({ page, duan, newPage }) => {
  const { owner, post } = await campaign(duan);
  await signIn(page, owner.email);
  await page.goto(`/app/links/${post.id}`);
  const address = await share(page, "open sesame");

  for (const javaScriptEnabled of [true, false]) {
    const reader = await newPage({ javaScriptEnabled });
    expect(await (await reader.goto(`${address}?device=mobile`))?.text()).not.toMatch(/Instagram|\/post/);
    const password = reader.getByLabel("Password");
    await password.fill("a wrong guess");
    await password.press("Enter");
    await expect(reader.getByRole("alert")).toContainText(/password/i);
    await ready(reader);
    if (javaScriptEnabled) await expectAccessible(reader);
    await screenshots(reader, "shared-locked");
    await password.fill("open sesame");
    await password.press("Enter");
    await expect(figure(reader, "Clicks")).toHaveText("4");
    await expect(chips(reader)).toHaveText(["Phone"]);
    expect(await (await reader.reload())?.text()).not.toContain("shop.example");
    await expect(reader.getByRole("heading", { level: 1 })).toContainText("/post");
  }
});

test("any tag can be shared, under its name as it was typed, and Back keeps the filters", async ({ page, duan }) => {
  const user = await duan.user();
  await user.link({ url: "https://example.com/", tags: ["q1 & 新"] });
  await signIn(page, user.email);
  await page.goto("/app/stats?country=DE");
  await page.getByRole("link", { name: "Share statistics" }).click();
  await page.getByLabel("What to share").selectOption("tag:q1 & 新");
  await page.getByRole("button", { name: "Create address" }).click();
  const address = await page.locator(".shared-pages code").innerText();
  await page.getByRole("link", { name: "Back to the statistics" }).click();
  await expect(page).toHaveURL(/country=DE/);
  await page.goto(address);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("q1 & 新");
});

test("sharing from a filtered page warns that the filters stay behind", async ({ page, duan }) => {
  const { owner, letter } = await campaign(duan);
  await signIn(page, owner.email);
  for (const [from, warnings] of [
    ["/app/stats?tag=social", 0],
    [`/app/links/${letter.id}`, 0],
    ["/app/stats?tag=social&tag=mail", 1],
    ["/app/stats?tag=social&country=DE", 1],
    [`/app/links/${letter.id}?country=DE`, 1],
  ] as const) {
    await page.goto(from);
    await page.getByRole("link", { name: "Share statistics" }).click();
    await expect(page.getByLabel("What to share")).toBeVisible();
    await expect(page.getByText("Your filters are not shared.")).toHaveCount(warnings);
  }
  await screenshots(page, "share-filtered");
});
