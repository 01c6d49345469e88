// The page and the program: restarts, files, and sessions.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import {
    api, button, choose, command, field, folder, idOf, open, page, selected, sees, start, stop, tab, test, type, until, url, valueOf, worlds,
} from './harness.mjs';

await start(worlds, 'idle');
const { port, origin } = url;
await open('lab', port);
const statusFor = async (token, headers = {}) => (await globalThis.fetch(`${origin}/api/time?token=${token}`, { headers })).status;

await test('with a fixed port, the page finds the restarted program and keeps its place', async () => {
    await choose('dragon');
    await tab('Memory');
    const old = url.searchParams.get('token');

    // The page gets into a run that ends before it has given the next tokens.
    await page.route('**/api/restarts*', (route) => route.abort());
    await start(worlds, 'idle', port);
    await until(() => page.url().includes(url.search), true);
    await stop();
    await page.unrouteAll({ behavior: 'wait' });
    await start(worlds, 'changed lab', port);
    await until(selected, await idOf('dragon'));
    await until(() => page.url().includes(url.search), true);
    await page.reload();
    await type('Unit.hp', '3');
    await until(() => valueOf('dragon', 'Unit?field=hp'), 3);
    await sees('[aria-selected=true]', 'Memory');

    assert.equal(await statusFor(old), 401);
    assert.equal(await statusFor(url.searchParams.get('token'), { Origin: 'http://127.0.0.1:1' }), 403);
    assert.equal(statSync(join(folder, readdirSync(folder)[0])).mode & 0o77, 0);
});

await test('another server on the port is sent no token that the next run takes', async () => {
    await stop();
    const heard = [];
    const other = createServer((request, response) => {
        heard.push(request.headers.authorization.replace('Bearer ', ''));
        response.writeHead(401, { Connection: 'close' }).end(JSON.stringify({ error: '', run: '0'.repeat(32) }));
    }).listen(port, '127.0.0.1');
    await sees('#status', 'open the new URL');
    other.close().closeAllConnections();
    await once(other, 'close');
    await start(worlds, 'lab', port);
    await sees('#status', 'Paused');
    assert.ok(heard.length && !heard.includes(url.searchParams.get('token')));
});

/** Downloads the world as a file. */
async function download(kind) {
    const saved = page.waitForEvent('download');
    await button('Download').click();
    await button(kind).click();
    return (await saved).path();
}

await test('the world is downloaded as a scene, and as a save that the command opens read-only', async () => {
    assert.match(readFileSync(await download('Scene'), 'utf8'), /"name": "dragon"/);
    const save = await download('Save');
    await page.goto('about:blank');
    await start(command, 'inspect', save);
    await page.goto(`${url.href}#&tab=state&part=tkw.state/poison`);
    await sees('#status', 'Read-only');
    assert.equal(await field('Pulse.beats').inputValue(), '0');
    await tab('Timeline');
    await sees('#timeline-note', 'is missing here');
    await choose('hero');
    assert.equal(await field('Unit.hp').inputValue(), '10');
    assert.ok(await field('Unit.hp').isDisabled());
    assert.match((await api(`entities/${selected()}`, undefined, 'DELETE')).error, /read-only/);
    assert.match((await api('time', { steps: 1 })).error, /read-only/);
});

await test("a session's figures are shown, and what would desync the peers is refused", async () => {
    await open('session');
    await sees('#status', 'In a session');
    await tab('State');
    await until(async () => Number(await field('Session.confirmed').inputValue()) > 0, true);
    await choose('dragon');
    assert.ok(await field('Unit.hp').isDisabled());
    const refused = [[`entities/${selected()}/Unit`, { hp: 1 }, 'PUT'], ['entities', {}], ['time', { speed: 2 }], ['systems/1', { enabled: false }, 'PUT']];
    for (const request of refused) assert.match((await api(...request)).error, /desync/);
});
