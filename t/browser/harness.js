// Chromium, for pages on disk. A check fails if its page logs an error or asks for anything else.
const assert = require("assert");
const { pathToFileURL } = require("url");
const { chromium } = require("playwright-core");

const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

async function visit(browser, file, settings, check) {
  const context = await browser.newContext({ offline: true, ...settings });
  const page = await context.newPage();
  const address = pathToFileURL(file).href;
  const mishaps = [];

  page.setDefaultTimeout(10000);
  page.on("console", (line) => mishaps.push(`console: ${line.text()}`));
  page.on("pageerror", (error) => mishaps.push(`error: ${error.message}`));
  page.on("dialog", (dialog) => (mishaps.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("request", (request) => {
    if (request.url().split("#")[0] !== address) mishaps.push(`request: ${request.url()}`);
  });
  try {
    await page.goto(address);
    await check(page);
    assert.deepStrictEqual(mishaps, []);
  } finally {
    await context.close();
  }
}

// Run all checks in one browser, since starting it takes longest. Print "ok NAME" for each that holds.
async function runChecks(checks) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: OFFLINE });

  for (const [name, check] of Object.entries(checks)) {
    try {
      await check((file, settings, look) => visit(browser, file, settings, look));
      console.log(`ok ${name}`);
    } catch (error) {
      console.log(String(error.stack).replace(/^/gm, `${name}: `));
    }
  }
  await browser.close();
}

module.exports = { runChecks };
