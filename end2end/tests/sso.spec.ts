import type { Page } from "@playwright/test";

import { test as base, expect, expectAccessible, PASSWORD, ready, screenshots, signIn } from "../support";
import { IdentityProvider } from "../support/provider";

const ADA = "ada@example.com";

const test = base.extend<{ provider: IdentityProvider; signup: string; trustEmail: boolean }>({
  signup: ["open", { option: true }],
  trustEmail: [false, { option: true }],
  provider: async ({}, use) => {
    const provider = await IdentityProvider.listen();
    await use(provider);
    provider.close();
  },
  settings: ({ provider, signup, trustEmail }, use) =>
    use({ ...provider.settings, DUAN_SIGNUP: signup, ...(trustEmail ? { DUAN_OIDC_TRUST_EMAIL: "true" } : {}) }),
});

async function allow(page: Page, subject: string): Promise<void> {
  await page.getByLabel("Subject").fill(subject);
  await page.getByRole("button", { name: "Allow" }).click();
  await page.waitForURL("**/app/**");
}

/** Starts as a new browser would, with no session here or at the provider. */
async function signOn(page: Page, subject: string): Promise<void> {
  await page.context().clearCookies();
  await page.goto("/app/sso");
  await allow(page, subject);
}

const signedInAs = (page: Page) => page.locator(".account");

