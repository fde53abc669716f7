// Writes the licences that go with one platform's binary. GoReleaser calls it with GOOS, GOARCH and the file.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { notices } from "./notices.js";

const [GOOS, GOARCH, file] = process.argv.slice(2);
mkdirSync(dirname(file), { recursive: true });
writeFileSync(file, notices("./cmd/topolens", { GOOS, GOARCH }));
