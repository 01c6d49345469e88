// The example page in headless Chromium: node page.mjs FOLDER CHROMIUM. It leaves FOLDER/page.png.
import assert from 'node:assert/strict';
import console from 'node:console';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import process from 'node:process';
import { URL } from 'node:url';

const require = createRequire(new URL('../../scripts/web/', import.meta.url));
const { chromium } = require('playwright-core');
const [folder, executablePath] = process.argv.slice(2);

const files = new Map([
    ['/', ['index.html', 'text/html']],
    ['/crowd.js', ['crowd.js', 'text/javascript']],
    ['/crowd.wasm', ['crowd.wasm', 'application/wasm']],
]);
const server = createServer((request, response) => {
    const [name, type] = files.get(request.url) ?? [];
    if (name) response.writeHead(200, { 'Content-Type': type }).end(readFileSync(`${folder}/${name}`));
    else response.writeHead(404).end();
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

const browser = await chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'],
});
const page = await browser.newPage({ viewport: { width: 1040, height: 780 } });
page.setDefaultTimeout(60000);
const faults = [];
page.on('pageerror', (error) => faults.push(error.message));
page.on('console', (line) => line.type() === 'error' && faults.push(line.text()));
page.on('request', (r) => /^http/.test(r.url()) && !r.url().startsWith(origin) && faults.push(r.url()));

const slider = page.getByLabel('Step');
const press = (name) => page.getByRole('button', { name }).click();
const view = async () => ({
    step: Number(await slider.inputValue()),
    status: await page.locator('#status').textContent(),
    picture: await page.locator('canvas').evaluate((canvas) => canvas.toDataURL()),
});

async function playPast(step) {
    await page.waitForFunction(`document.querySelector('input').valueAsNumber > ${step}`);
    await press('Pause');
    return view();
}

async function slideTo(step) {
    await slider.fill(String(step));
    return view();
}

await page.goto(origin);

console.log('the crowd moves');
const early = await playPast(20);
await press('Play');
const late = await playPast(early.step + 150);
assert.match(late.status, new RegExp(`^Step ${late.step}, hash [0-9a-f]{16}$`));
assert.ok(late.picture !== early.picture);

console.log('the slider brings back an earlier picture and hash, and then the later ones');
assert.deepEqual(await slideTo(early.step), early);
assert.deepEqual(await slideTo(late.step), late);

console.log('playing on from the past reaches the same moment again');
await slideTo(late.step - 30);
await press('Play');
await playPast(late.step);
assert.deepEqual(await slideTo(late.step), late);

console.log('the mouse drags the slider');
const box = await slider.boundingBox();
await page.mouse.move(box.x + box.width - 8, box.y + box.height / 2);
await page.mouse.down();
await page.mouse.move(box.x + box.width * 0.6, box.y + box.height / 2, { steps: 4 });
await page.mouse.up();
assert.ok((await view()).step < late.step);
await page.screenshot({ path: `${folder}/page.png` });
assert.deepEqual(faults, []);

console.log('a missing module is reported on the page');
files.delete('/crowd.wasm');
await page.reload();
await page.getByText('could not start: Error: crowd.wasm: 404').waitFor();

await browser.close();
server.close();
