// The real binary on a database of its own.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import { expect } from "@playwright/test";
import pg from "pg";

export const PASSWORD = "correct horse battery";

const BINARY = process.env.DUAN_BIN ?? path.resolve(import.meta.dirname, "../../target/debug/duan");

export type Settings = Record<string, string>;

export interface Link {
  id: number;
  code: string;
  short_url: string;
  url: string;
  status: string;
  clicks: number;
  expires_at: string | null;
  title: string | null;
  tags: string[];
}

function postgres(): string {
  const url = process.env.DUAN_TEST_POSTGRES;
  if (!url) throw new Error("Run ./x test, or set DUAN_TEST_POSTGRES to the URL of a PostgreSQL server.");
  return url;
}

async function query(url: string, text: string, values?: unknown[]): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Record<string, unknown>>(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** An account, and the API as it sees it. */
export class Account {
  constructor(
    private readonly base: string,
    readonly email: string,
    readonly key: string,
  ) {}

  /** Calls `/api/v1` + `route`, which must succeed. */
  async api<T>(method: string, route: string, body?: object): Promise<T> {
    const headers = { authorization: `Bearer ${this.key}`, "content-type": "application/json" };
    const response = await fetch(`${this.base}/api/v1${route}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return (text ? JSON.parse(text) : undefined) as T;
  }

  link(fields: object): Promise<Link> {
    return this.api("POST", "/links", fields);
  }
}

export class Duan {
  /** `http://127.0.0.1:PORT` */
  url = "";
  /** The address that the server said to open: the setup link, on a new database. */
  printed = "";
  /** What the server has written to standard error. */
  log = "";
  private process?: ChildProcess;

  private constructor(
    private readonly database: string,
    private readonly env: Settings,
  ) {}

  /** The rate limit is off unless `settings` sets one. */
  static async start(settings: Settings = {}): Promise<Duan> {
    const database = `duan_${randomUUID().replaceAll("-", "")}`;
    await query(postgres(), `CREATE DATABASE ${database}`);
    const duan = new Duan(database, {
      DATABASE_URL: new URL(database, postgres()).href,
      DUAN_DATA_DIR: await mkdtemp(path.join(tmpdir(), "duan-")),
      DUAN_LISTEN: "127.0.0.1:0",
      DUAN_RATE_LIMIT: "off",
      ...settings,
    });
    await duan.serve();
    return duan;
  }

  private async serve(): Promise<void> {
    const server = spawn(BINARY, ["serve"], { env: this.env });
    this.process = server;
    server.stderr.on("data", (chunk: Buffer) => (this.log += chunk.toString()));
    const line = await new Promise<string>((resolve, reject) => {
      createInterface(server.stdout).once("line", resolve);
      server.once("error", reject).once("close", () => reject(new Error(`duan did not start:\n${this.log}`)));
    });
    this.printed = line.slice(line.lastIndexOf(" ") + 1);
    await expect.poll(() => this.log).toContain("listening address=");
    this.url = `http://${/listening address=(\S+)/.exec(this.log)?.[1]}`;
    await expect.poll(async () => (await fetch(`${this.url}/readyz`)).status).toBe(200);
  }

  async stop(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
    await query(postgres(), `DROP DATABASE ${this.database} WITH (FORCE)`);
    await rm(this.env.DUAN_DATA_DIR, { recursive: true });
  }

  /** Runs a command that must succeed, and gives its standard output. */
  async run(args: string[], input = ""): Promise<string> {
    const running = promisify(execFile)(BINARY, args, { env: this.env });
    running.child.stdin?.end(input);
    return (await running).stdout.trim();
  }

  sql(text: string, values?: unknown[]): Promise<Record<string, unknown>[]> {
    return query(this.env.DATABASE_URL, text, values);
  }

  /** A new account with `PASSWORD`, made from the command line. */
  user(email = "user@example.com"): Promise<Account> {
    return this.account(email, []);
  }

  admin(email = "admin@example.com"): Promise<Account> {
    return this.account(email, ["--admin"]);
  }

  private async account(email: string, flags: string[]): Promise<Account> {
    await this.run(["user", "create", email, ...flags], PASSWORD);
    return new Account(this.url, email, await this.run(["key", "create", email]));
  }
}
