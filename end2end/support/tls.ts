// A private certificate authority that lasts for one test, and a proxy that speaks HTTPS in front of duan.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { type AddressInfo, connect, type Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { pipeline } from "node:stream";
import { createServer, type Server } from "node:tls";
import { promisify } from "node:util";

export interface Certificate {
  key: Buffer;
  cert: Buffer;
}

export class Authority {
  private constructor(
    private readonly folder: string,
    /** Signed by this authority, for `localhost` and `duan.test`. */
    readonly certificate: Certificate,
  ) {}

  static async create(): Promise<Authority> {
    const folder = await mkdtemp(path.join(tmpdir(), "duan-authority-"));
    const issue = (name: string, ...more: string[]) => {
      const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-keyout", `${name}.key`];
      const args = ["req", "-x509", "-days", "1", "-subj", `/CN=${name}`, "-out", `${name}.pem`, ...key, ...more];
      return promisify(execFile)("openssl", args, { cwd: folder });
    };
    await issue("authority");
    await issue(
      "server",
      ...["-CA", "authority.pem", "-CAkey", "authority.key"],
      ...["-addext", "basicConstraints=CA:FALSE", "-addext", "subjectAltName=DNS:localhost,DNS:duan.test"],
    );
    const read = (name: string) => readFile(path.join(folder, name));
    return new Authority(folder, { key: await read("server.key"), cert: await read("server.pem") });
  }

  /** What makes duan trust it. */
  get settings(): Record<string, string> {
    return { SSL_CERT_FILE: this.file("authority.pem") };
  }

  /** A path in its folder. */
  file(name: string): string {
    return path.join(this.folder, name);
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true });
  }
}

export class TlsProxy {
  /** The port on 127.0.0.1 that connections are passed on to. */
  target = 0;
  private readonly server: Server;
  private readonly sockets: Socket[] = [];

  private constructor(certificate: Certificate) {
    this.server = createServer(certificate, (socket) => {
      this.sockets.push(socket);
      pipeline(socket, connect(this.target, "127.0.0.1"), socket, () => socket.destroy());
    });
  }

  static async listen(certificate: Certificate): Promise<TlsProxy> {
    const proxy = new TlsProxy(certificate);
    await once(proxy.server.listen(0, "127.0.0.1"), "listening");
    return proxy;
  }

  get url(): string {
    return `https://duan.test:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }
}
