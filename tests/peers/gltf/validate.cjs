// Runs the Khronos validator on each file, and writes its errors and warnings to FILE.issues.

const fs = require("node:fs");
const validator = require("gltf-validator");

const SEVERITIES = ["error", "warning"];

async function main() {
  for (const file of process.argv.slice(2)) {
    const bytes = new Uint8Array(fs.readFileSync(file));
    const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
    const lines = issues.messages
      .filter(({ severity }) => severity < SEVERITIES.length)
      .map(({ severity, pointer, message }) => `${SEVERITIES[severity]}: ${pointer}: ${message}\n`);
    fs.writeFileSync(`${file}.issues`, lines.join(""));
  }
}

main();
