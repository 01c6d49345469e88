// One headless Chromium, and the programs that its page looks at.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import console from 'node:console';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { URL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';

const require = createRequire(new URL('../../../scripts/web/', import.meta.url));
const { chromium } = require('playwright-core');
export const [worlds, command, executablePath] = process.argv.slice(2);
const patience = Number(process.env.TICKWORK_BROWSER_PATIENCE ?? 300) * 1000;

/** For files, and for the programs' keys. */
export const folder = mkdtempSync(join(tmpdir(), 'tickwork-browser-'));

export const browser = await chromium.launch({
    executablePath,
    timeout: patience,
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'],
});
export const page = await browser.newPage({ viewport: { width: 1024, height: 768 }, reducedMotion: 'reduce' });
page.setDefaultTimeout(patience);

/** The program that is running, and its URL. */
export let program = null;
export let url = null;

const faults = [];
page.on('pageerror', (error) => faults.push(error.stack));
page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
page.on('request', (r) => /^http/.test(r.url()) && !r.url().startsWith('http://127.0.0.1:') && faults.push(r.url()));
process.on('SIGTERM', () => process.exit(1));
process.on('exit', () => {
    program?.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
});

export async function stop() {
    if (program?.kill('SIGKILL')) await once(program, 'exit');
}

/** Starts a program in place of the last one. */
export async function start(file, ...words) {
    await stop();
    program = spawn(file, words, { stdio: ['ignore', 'inherit', 'pipe'], env: { ...process.env, XDG_RUNTIME_DIR: folder } });
    const lines = createInterface(program.stderr);
    url = new URL((await once(lines, 'line'))[0].match(/http\S+/)[0]);
    lines.on('line', (line) => faults.push(line));
    return program;
}

/** Starts one of main.c's worlds, and opens the page on it. */
export async function open(...words) {
    await page.goto('about:blank');
    await start(worlds, ...words);
    await page.goto(url.href);
    await sees('#moment', 'Step');
    return program;
}

/** A request that goes round the page. With a body, it is a POST unless `method` says otherwise. */
export async function api(path, body, method = body ? 'POST' : 'GET') {
    const headers = { Authorization: `Bearer ${url.searchParams.get('token')}` };
    return (await globalThis.fetch(`${url.origin}/api/${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

export const idOf = async (name) => (await api(`find?text=${encodeURIComponent(name)}`)).id;
export const valueOf = async (name, path) => api(`entities/${await idOf(name)}/${path}`);
export const selected = () => new URL(page.url()).hash.match(/\d+v\d+/)[0];
export const button = (name) => page.getByRole('button', { name, exact: true });
export const field = (name) => page.getByLabel(name, { exact: true });
export const tab = (name) => page.getByRole('tab', { name }).click();
export const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** Selects an entity as a link to it does. */
export async function choose(name) {
    await page.evaluate((id) => globalThis.location.assign(`#${id}`), await idOf(name));
    await until(() => field('Name').inputValue(), name);
}

/** Whether an element shows all of its text. */
export const isWhole = (locator) => locator.evaluate((node) => node.clientWidth > 0 && node.scrollWidth <= node.clientWidth);

/** Waits until `read` gives `expected`. */
export async function until(read, expected) {
    const end = Date.now() + patience;
    let actual;
    while (!isDeepStrictEqual((actual = await read()), expected) && Date.now() < end) await sleep(25);
    assert.deepEqual(actual, expected);
}

export async function type(name, text) {
    await field(name).fill(text);
    await field(name).press('Enter');
}

/** A reply comes after five seconds even if steps are still owed, so this waits for them. */
export async function stepBy(steps) {
    const { step } = await api('time', { paused: true });
    await api('time', { steps });
    await until(async () => (await api('time')).step, step + steps);
    return api('time');
}

/** Takes steps by the page, which then shows the last of them. */
export async function takeSteps(steps) {
    const { step } = await stepBy(steps - 1);
    await button('Step').click();
    await sees('#moment', `Step ${step + 1} `);
}

export async function test(name, body) {
    const began = Date.now();
    try {
        await body();
        assert.deepEqual(faults.splice(0), []);
        console.log(`ok ${name} (${Date.now() - began} ms)`);
    } catch (error) {
        console.log(`FAILED ${name}\n`, error, faults.splice(0));
        process.exitCode = 1;
        if (!process.env.TICKWORK_BROWSER_PATIENCE) process.exit();
    }
}
