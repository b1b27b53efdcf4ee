import { expect, expectAccessible, screenshots, test } from "../support";

test("an unknown page is a 404 that leads home", async ({ page }) => {
  const response = await page.goto("/app/nowhere");
  expect(response?.status()).toBe(404);
  await expectAccessible(page);
  await screenshots(page, "not-found");
  await page.getByRole("link", { name: "Go to the start page" }).click();
  await expect(page).toHaveURL("/app/login");
});
