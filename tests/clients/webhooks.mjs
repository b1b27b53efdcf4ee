// A receiver as people write one, with npm's standardwebhooks. webhooks.sh runs it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { Webhook, WebhookVerificationError } from "standardwebhooks";

const { BASE_URL: base, API_KEY: key } = process.env;
const browser = { "user-agent": "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0" };

const receiver = createServer(async (request, response) => {
  receiver.emit("delivery", await text(request), request.headers);
  response.end();
});
await once(receiver.listen(0, "127.0.0.1"), "listening");
after(() => receiver.close().closeAllConnections());

async function post(route, body) {
  const headers = { authorization: `Bearer ${key}` };
  const response = await fetch(`${base}/api/v1${route}`, { method: "POST", headers, body: JSON.stringify(body) });
  assert.ok(response.ok, await response.clone().text());
  return response.json();
}

/** The body and the headers that `cause` leads to. */
async function deliveryAfter(cause) {
  const [delivery] = await Promise.all([once(receiver, "delivery", { signal: AbortSignal.timeout(60_000) }), cause()]);
  return delivery;
}

const url = `http://127.0.0.1:${receiver.address().port}/`;
const { id, secret } = await post("/webhooks", { url, events: ["link.created", "link.clicked"] });

test("a new link and its click verify, and a changed body does not", async () => {
  const link = { url: "https://example.com/", alias: "go", title: '短 "🙂"\\' };
  const [body, headers] = await deliveryAfter(() => post("/links", link));
  const event = new Webhook(secret).verify(body, headers);
  assert.deepEqual([event.type, event.data.link.title], ["link.created", link.title]);
  assert.throws(() => new Webhook(secret).verify(body.replace("短", "長"), headers), WebhookVerificationError);

  const click = await deliveryAfter(() => fetch(`${base}/go`, { headers: browser, redirect: "manual" }));
  assert.equal(new Webhook(secret).verify(...click).data.visits[0].short_url, `${base}/go`);
});

test("after a change of secret both verify, and the new one does not verify what came before", async () => {
  const before = await deliveryAfter(() => post(`/webhooks/${id}/test`));
  const changed = await post(`/webhooks/${id}/secret`);
  const since = await deliveryAfter(() => post(`/webhooks/${id}/test`));
  for (const either of [secret, changed.secret]) assert.equal(new Webhook(either).verify(...since).type, "webhook.test");
  assert.throws(() => new Webhook(changed.secret).verify(...before), WebhookVerificationError);
});
