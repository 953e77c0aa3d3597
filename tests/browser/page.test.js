// The page as a newcomer meets it. With PICTURES set to a folder, each view is saved there.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { QUESTION, SAMPLE, launch, serve } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

// Were it ever markup, it would log an error and ask for a file that is not there.
const SCRIPT = `</script><img src=x onerror="console.error('ran')"><script>console.error('ran')</script>`;
const ADDED = "How many people worked on the Varnhaven site?";
const CITED = "https://coast-herald.example/2024/lagoon-opens";
const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

const folder = mkdtempSync(join(tmpdir(), "admiralty-page-"));
let server, browser;

before(async () => {
  const laden = join(folder, "laden.jsonl");
  const text = `The Varnhaven tidal lagoon gift shop cost 3 million to build ${SCRIPT} and sells electricity meters.`;
  writeFileSync(laden, JSON.stringify({ title: `Shop ${SCRIPT}`, author: SCRIPT, text, tier: 1 }));
  server = await serve(folder, ["--offline", "--corpus", SAMPLE, "--corpus", laden], { HF_HOME: join(folder, "models") });
  browser = await launch();
});

after(async () => {
  await browser?.close();
  await server?.stop();
  rmSync(folder, { recursive: true });
});

/**
 * A test in a fresh browser profile. It fails on any error, or any request for another origin.
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions & {refusals?: number}} options
 * @param {(page: Page) => Promise<void>} steps
 */
function visit(name, { refusals = 0, ...options }, steps) {
  test(name, async (t) => {
    const context = await browser.newContext({ locale: "en-GB", permissions: ["clipboard-read", "clipboard-write"], ...options });
    t.after(() => context.close());
    context.setDefaultTimeout(120_000);
    const errors = [];
    context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    context.on("weberror", (error) => errors.push(error.error().message));
    await context.route(
      (url) => url.origin !== server.url.origin,
      (route) => (errors.push(`asked for ${route.request().url()}`), route.abort()),
    );
    const page = await context.newPage();
    await page.goto(server.url.href);
    await steps(page);
    // Chromium logs each refusal by the API as an error.
    assert.deepEqual(errors.map((error) => error.replace(/^Failed to load .* status of 4\d\d.*/, "refused")), Array(refusals).fill("refused"));
  });
}

/** @param {Page} page @param {string} name */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Checks that a view fits its screen. @param {Page} page @param {string} name */
async function look(page, name) {
  if (process.env.PICTURES) await page.screenshot({ path: join(process.env.PICTURES, `${name}.png`) });
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${name} is ${width} pixels wide`);
}

/** @param {Page} page @param {string} format */
async function download(page, format) {
  await press(page, "Download");
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, format)]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

visit("from a question to an exported report", { refusals: 1 }, async (page) => {
  await page.getByLabel("Length").selectOption("short");
  await page.getByLabel("Revisions").selectOption("0");
  await page.getByLabel("Question").fill(QUESTION);
  await look(page, "ask");
  await page.keyboard.press("Enter");

  assert.match(await page.getByLabel("Edit the plan").inputValue(), /Length: short[^]*Max revisions: 0/);
  await press(page, "Add a sub-question");
  await page.keyboard.insertText(ADDED);
  await page.reload();
  assert.equal(await page.locator(".parts textarea").last().inputValue(), ADDED);
  await look(page, "plan");

  // The events are held back until the view has been seen.
  await page.route("**/events", async (route) => {
    await page.locator("[data-part]").first().waitFor();
    await look(page, "progress");
    await route.continue();
  });
  await press(page, "Approve and run");

  const reader = page.frameLocator("iframe");
  await reader.locator("[data-claim]", { hasText: "1,900 people" }).first().click();
  await reader.locator("#evidence").getByText("Varnhaven switches on the tide").first().waitFor();
  await look(page, "report");
  await press(page, "Switch to the dark theme");
  await reader.locator('html[data-theme="dark"] #evidence.open').waitFor();
  await reader.locator("[data-claim]", { hasText: "gift shop" }).first().click();
  await reader.locator("#evidence").getByText(SCRIPT).first().waitFor();
  assert.equal(await reader.locator("body").evaluate(() => window.origin), "null");

  await press(page, "Copy");
  await page.getByText("on the clipboard").waitFor();
  const markdown = readFileSync(await download(page, "Markdown"), "utf8");
  assert.ok(markdown.includes(ADDED));
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(copied.includes("1,900 people") && !copied.includes("<!--"), copied);
  assert.equal(readFileSync(await download(page, "Word"), "latin1").slice(0, 2), "PK");

  await press(page, "Mail");
  await page.getByLabel("Addresses").fill("reader@example.org");
  await look(page, "mail");
  await page.keyboard.press("Enter");
  assert.match(await page.getByRole("alert").innerText(), /SMTP_HOST/);

  const exported = await download(page, "HTML");
  await page.context().unrouteAll();
  await page.context().setOffline(true);
  await page.goto(`file://${exported}`);
  await page.locator("[data-claim]", { hasText: "gift shop" }).first().click();
  await page.locator("#evidence").getByText(SCRIPT).first().waitFor();
});

