// Pebble, a real ACME server, with its DNS server.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";

import { expect } from "@playwright/test";

import type { Settings } from "./server";
import type { Authority } from "./tls";

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export class Pebble {
  private constructor(
    private readonly processes: ChildProcess[],
    private readonly dnsControl: string,
    /** What makes duan serve `duan.test` with this authority's certificates. */
    readonly settings: Settings,
  ) {}

  /** Every name leads to duan at first. */
  static async start(authority: Authority): Promise<Pebble> {
    const [acme, dns, control, httpPort, tlsPort] = await freePorts(5);
    const [certificate, privateKey, config] = ["server.pem", "server.key", "pebble.json"].map((name) => authority.file(name));
    const listenAddress = `127.0.0.1:${acme}`;
    await writeFile(config, JSON.stringify({ pebble: { listenAddress, certificate, privateKey, httpPort, tlsPort } }));
    const unused = ["-http01", "", "-https01", "", "-tlsalpn01", "", "-defaultIPv6", ""];
    const env = { ...process.env, PEBBLE_VA_NOSLEEP: "1" };
    const processes = [
      spawn("pebble-challtestsrv", [...unused, "-dns01", `127.0.0.1:${dns}`, "-management", `127.0.0.1:${control}`], { stdio: "ignore" }),
      spawn("pebble", ["-config", config, "-dnsserver", `127.0.0.1:${dns}`], { stdio: "ignore", env }),
    ];
    const pebble = new Pebble(processes, `http://127.0.0.1:${control}`, {
      DUAN_BASE_URL: `https://duan.test:${tlsPort}`,
      DUAN_LISTEN: `127.0.0.1:${httpPort}`,
      DUAN_TLS_LISTEN: `127.0.0.1:${tlsPort}`,
      DUAN_ACME_DIRECTORY: `https://localhost:${acme}/dir`,
      ...authority.settings,
    });
    await expect(() => pebble.point("duan.test", "127.0.0.1")).toPass();
    return pebble;
  }

  async point(host: string, address: string): Promise<void> {
    for (const change of ["clear-a", "add-a"]) {
      const body = JSON.stringify({ host, addresses: [address] });
      expect((await fetch(`${this.dnsControl}/${change}`, { method: "POST", body })).ok).toBe(true);
    }
  }

  stop(): void {
    for (const child of this.processes) child.kill();
  }
}
