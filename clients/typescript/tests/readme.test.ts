import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { observe, serve } from "./server.js";

const run = promisify(execFile);

test("the README's programs print what they say, on the installed package", async (t) => {
  const [server, recorder] = [await serve(t), await observe(t)];
  const cwd = process.env.OCTWAY_PROJECT ?? assert.fail("OCTWAY_PROJECT is not set");

  const readme = await readFile(new URL("../README.md", import.meta.url), "utf8");
  const examples = readme.match(/(?<=```js\n)[^]*?(?=```)/g);
  assert.equal(examples?.length, 5);
  const env = { ...process.env, FORCE_COLOR: "0" };
  for (const example of examples) {
    const code = example.replaceAll(/127\.0\.0\.1:\d+/g, (usual) => {
      return usual.endsWith(":7413") ? recorder.address : server.address;
    });
    await writeFile(join(cwd, "example.js"), code);
    const { stdout } = await run(process.execPath, ["example.js"], { cwd, env });
    const promised = example.match(/(?<=console\.log.*\/\/ ).*/g);
    assert.deepEqual(stdout.trimEnd().split("\n"), promised);
  }
});
