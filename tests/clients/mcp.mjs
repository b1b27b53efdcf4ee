// What an assistant does, through the protocol's own SDK. mcp.sh runs it.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const { BASE_URL: base, API_KEY, READ_ONLY_KEY, TEAM_KEY, TEAM } = process.env;
const browser = { "user-agent": "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0" };

async function connect(key) {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", base), { requestInit }));
  after(() => client.close());
  return client;
}

/** What a tool gives. Its text says the same, for clients that read nothing else. */
async function call(client, name, given) {
  const { isError, content, structuredContent } = await client.callTool({ name, arguments: given });
  assert.deepEqual(JSON.parse(content[0].text), structuredContent);
  assert.equal(isError, "detail" in structuredContent);
  return structuredContent;
}

const [owner, reader, team] = await Promise.all([API_KEY, READ_ONLY_KEY, TEAM_KEY].map(connect));
const made = await call(owner, "create_link", { url: "https://example.com/", alias: "茶", tags: ["tea"] });

test("it has four tools, whose schemas stand alone", async () => {
  const { tools } = await owner.listTools();
  const marked = tools.map((tool) => [tool.name, tool.annotations.readOnlyHint]);
  assert.deepEqual(marked, [["create_link", false], ["find_links", true], ["update_link", false], ["get_stats", true]]);
  const [fitsCreate] = tools.map((tool) => new AjvJsonSchemaValidator().getValidator(tool.inputSchema));
  const routed = (device) => ({ url: "https://example.com/", rules: [{ when: { device }, url: "https://example.org/" }] });
  assert.deepEqual([routed("ios"), routed("toaster"), {}].map((given) => fitsCreate(given).valid), [true, false, false]);
  await assert.rejects(owner.callTool({ name: "delete_link" }), /no tool delete_link/);
});

test("a link is changed, found and counted", async () => {
  const changed = await call(owner, "update_link", { id: made.id, title: "Tea & 茶" });
  assert.deepEqual(changed, { ...made, title: "Tea & 茶" });
  assert.deepEqual((await call(owner, "find_links", { q: "& 茶" })).items, [changed]);

  await fetch(made.short_url, { headers: browser, redirect: "manual" });
  const clicks = async (given) => (await call(owner, "get_stats", given)).clicks;
  for (let tries = 0; tries < 600 && !(await clicks({ device: ["desktop"] })); tries++) await sleep(100);
  const questions = [{ link_id: [made.id] }, { link_id: made.id }, { tag: ["tea"] }, { tag: "coffee" }, { device: ["mobile"] }];
  assert.deepEqual(await Promise.all(questions.map(clicks)), [1, 1, 1, 0, 0]);
});

test("a refusal names its cause, so that the model can do better", async () => {
  const refusals = [
    ["create_link", { url: "https://example.com/", alias: "茶" }, "alias"],
    ["update_link", { id: "first" }, "id"],
    ["find_links", { search: "tea" }, "search"],
    ["get_stats", { from: "yesterday" }, "from"],
  ];
  for (const [name, given, field] of refusals) assert.equal((await call(owner, name, given)).field, field);
});

test("a read-only key only reads", async () => {
  assert.deepEqual((await reader.listTools()).tools.map((tool) => tool.name), ["find_links", "get_stats"]);
  assert.equal((await call(reader, "find_links", {})).items.length, 1);
  assert.equal((await call(reader, "get_stats", { link_id: [made.id] })).clicks, 1);
  assert.equal((await call(reader, "create_link", { url: "https://example.com/" })).code, "forbidden");
  assert.equal((await call(reader, "update_link", { id: made.id, disabled: true })).code, "forbidden");
});

test("a workspace's key reaches that workspace alone", async () => {
  const theirs = await call(team, "create_link", { url: "https://example.com/team" });
  assert.equal(theirs.workspace_id, Number(TEAM));
  assert.deepEqual((await call(team, "find_links", {})).items, [theirs]);
  assert.match(owner.getInstructions(), new RegExp(`"id":${TEAM}\\b`));
  assert.deepEqual((await call(owner, "find_links", { workspace_id: theirs.workspace_id })).items, [theirs]);
  assert.equal((await call(team, "get_stats", { link_id: [made.id, theirs.id] })).clicks, 0);
  const outside = [
    ["update_link", { id: made.id, disabled: true }],
    ["get_stats", { link_id: [made.id] }],
    ["find_links", { workspace_id: made.workspace_id }],
    ["create_link", { url: "https://example.com/", workspace_id: made.workspace_id }],
  ];
  for (const [name, given] of outside) assert.equal((await call(team, name, given)).code, "not_found");
});

test("a wrong key gets no further than the door", () => assert.rejects(connect("wrong"), { code: 401 }));
