// What the page says of time: the header, the timeline and the systems.
import assert from 'node:assert/strict';
import { api, button, choose, field, isWhole, open, page, program, sees, stepBy, stop, tab, takeSteps, test, until } from './harness.mjs';

await open('future');
const soonest = async () => (await page.locator('#soonest tr').allTextContents()).slice(0, 4).map((row) => row.match(/^(.*? s)(ring|autosave|fuse|think)/)?.slice(1).join(' '));

await test('sleeping systems are due, all clocks are in real time, and what is paused comes last', async () => {
    await until(soonest, ['2 s ring', '3 s autosave', '4 s fuse', '8 s think']);
    await sees('#soonest tr', /held.*paused, with 125 ms left/);
    await sees('#soonest-note', 'The first 50 of 64');
});

await test('lanes end at a destroy, and say where the forecast ends', async () => {
    await page.locator('.action[title="linger: running, for 4 s"]').waitFor();
    assert.equal(await page.locator('.action[title^="too late"]').count(), 0);
    await page.locator('.lane', { hasText: 'fidget' }).getByText('not forecast').waitFor();
});

await test('an entity shows its own deadlines, timers and actions', async () => {
    await choose('bell');
    await sees('#coming', /ring\s*2 s · timer/);
    await choose('doomed');
    await sees('#coming', /linger\s*action, running/);
});

await test("a switched-off system's deadlines are not due", async () => {
    await tab('Systems');
    await page.getByRole('switch', { name: 'fuse' }).click();
    await sees('#schedule', 'switched off');
    await tab('Timeline');
    await until(async () => (await soonest())[2], '8 s think');
});

await test("an idle loop's time moves in the header, and is not kept after a branch", async () => {
    await open('idle');
    await takeSteps(3);
    await api('time', { paused: false, speed: 100 });
    await sees('#moment', /· \d{2,}\.\d\d s/);
    await api('time', { at: 1, branch: true, speed: 0.01 });
    const { now } = await stepBy(1);
    assert.ok(now < 1, `${now} s`);
});

await test('a stopped process is not said to be running', async () => {
    await button('Resume').click();
    await sees('#status', 'Running');
    program.kill('SIGSTOP');
    await sees('#status', 'Not responding');
    program.kill('SIGCONT');
    await sees('#status', 'Running');
});

await test('a rare long step shows as a peak, until its system is switched off', async () => {
    await open('costly');
    await tab('Systems');
    await sees('#schedule', 'every step');
    await takeSteps(50);
    await sees('#schedule .peak', /^(29|[3-9]\d|\d{3})(\.\d)? ms|^[\d.]+ s/);
    assert.ok(await isWhole(page.locator('.system')));
    await page.getByRole('switch').click();
    await until(() => page.locator('#schedule :is(.time, .peak)').allTextContents(), ['–', '–']);
});

await test("the program's own trace is saved and left running, and a double click is one click", async () => {
    const saved = page.waitForEvent('download');
    await button("Save the program's trace").click();
    await saved;
    assert.ok((await api('systems')).tracing);
    await api('trace', { enabled: false }, 'PUT');
    await tab('Systems');
    await button('Record a trace').dblclick();
    await button('Stop and save the trace').waitFor();
    assert.ok(await page.locator('#notice').isHidden());
});

await test('a loop that keeps no pace offers no speed', async () => {
    await open('flat out');
    await sees('#speed', 'flat out');
    assert.ok(await field('Speed').isDisabled());
    await open('fast forward');
    await sees('#speed', 'flat out');
    await stop();
});