visit("a script-laden question stays text, and can be cancelled and deleted", { refusals: 1 }, async (page) => {
  const topic = `What did the lagoon cost? ${SCRIPT}`;
  await page.getByLabel("Question").waitFor();
  await page.keyboard.insertText(topic);
  await page.keyboard.press("Enter");
  const editor = page.getByLabel("Edit the plan");
  const faulty = (await editor.inputValue()).replace(/Length: \w+/, "Length: endless");
  assert.equal(await page.locator("h1").textContent(), topic);

  await page.getByText("Edit as Markdown").click();
  await editor.fill(faulty);
  await press(page, "Approve and run");
  assert.match(await page.getByRole("alert").innerText(), /endless/);
  assert.equal(await editor.evaluate((box) => box.value.slice(box.selectionStart, box.selectionEnd)), "- Length: endless");
  await look(page, "plan-markdown");
  await press(page, "Switch to the dark theme");
  await page.getByRole("button", { name: "Switch to the light theme" }).waitFor();
  assert.equal(await editor.inputValue(), faulty);
  // The question that it asks is dismissed.
  await press(page, "Cancel");
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Cancel");
  await press(page, "Try again");
  await page.getByText("Awaiting approval").waitFor();

  await page.getByRole("link", { name: "History" }).click();
  const row = page.getByRole("listitem").filter({ has: page.getByRole("link", { name: topic }) });
  await row.waitFor();
  await look(page, "history");
  page.once("dialog", (dialog) => dialog.accept());
  await row.getByRole("button", { name: "Delete" }).click();
  await row.waitFor({ state: "detached" });
  await page.reload();
  await page.getByRole("heading", { name: "History" }).waitFor();
  assert.equal(await row.count(), 0);
});

