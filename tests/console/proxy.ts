import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";

import { ROOT, type Server } from "./server.js";

/** Starts HAProxy with deploy/'s own configuration, with TLS, before a server's HTTP side. */
export async function startProxy(server: Server) {
  const { folder } = server;
  const { host, hostname, port } = new URL(await server.origin);
  execFileSync("deploy/compose/make-secrets", ["localhost", folder], { cwd: ROOT, stdio: "pipe" });

  // HAProxy cannot choose a free port, so it inherits a socket that is already listening.
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const origin = `https://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const { fd } = (listener as unknown as { _handle: { fd: number } })._handle;

  const env: NodeJS.ProcessEnv = {
    PROXY_BIND: `unix@${join(folder, "plain")}`,
    PROXY_TLS_BIND: "fd@3",
    PROXY_CERT: join(folder, "proxy.pem"),
    // Never asked, since the hosts are numbers.
    PROXY_DNS: host,
  };
  for (const replica of ["REPLICA1", "REPLICA2", "REPLICA3"]) {
    env[`${replica}_HOST`] = hostname;
    env[`${replica}_PORT`] = env[`${replica}_HTTP_PORT`] = port;
  }
  const words = ["-db", "-f", "deploy/haproxy/haproxy.cfg"];
  const child = spawn(process.env.HAPROXY ?? "haproxy", words, {
    cwd: ROOT,
    env,
    stdio: ["ignore", "ignore", "inherit", fd],
  });
  listener.close();
  const closed = once(child, "close");
  const stop = async (): Promise<void> => {
    child.kill("SIGKILL");
    await closed;
  };
  return { origin, stop };
}
