// Long work shows its progress, and goes on when its page is left.

import type { Page } from "@playwright/test";

import { type Duan, expect, expectAccessible, screenshots, signIn, test } from "../support";

const button = (within: Pick<Page, "getByRole">, name: string) => within.getByRole("button", { name, exact: true });

/** Gives an account 600 links with the tag "old". Only the first batch of a change to them goes through. */
async function linksThatStall(duan: Duan, email: string): Promise<() => Promise<unknown>> {
  const rows = Array.from({ length: 600 }, (_, n) => `c${n},https://example.com/${n},old`);
  await duan.run(["import", "-", "--user", email], ["alias,url,tags", ...rows].join("\n"));
  await duan.sql(`
    CREATE TABLE gate AS SELECT false AS is_open;
    CREATE SEQUENCE batches;
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      IF nextval('batches') > 1 THEN
        WHILE NOT (SELECT is_open FROM gate) LOOP PERFORM pg_sleep(0.1); END LOOP;
      END IF;
      RETURN NULL;
    END $$;
    CREATE TRIGGER stall BEFORE UPDATE OF tags, user_id ON links EXECUTE FUNCTION stall()`);
  return () => duan.sql("UPDATE gate SET is_open = true");
}

test("a tag's rename shows its progress, through a reload, until the list has the new name", async ({ page, duan }) => {
  const { email } = await duan.user();
  const goOn = await linksThatStall(duan, email);
  await signIn(page, email);
  await page.goto("/app/tags");
  await page.locator(".tag-list summary").click();
  await page.getByLabel("Name of the tag old").fill("新 & 5%");
  await button(page, "Rename").click();
  await expect(page.getByText("500 of 600 links")).toBeVisible();

  await page.reload();
  await expect(page.getByRole("progressbar", { name: "Renaming “old” to “新 & 5%”" })).toBeVisible();
  await screenshots(page, "job-rename");
  await expectAccessible(page);
  await goOn();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "600 links" })).toBeVisible();
});

test("a transfer shows its progress, and then how many links moved", async ({ page, duan }) => {
  const [admin, owner] = [await duan.admin(), await duan.user()];
  const goOn = await linksThatStall(duan, owner.email);
  await signIn(page, admin.email);
  await page.goto("/app/admin/users");
  await page.getByRole("link", { name: owner.email }).click();
  await page.getByLabel("New owner's email").fill(admin.email);
  await button(page, "Transfer").click();
  await button(page.getByRole("alertdialog"), "Transfer").click();
  await expect(page.getByText("500 of 600 links")).toBeVisible();
  await screenshots(page, "job-transfer");
  await goOn();
  await expect(page.getByText(`600 links now belong to ${admin.email}.`)).toBeVisible();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
});