visit("on a phone, in Chinese and in the dark", { ...PHONE, locale: "zh-CN", colorScheme: "dark" }, async (page) => {
  await page.getByLabel("问题").fill(QUESTION);
  await page.getByLabel("报告语言").selectOption("zh");
  await page.getByLabel("篇幅").selectOption("short");
  await look(page, "phone-ask");
  await press(page, "生成计划");
  assert.match(await page.getByLabel("编辑计划").inputValue(), /Language: zh/);
  await page.getByText("停止条件").waitFor();
  await look(page, "phone-plan");
  await press(page, "批准并运行");
  assert.match(await page.locator("iframe").getAttribute("src"), /#lang=zh&theme=dark$/);
  const reader = page.frameLocator("iframe");
  // Emulated taps do not open a claim while the frame has a process of its own.
  await reader.locator("[data-claim]").first().click();
  await reader.locator("#evidence mark").first().waitFor();
  assert.match(await reader.locator("#evidence").innerText(), /\p{Script=Han}/u);
  await look(page, "phone-report");

  await press(page, "English");
  await page.reload();
  await page.getByRole("link", { name: "History" }).tap();
  await page.getByText("Completed").first().waitFor();
  await look(page, "phone-history");
});

visit("a pasted report and an uploaded one are audited", {}, async (page) => {
  await page.getByRole("link", { name: "Audit" }).click();
  await press(page, "Check the citations");
  assert.match(await page.getByRole("alert").innerText(), /Paste a report/);

  await page.getByLabel("Paste the report").fill(`About 1,900 people worked on the site at its busiest.[^1]\n\n[^1]: ${CITED}\n`);
  await press(page, "Check the citations");
  const finding = page.getByRole("article");
  assert.equal(await finding.locator(".badge").innerText(), "Supported");
  assert.match(await finding.locator("blockquote").innerText(), /1,900 people/);
  await look(page, "audit");
  await page.getByLabel("Paste the report").fill("Another report.");
  assert.equal(await finding.count(), 0);

  const buffer = Buffer.from(`The wall is painted purple and has 14 towers \`${SCRIPT}\` ([Herald](${CITED})).\r\n`);
  await page.getByLabel("choose a file").setInputFiles({ name: "REPORT.MD", mimeType: "text/markdown", buffer });
  await press(page, "Check the citations");
  await finding.getByText(SCRIPT).waitFor();
  assert.equal(await finding.locator(".badge").innerText(), "Not found in the source");
});

visit("on a phone, a dropped-in file answers with its cell marked, and is followed up and deleted", { ...PHONE, refusals: 1 }, async (page) => {
  const table = "# Ferry accounts\n\n| Item | 2023 | 2024 |\n|---|---|---|\n| Ticket revenue | 410 | 475 |\n| Fuel expense | 120 | 135 |\n";
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.getByLabel("Add your own files").setInputFiles([file("tool.exe", "MZ"), file("accounts.md", table + "\n".repeat(1_200_000))]);
  assert.match(await page.getByRole("alert").innerText(), /tool\.exe/);
  assert.ok(await page.getByRole("checkbox", { name: "accounts.md" }).isChecked());
  await page.getByLabel("Length").selectOption("short");
  await page.getByLabel("Question").fill("What colour are the funnels? What was the ferry's ticket revenue in 2024?");
  await look(page, "phone-documents");
  await press(page, "Draft a plan");
  await press(page, "Remove sub-question 1");
  await press(page, "Approve and run");

  const reader = page.frameLocator("iframe");
  await reader.locator("[data-claim]", { hasText: "475" }).first().press("Enter");
  assert.equal(await reader.locator("#evidence td mark").innerText(), "475");
  await look(page, "phone-cell");

  await press(page, "Follow up");
  await page.keyboard.insertText("What was its fuel expense in 2023?");
  await press(page, "Draft a plan");
  assert.match(await page.getByLabel("Edit the plan").inputValue(), /Follow up: \d[^]*accounts\.md|accounts\.md[^]*Follow up: \d/);

  await page.getByRole("link", { name: "Ask" }).click();
  await press(page, "Delete accounts.md");
  await page.getByRole("checkbox", { name: "accounts.md" }).waitFor({ state: "detached" });
});

visit("a claim is checked against one collection, by keyboard alone", {}, async (page) => {
  await page.getByRole("link", { name: "Check" }).press("Enter");
  await page.getByLabel("Claim").waitFor();
  await page.keyboard.insertText("The Varnhaven tidal lagoon cost 640 million crowns to build.");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.ok(await page.getByRole("checkbox", { name: "sample" }).isChecked());
  await page.getByRole("button", { name: "Check the claim" }).press("Enter");
  assert.match(await page.getByRole("article").innerText(), /The sources disagree[^]*Doubtful[^]*640 million[^]*810 million/);
  await look(page, "check");
});
