// Writes the licences that go with one platform's binary. GoReleaser calls it with GOOS, GOARCH and the file.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { web } from "./bundle.js";
import { notices } from "./notices.js";

/** Returns the licence of each library in the Java agent. Their jars contain none, so packaging/licences has a file for each group. */
function agentNotices() {
  const pom = readFileSync(join(web, "../internal/host/capture/agent/pom.xml"), "utf8");
  const shaded = (pom.match(/<dependency>.*?<\/dependency>/gs) ?? []).filter((entry) => !entry.includes("<scope>"));
  return shaded.map((entry) => {
    const [group, version] = ["groupId", "version"].map((tag) => entry.match(`<${tag}>(.*)</${tag}>`)?.[1]);
    const licence = readFileSync(join(web, `../packaging/licences/${group}.txt`), "utf8");
    return `==== ${group} ${version}, in the Java agent ====\n\n${licence.trim()}`;
  });
}

const [GOOS, GOARCH, file] = process.argv.slice(2);
mkdirSync(dirname(file), { recursive: true });
writeFileSync(file, [notices("./cmd/topolens", { GOOS, GOARCH }), ...agentNotices()].join("\n\n"));
