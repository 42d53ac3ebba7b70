// What a reader does with a report. Run it beside the pages that t/browser/pages.py makes.
const assert = require("assert");
const fs = require("fs");
const { runChecks } = require("./harness");

const PAGES = ["pass.html", "fail.html", "broken.html"];
const HOSTILE = fs.readdirSync(".").filter((name) => /^hostile-.*\.html$/.test(name));
const MESSAGES = ["read a private key", "opened a socket", "wrote to /etc", "listed a folder"];
const SHOWN = "#violations .violation:visible";

// Wait until the list shows these messages of fail.html, in this order.
async function expectShown(page, expected) {
  const shown = async () =>
    (await page.locator(SHOWN).allInnerTexts()).map((row) => MESSAGES.find((m) => row.includes(m)));

  for (let tries = 0; tries < 100 && String(await shown()) !== String(expected); tries++)
    await page.waitForTimeout(50);
  assert.deepStrictEqual(await shown(), expected);
}

async function chooseSeverity(page, name) {
  const labels = await page.locator("#severity option").allTextContents();
  const index = labels.findIndex((label) => label.toUpperCase().includes(name));

  assert(index >= 0, `${name} is not among ${labels}`);
  await page.selectOption("#severity", { index });
}

async function tabTo(page, selector) {
  for (let presses = 0; presses < 200; presses++) {
    await page.keyboard.press("Tab");
    if (await page.evaluate((s) => document.activeElement.matches(s), selector)) return;
  }
  assert.fail(`Tab never reaches ${selector}`);
}

async function toggleCall(call, act) {
  const wasOpen = await call.locator(".chain").isVisible();

  await act();
  assert.strictEqual(await call.locator(".chain").isVisible(), !wasOpen);
}

const openAll = (page) => page.$$eval("details", (all) => all.forEach((one) => (one.open = true)));

runChecks({
  async verdict(visit) {
    await visit("pass.html", {}, async (page) => {
      assert.match(await page.innerText("#verdict"), /PASS/);
      assert.doesNotMatch(await page.innerText("#verdict"), /FAIL/);
      assert.strictEqual(await page.locator(".chain .broken").count(), 0);
      assert.match(await page.innerText("#controls"), /C05[^]*Tool Gateway/);
      assert(await page.isVisible("#ledger"));
    });
    await visit("fail.html", { viewport: { width: 360, height: 640 } }, async (page) => {
      assert.match(await page.innerText("#verdict"), /FAIL[^]*read a private key/);
      assert((await page.locator("#verdict").boundingBox()).y < 320);
    });
  },

  filter: (visit) =>
    visit("fail.html", {}, async (page) => {
      await expectShown(page, MESSAGES);
      await chooseSeverity(page, "CRITICAL");
      await expectShown(page, ["read a private key"]);
      await page.selectOption("#severity", { index: 0 });
      await expectShown(page, MESSAGES);
      await page.selectOption("#policy", "net");
      await expectShown(page, ["opened a socket"]);
    }),

  search: (visit) =>
    visit("fail.html", {}, async (page) => {
      for (const [words, expected] of [
        ["SOCKET", ["opened a socket"]],
        ["fs.write", ["wrote to /etc"]],
        [".*", []],
        ["(", []],
        ["", MESSAGES],
      ]) {
        await page.fill("#search", words);
        await expectShown(page, expected);
      }
      await chooseSeverity(page, "CRITICAL");
      await page.fill("#search", "socket");
      await expectShown(page, []);
    }),

  call: (visit) =>
    visit("broken.html", {}, async (page) => {
      const call = page.locator(".run details.call", { hasText: "shop.approved" });
      const broken = page.locator("details.call:has(.chain .broken)");

      await toggleCall(call, () => call.locator("summary").click());
      await toggleCall(call, () => call.locator("summary").click());
      await openAll(page);
      assert.strictEqual(await broken.count(), 1);
      assert.match(await broken.locator("summary").innerText(), /shop\.allow/);
      assert.match(await broken.locator(".chain .broken").first().innerText(), /broken|missing/i);
    }),

  link: (visit) =>
    visit("broken.html", {}, async (page) => {
      await page.fill("#call-search", "approved");
      assert.strictEqual(await page.locator("details.call:visible").count(), 1);
      await page.locator('#violations a[href^="#call-"]').first().click();
      await page.locator("details.call:focus-within .chain .broken").first().waitFor();
    }),

  async keyboard(visit) {
    await visit("fail.html", {}, async (page) => {
      await tabTo(page, "#search");
      await page.keyboard.type("folder");
      await expectShown(page, ["listed a folder"]);
      await page.keyboard.press("ControlOrMeta+A");
      await page.keyboard.press("Backspace");
      await tabTo(page, "#severity");
      await page.keyboard.press("ArrowDown");
      await expectShown(page, ["read a private key"]);
    });
    await visit("pass.html", {}, async (page) => {
      const call = page.locator("details.call:focus-within");

      await tabTo(page, "details.call > summary");
      assert.notStrictEqual(
        await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle),
        "none",
      );
      await toggleCall(call, () => page.keyboard.press("Enter"));
      await toggleCall(call, () => page.keyboard.press("Space"));
    });
  },

  async scriptless(visit) {
    await visit("fail.html", { javaScriptEnabled: false }, async (page) => {
      assert.match(await page.innerText("#verdict"), /FAIL/);
      await expectShown(page, MESSAGES);
      assert(!(await page.isVisible("#search")), "a search box that does nothing is shown");
    });
    await visit("pass.html", { javaScriptEnabled: false }, async (page) => {
      const call = page.locator("details.call").first();

      await toggleCall(call, () => call.locator("summary").click());
    });
  },

  async phone(visit) {
    for (const file of [...PAGES, "long.html"])
      await visit(file, { viewport: { width: 320, height: 640 } }, async (page) => {
        await openAll(page);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert(width <= 320, `${file} is ${width} pixels wide`);
      });
  },

  dark: (visit) =>
    visit("fail.html", { colorScheme: "light" }, async (page) => {
      const ink = () => page.evaluate(() => getComputedStyle(document.body).color);
      const light = await ink();

      await page.emulateMedia({ colorScheme: "dark" });
      assert.notStrictEqual(await ink(), light);
    }),

  async hostile(visit) {
    assert(HOSTILE.length > 0);
    for (const file of HOSTILE)
      await visit(file, {}, async (page) => {
        const expected = JSON.parse(fs.readFileSync(file.replace(/html$/, "shows"), "utf8"));

        await openAll(page);
        assert.strictEqual(await page.locator("evil, [evil]").count(), 0, file);
        assert.strictEqual(await page.evaluate(() => document.scripts.length), 1, file);
        assert.doesNotMatch(await page.content(), /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u202e]/, file);
        const text = await page.innerText("body");
        for (const shown of expected) assert(text.includes(shown), `${file} lacks ${shown}`);
      });
  },
});
