// A running world with a picture of its own: editing, scrubbing, and each of the views.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { api, button, field, open, page, selected, sees, test, type, until } from './harness.mjs';

const world = await open('orchard');
await sees('#status', 'Running');

await test('an edit is seen, and scrubbing back shows the earlier value', async () => {
    await page.locator('#tree').getByText('picker', { exact: true }).click();
    await until(() => field('Picker.reach').inputValue(), '20');
    const picker = `entities/${selected()}/Picker`;
    const earlier = (await api('time')).step;
    await until(async () => (await api('time')).step > earlier + 1, true);
    await type('Picker.reach', '33.5');
    await until(async () => (await api(picker)).reach, 33.5);

    await button('Pause').click();
    await sees('#status', 'Paused');
    const present = await api('hash');
    const frame = () => page.locator('#frame').evaluate((canvas) => canvas.toDataURL());
    await until(() => field('History').getAttribute('max'), String(present.step));
    await field('History').fill(String(earlier));
    await sees('#status', 'In the past');
    await until(() => field('Picker.reach').inputValue(), '20');
    await sees('.field.differs', 'now 33.5');
    assert.ok(await field('Picker.reach').isDisabled());

    await button('Back to the present').click();
    await until(() => field('Picker.reach').inputValue(), '33.5');
    assert.deepEqual(await api('hash'), present);

    const still = await frame();
    await type('Body.y', '100');
    await until(async () => (await frame()) !== still, true);
    await sees('.field.changed', 'was 232');
    await button('Step').click();
    await until(async () => (await api('time')).step, present.step + 1);
});

await test('a value that does not fit is explained beside its field', async () => {
    const before = await api('hash');
    await type('Picker.picked', '99999999999');
    await sees('.fault', 'does not fit');
    assert.deepEqual(await api('hash'), before);
    await field('Picker.picked').press('Escape');
});

await test('a component is added, edited by its types and removed', async () => {
    const fruit = `entities/${selected()}/Fruit`;
    await field('Add a component').selectOption('Fruit');
    await button('Add').click();
    await field('Fruit.ripeness').selectOption('RIPE');
    await until(async () => (await api(fruit)).ripeness, 'RIPE');
    await type('Fruit.ripens_in', '250ms');
    await until(async () => (await api(fruit)).ripens_in, 0.25);
    await button('Remove Fruit').click();
    await until(async () => 'error' in (await api(fruit)), true);
});

await test('dragging the slider scrubs, and a branch makes that moment the present', async () => {
    const { x, y, width, height } = await field('History').boundingBox();
    const { present } = await api('time');
    await page.mouse.move(x + width - 4, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 5 });
    await page.mouse.up();
    const step = Number(await field('History').inputValue());
    assert.ok(step < present);
    await until(async () => (await api('time')).step, step);
    await button('Branch here').click();
    await button('Branch').click();
    await until(async () => (await api('time')).present, step);
});

await test('a reference can be followed, and the tree opened and filtered', async () => {
    await page.getByRole('link', { name: 'open' }).click();
    await sees('#entity-name', 'pear tree');
    await sees('#ties', /Linked from.*picker/);
    await page.locator('.line', { hasText: 'pear tree' }).getByLabel('Children').click();
    await sees('#tree .line', 'Fruit');
    await field('Filter by component').selectOption('Tree');
    await until(() => page.locator('#tree [data-depth="0"]').count(), 3);
    await field('Search').fill('PLUM');
    await until(() => page.locator('#tree a').count(), 1);
    await field('Filter by component').selectOption('');
});

await test('names stay text', async () => {
    await field('Search').fill('<img');
    await page.locator('#tree a', { hasText: '<img' }).click();
    await sees('#entity-name', '<img src=x onerror="alert(1)"> & <b>');
    assert.equal(await page.locator('body img, body b').count(), 0);
});

await test('the timeline, the systems and the memory are shown', async () => {
    await sees('#sources', 'ripen');
    await sees('#sources', 'gust');
    await sees('#lanes .action', 'walk back');
    await sees('#lanes .action', 'sigh');
    await page.getByRole('tab', { name: 'Memory' }).click();
    await sees('#footprints', 'Body');
    await page.getByRole('tab', { name: 'Systems' }).click();
    await sees('#schedule', 'wakes in');
    await page.getByRole('switch', { name: 'fall' }).click();
    await sees('#schedule', 'switched off');

    await button('Record a trace').click();
    await button('Stop and save the trace').waitFor();
    await button('Resume').click();
    await sees('#step-time', /\d [nµm]?s/);
    const saved = page.waitForEvent('download');
    await button('Stop and save the trace').click();
    const { traceEvents } = JSON.parse(readFileSync(await (await saved).path(), 'utf8'));
    assert.ok(traceEvents.some((event) => event.name === 'pick' && event.ph === 'X'));
});

await test('what is local is marked, and can be edited while the rest is in the past', async () => {
    await sees('#schedule tr', /point\s*local/);
    await field('Search').fill('cursor');
    await page.locator('#tree a', { hasText: /cursor\s*local/ }).click();
    await sees('#entity-id', 'local');
    await button('Pause').click();
    await sees('#status', 'Paused');
    const { step } = await api('time');
    await until(() => field('History').getAttribute('max'), String(step));
    await field('History').fill(String(step - 1));
    await sees('#components summary', 'local, so not rewound');
    await type('Cursor.size', '8');
    const cursor = `entities/${selected()}/Cursor`;
    await until(async () => (await api(cursor)).size, 8);
    assert.equal(await page.locator('.field.changed, .field.differs').count(), 0);
    await page.getByRole('tab', { name: 'Memory' }).click();
    await sees('#footprints tr', /Cursor\s*local/);
});

await test('pairs are listed from both ends, as text, with how they differ', async () => {
    await sees('#footprints tr', /Knows\s*relation/);
    await field('Search').fill('host');
    await page.locator('#tree').getByText('host', { exact: true }).click();
    await sees('#pairs summary', /Knows\s*→ to 1/);
    await sees('#pairs summary', '← from 40 · only the first 32 are shown');
    await sees('#pairs .pair.differs', /<i>guest<\/i>.*now \{"days"/);
    assert.match(await field('Knows to <i>guest</i>').inputValue(), /"note": "<b>old<\/b>"/);
    assert.equal(await page.locator('#entity :is(b, i)').count(), 0);
    await page.locator('#pairs details', { hasText: 'from' }).locator('a').nth(1).click();
    await until(() => field('Role').inputValue(), '<u>');
    await sees('#entity-id', '<i>guest<\\/i>/<u>[1]');
    assert.equal(await page.locator('#entity :is(i, u)').count(), 0);
});

await test('a list of pairs that is cut leads to all of them', async () => {
    await page.goBack();
    await button('List them all').click();
    await sees('#result-count', '40 solutions');
});

await test("a click on the program's own picture selects by its callback", async () => {
    const { width, height } = await page.locator('#frame').boundingBox();
    const scale = Math.min(width / 640, height / 280);
    await page.locator('#frame').click({ position: { x: width / 2 + 190 * scale, y: height / 2 - 97 * scale } });
    await sees('#entity-name', 'plum tree');
});

await test('the page says when the program has gone', async () => {
    world.kill();
    await sees('#status', 'Disconnected');
});
