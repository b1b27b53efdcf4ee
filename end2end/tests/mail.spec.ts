import type { Page } from "@playwright/test";

import { test as base, expect, expectAccessible, PASSWORD, screenshots, signIn } from "../support";
import { type Mail, Mailbox } from "../support/mailbox";

const ADA = "ada@example.com";

const test = base.extend<{ mailbox: Mailbox }>({
  mailbox: async ({}, use) => {
    const mailbox = await Mailbox.listen();
    await use(mailbox);
    await mailbox.close();
  },
  settings: ({ mailbox }, use) => use({ ...mailbox.settings, DUAN_SIGNUP: "invite" }),
});

const linkIn = (mail: Mail) => /http:\S+/.exec(mail.text)?.[0] ?? "";

async function invite(page: Page, email: string): Promise<{ url: string; mailed: boolean }> {
  const response = await page.request.post("/app/fn/invite-user", { form: { email } });
  return (await response.json()) as { url: string; mailed: boolean };
}

test("a forgotten password is reset by a mailed link that works once", async ({ page, duan, mailbox }) => {
  await duan.user(ADA);
  for (const email of ["nobody@example.com", ADA]) {
    await page.goto("/app/login");
    await page.getByRole("link", { name: "Forgot your password?" }).click();
    await expect(page.getByRole("button", { name: "Send the link" })).toBeVisible();
    await page.getByLabel("Email").fill(email);
    await page.getByRole("button", { name: "Send the link" }).click();
    await expect(page.getByText("If that email has an account")).toBeVisible();
  }
  await expectAccessible(page);
  await screenshots(page, "forgot");
  const mail = await mailbox.next();
  expect(mail).toMatchObject({ to: ADA, subject: "Set your password for duan" });

  await page.goto(linkIn(mail));
  await expectAccessible(page);
  await screenshots(page, "reset");
  await page.getByLabel("New password").fill("an entirely new one");
  await page.getByRole("button", { name: "Set password" }).click();
  await expect(page).toHaveURL("/app/links");
  await page.goto(linkIn(mail));
  await expect(page.getByText("This link has been used or has expired.")).toBeVisible();
  expect(mailbox.unread).toEqual([]);
  await expectAccessible(page);
  await screenshots(page, "reset-spent");
  await page.getByRole("link", { name: "Get a new link" }).click();
  await expect(page.getByRole("button", { name: "Send the link" })).toBeVisible();
});

test("a reset leads on to the page that was asked for, in whichever browser the mail is read", async ({ page, newPage, duan, mailbox }) => {
  const wanted = "/app/links?tag=spring%20sale&q=C%2B%2B%20%26%20%E7%9F%AD";
  await duan.user(ADA);
  await page.goto(wanted);
  await page.getByRole("link", { name: "Forgot your password?" }).click();
  await expect(page.getByRole("button", { name: "Send the link" })).toBeVisible();
  await page.getByLabel("Email").fill(ADA);
  await page.getByRole("button", { name: "Send the link" }).click();

  const phone = await newPage();
  await phone.goto(linkIn(await mailbox.next()));
  await phone.getByLabel("New password").fill("an entirely new one");
  await phone.getByRole("button", { name: "Set password" }).click();
  await expect(phone).toHaveURL(duan.url + wanted);
});

test("reset mails come in the reader's language, and only three at once", async ({ request, duan, mailbox }) => {
  await duan.user(ADA);
  const ask = () => request.post("/app/fn/forgot-password", { form: { email: ADA }, headers: { "accept-language": "zh-TW" } });
  const statuses = (await Promise.all([ask(), ask(), ask(), ask()])).map((response) => response.status());
  expect(statuses.sort()).toEqual([200, 200, 200, 429]);
  expect((await mailbox.next()).subject).toBe("設定你在 duan 的密碼");
});

test("an invitation is mailed, and a change of email is told to the old one", async ({ page, newPage, duan, mailbox }) => {
  await signIn(page, (await duan.admin()).email);
  const invitation = await invite(page, ADA);
  const mail = await mailbox.next();
  expect([invitation.mailed, mail.to, linkIn(mail)]).toEqual([true, ADA, invitation.url]);

  const ada = await newPage();
  await ada.goto(invitation.url);
  await expect(ada.getByLabel("Email")).toHaveValue(ADA);
  await ada.getByLabel("Password").fill(PASSWORD);
  await ada.getByRole("button", { name: "Create account" }).click();
  await expect(ada).toHaveURL("/app/links");
  await ada.request.post("/app/fn/change-email", { form: { email: "new@example.com", current_password: PASSWORD } });
  expect(await mailbox.next()).toMatchObject({ to: ADA, text: expect.stringContaining("new@example.com") });
});

test("with the mail server down, an admin still gets the link to copy", async ({ page, duan, mailbox }) => {
  await signIn(page, (await duan.admin()).email);
  await mailbox.close();
  const invitation = await invite(page, ADA);
  expect(invitation).toMatchObject({ url: expect.stringContaining("/app/signup?token="), mailed: false });
  await expect.poll(() => duan.log).toContain("a mail was not sent");
  expect(duan.log).not.toMatch(/p(@|%40)ss/);
});

test("admins get one mail for a link's reports, and it names no reported address", async ({ page, duan, mailbox }) => {
  const admin = await duan.admin();
  await signIn(page, admin.email);
  await page.request.post("/app/fn/create-link", { form: { url: "https://bad.example/login", alias: "prize" } });
  for (const reason of ["phishing", "spam"]) {
    await page.request.post("/api/v1/reports", { data: { short_url: new URL("/prize", page.url()).href, reason } });
  }
  const mail = await mailbox.next();
  expect(mail).toMatchObject({ to: admin.email, text: expect.stringContaining("/app/admin/reports") });
  expect(mail.text).not.toMatch(/bad\.example|prize/);
  await invite(page, ADA);
  expect((await mailbox.next()).to).toBe(ADA);
});

test("an invitation to a workspace is mailed, and leads to its page", async ({ page, duan, mailbox }) => {
  const owner = await duan.user("owner@example.com");
  const { id } = await owner.api<{ id: number }>("POST", "/workspaces", { name: "市场 & Co" });
  expect(await owner.api("POST", `/workspaces/${id}/invitations`, { role: "viewer", email: ADA })).toMatchObject({ mailed: true });
  const mail = await mailbox.next();
  expect(mail.to).toBe(ADA);
  await page.goto(linkIn(mail));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Join “市场 & Co”");
  await expect(page.getByText("for people who have an account here")).toBeVisible();
});