test.describe("where accounts come from single sign-on alone", () => {
  test.use({ signup: "sso", timezoneId: "Asia/Taipei" });

  test("an invitation to a workspace makes an account by signing on", async ({ page, duan, provider }) => {
    provider.register(duan.url);
    provider.people.set("ada", { email: ADA, email_verified: true });
    const admin = await duan.admin();
    const { id } = await admin.api<{ id: number }>("POST", "/workspaces", { name: "Marketing" });
    await page.goto((await admin.api<{ url: string }>("POST", `/workspaces/${id}/invitations`, { role: "editor" })).url);
    await expect(page.getByLabel("Password")).toHaveCount(0);
    await page.getByRole("link", { name: "Sign in to join" }).click();
    await page.getByRole("link", { name: "single sign-on" }).click();
    await allow(page, "ada");
    await ready(page);
    await page.getByRole("button", { name: `Join as ${ADA}` }).click();
    await expect(page).toHaveURL(`/app/links?workspace=${id}`);
  });

  test("the first visit makes an account, which its subject opens whatever its email becomes", async ({ page, duan, provider }) => {
    provider.register(duan.url);
    provider.people.set("ada", { email: "Ada@example.com", email_verified: true });
    await signOn(page, "ada");
    await expect(page.getByRole("alert")).toContainText("no admin yet");
    const admin = await duan.admin();

    await page.context().clearCookies();
    await page.goto("/app/settings");
    await expectAccessible(page);
    await screenshots(page, "sign-in-sso-only");
    await page.getByRole("link", { name: "Sign in with single sign-on" }).click();
    await allow(page, "ada");
    await expect(page).toHaveURL("/app/settings");
    await expect(page.getByLabel("Time zone")).toHaveValue("Asia/Taipei");
    expect((await page.request.post("/app/fn/change-password", { form: { password: PASSWORD } })).status()).toBe(403);

    provider.people.set("ada", { email: admin.email, email_verified: true });
    await signOn(page, "ada");
    await expect(signedInAs(page)).toContainText(ADA);
    provider.people.set("namesake", { email: ADA, email_verified: true });
    await signOn(page, "namesake");
    await expect(page.getByRole("alert")).toContainText("An account with your email exists.");

    await ready(page);
    await page.getByText("Admins: sign in with a password").click();
    await page.getByLabel("Email").fill(admin.email);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByLabel("Password").press("Enter");
    await expect(signedInAs(page)).toContainText(admin.email);
  });

  test("nobody can take a colleague's email", async ({ page, duan, provider }) => {
    provider.register(duan.url);
    await duan.admin();
    provider.people.set("eve", { email: "eve@example.com" }).set("ada", { email: ADA });
    await signOn(page, "eve");
    expect((await page.request.post("/app/fn/change-email", { form: { email: ADA } })).status()).toBe(403);
    await page.goto("/app/settings");
    await expect(page.getByText("Your email came from single sign-on.")).toBeVisible();
    await screenshots(page, "settings-sso");
    await signOn(page, "ada");
    await expect(signedInAs(page)).toContainText(ADA);
  });

  test("an account that an admin made takes its owner's time zone", async ({ page, duan, provider }) => {
    provider.register(duan.url);
    provider.people.set("ada", { email: ADA, email_verified: true });
    await duan.sql("INSERT INTO users (email) VALUES ($1)", [ADA]);
    await page.goto("/app/settings");
    await page.getByRole("link", { name: "Sign in with single sign-on" }).click();
    await allow(page, "ada");
    await expect(page.getByLabel("Time zone")).toHaveValue("Asia/Taipei");
  });
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("an account with a password is joined only when its signed-in owner links it", async ({ page, duan, provider }) => {
    provider.register(duan.url, { emailInToken: true });
    provider.people.set("ada", { email: ADA, email_verified: true });
    await duan.admin(ADA);
    await signOn(page, "ada");
    await expect(page.getByRole("alert")).toContainText("An account with your email exists.");
    await screenshots(page, "sign-in-sso");

    await page.context().clearCookies();
    await signIn(page, ADA);
    await page.goto("/app/sso?link=guessed");
    await expect(page.getByRole("alert")).toContainText("cancelled or took too long");
    await page.getByRole("link", { name: "Link single sign-on" }).click();
    await allow(page, "ada");
    await expect(page.getByText("Linked", { exact: true })).toBeVisible();
    await signOn(page, "ada");
    await expect(signedInAs(page)).toContainText(ADA);

    await page.context().clearCookies();
    await signIn(page, (await duan.user()).email);
    await page.goto("/app/settings?tab=security");
    await page.getByRole("link", { name: "Link single sign-on" }).click();
    await allow(page, "ada");
    await expect(page.getByRole("alert")).toContainText("linked to another account");

    await duan.sql("INSERT INTO authenticators (user_id, secret, last_step) SELECT user_id, 'x', 0 FROM identities");
    await signOn(page, "ada");
    await expect(page).toHaveURL("/app/login/code");
    await duan.sql("UPDATE users SET state = 'deactivated'");
    await signOn(page, "ada");
    await expect(page.getByRole("alert")).toContainText("An admin has closed this account.");
  });

  test.describe("by invitation", () => {
    test.use({ signup: "invite" });

    test("a verified email joins an account made without a password, or takes up an invitation", async ({ page, duan, provider }) => {
      provider.register(duan.url);
      await signIn(page, (await duan.admin()).email);
      await expect(await page.request.post("/app/fn/invite-user", { form: { email: "bob@example.com" } })).toBeOK();
      await duan.sql("INSERT INTO users (email) VALUES ($1)", [ADA]);
      for (const [person, shown] of [
        [{}, "gave no email address"],
        [{ email: "eve@example.com", email_verified: true }, "You have no account here yet."],
        [{ email: "bob@example.com" }, "You have no account here yet."],
        [{ email: ADA, email_verified: false }, "has not verified"],
      ] as const) {
        provider.people.set("stranger", person);
        await signOn(page, "stranger");
        await expect(page.getByRole("alert")).toContainText(shown);
      }
      for (const email of [ADA, "bob@example.com"]) {
        provider.people.set(email, { email, email_verified: true });
        await signOn(page, email);
        await expect(signedInAs(page)).toContainText(email);
      }
      expect(await duan.sql("SELECT count(*)::int FROM users")).toEqual([{ count: 3 }]);
    });
  });

  for (const trustEmail of [false, true]) {
    test.describe(`${trustEmail ? "with" : "without"} DUAN_OIDC_TRUST_EMAIL`, () => {
      test.use({ signup: "invite", trustEmail });

      test(`an email that is not called verified lets ${trustEmail ? "in who is expected" : "nobody in"}`, async ({ page, duan, provider }) => {
        provider.register(duan.url);
        const admin = await duan.admin();
        await signIn(page, admin.email);
        await expect(await page.request.post("/app/fn/invite-user", { form: { email: "bob@example.com" } })).toBeOK();
        await expect(await page.request.post("/app/fn/create-user", { form: { email: ADA } })).toBeOK();
        for (const [person, isExpected] of [
          [{ email: "bob@example.com" }, true],
          [{ email: ADA, email_verified: false }, true],
          [{ email: "eve@example.com" }, false],
          [{ email: admin.email }, false],
        ] as const) {
          provider.people.set(person.email, person);
          await signOn(page, person.email);
          await expect(page).toHaveURL(trustEmail && isExpected ? "/app/links" : /\/app\/login\?sso=/);
        }
        expect(duan.log.includes("DUAN_OIDC_TRUST_EMAIL")).toBe(!trustEmail);
      });
    });
  }

  test("a token with two audiences is accepted only if duan is one of them and asked for it", async ({ page, duan, provider }) => {
    provider.register(duan.url);
    provider.people.set("ada", { email: ADA });
    await duan.admin();
    for (const [claims, lands] of [
      [{ aud: ["project", "duan"], azp: "duan" }, "/app/links"],
      [{ aud: ["project", "duan"], azp: "wiki" }, "/app/login?sso=failed"],
      [{ aud: ["project", "duan"] }, "/app/login?sso=failed"],
      [{ aud: ["project", "wiki"], azp: "duan" }, "/app/login?sso=failed"],
    ] as const) {
      provider.extraClaims = claims;
      await signOn(page, "ada");
      await expect(page).toHaveURL(lands);
    }
  });

  test("sign-on begun in two tabs works in both, and each goes on to its own page", async ({ page, context, duan, provider }) => {
    provider.register(duan.url);
    provider.people.set("ada", { email: ADA });
    await duan.admin();
    const tabs = [[page, "/app/top"], [await context.newPage(), "/app/settings"]] as const;
    for (const [tab, next] of tabs) await tab.goto(`/app/sso?next=${next}`);
    for (const [tab, next] of tabs) {
      await allow(tab, "ada");
      await expect(tab).toHaveURL(next);
    }
  });

  test("a refusal, an answer to another attempt and a provider that is down each lead back with a reason", async ({ page, duan, provider }) => {
    provider.register(duan.url);
    await page.goto("/app/sso");
    await page.getByRole("button", { name: "Deny" }).click();
    await expect(page.getByRole("alert")).toContainText("cancelled or took too long");
    await page.goto("/app/sso");
    await page.goto("/app/sso/callback?code=abc&state=another");
    await expect(page.getByRole("alert")).toContainText("cancelled or took too long");

    provider.close();
    const departure = await page.request.get("/app/sso", { maxRedirects: 0 });
    const state = new URL(departure.headers().location).searchParams.get("state");
    await page.goto(`/app/sso/callback?code=abc&state=${state}`);
    await expect(page.getByRole("alert")).toContainText("Single sign-on did not work.");
    expect(duan.log).toContain("single sign-on failed");
  });
});
