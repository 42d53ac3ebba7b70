// usage: node ajv.js FOLDER NAME.jsonl...
// Print FILE:LINE for each record that ajv refuses under FOLDER/NAME.schema.json.
const fs = require("fs");
const path = require("path");
const Ajv = require("ajv/dist/2020");
const addFormats = require("ajv-formats");

const [folder, ...files] = process.argv.slice(2);
// The one keyword of GATE's own. Apart from it, schemas must load under ajv's defaults.
const ajv = addFormats(new Ajv({ keywords: ["version"] }));

for (const name of fs.readdirSync(folder))
  ajv.addSchema(JSON.parse(fs.readFileSync(path.join(folder, name), "utf8")), name);

for (const file of files) {
  const meets = ajv.getSchema(path.basename(file, ".jsonl") + ".schema.json");
  const lines = fs.readFileSync(file, "utf8").trimEnd().split("\n");
  const refused = lines.flatMap((line, i) => (meets(JSON.parse(line)) ? [] : `${file}:${i + 1}\n`));
  process.stdout.write(refused.join(""));
}
