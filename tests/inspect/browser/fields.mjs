// Editing values. An edit changes only what was edited, and only when the user says so.
import assert from 'node:assert/strict';
import { api, button, choose, field, idOf, isWhole, open, page, sees, tab, test, type, until, valueOf } from './harness.mjs';

await open('lab');
const hero = (path) => valueOf('hero', `Unit?field=${path}`);
const componentsOf = async (name) => (await api(`entities/${await idOf(name)}`)).components.map((each) => each.name);

await test('an edit leaves an entity where it is in its list', async () => {
    await choose('ben');
    await sees('#components', 'one of 3 in the list of shop, after ada, before cy');
    await type('Customer.patience', '9');
    await until(() => valueOf('ben', 'Customer?field=patience'), 9);
    await choose('shop');
    await sees('#ties', /List of Customer.node\s*3\s*adabency/);
});

await test('a double click removes one component', async () => {
    await choose('dragon');
    await button('Remove Burning').hover();
    await page.mouse.down();
    await page.mouse.up();
    await button('Remove Burning').waitFor({ state: 'detached' });
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    assert.deepEqual(await componentsOf('dragon'), ['Elite', 'Frozen', 'Unit']);
});

await test('a long text is shown, and bytes that are not UTF-8 survive an edit', async () => {
    assert.equal((await field('Unit.bio').inputValue()).length, 5000);
    await type('Unit.label', (await field('Unit.label').inputValue()).replace('116', '117'));
    await until(() => valueOf('dragon', 'Unit?field=label'), [233, 117, 233]);
});

await test('keys pass through a menu without writing what they pass', async () => {
    await choose('hero');
    const before = await api('hash');
    for (const key of ['ArrowDown', 'ArrowDown', 'f']) await field('Add a component').press(key);
    for (const key of ['ArrowDown', 'ArrowDown']) await field('Unit.mood').press(key);
    assert.deepEqual(await api('hash'), before);
    await field('Unit.mood').press('Enter');
    await until(() => hero('mood'), 'FLEEING');
    assert.deepEqual(await componentsOf('hero'), ['Unit']);
});

await test('only components are offered as components', async () => {
    for (const name of ['Add a component', 'Filter by component']) {
        const offered = await field(name).locator('option').allTextContents();
        assert.ok(offered.includes('Burning'));
        assert.deepEqual(offered.filter((text) => /Rules|Pulse|Hurt|Renderer/.test(text)), []);
    }
});

await test('Back does not write a half-typed value', async () => {
    await field('Unit.hp').fill('4');
    await page.goBack();
    await sees('#entity-name', 'dragon');
    assert.equal(await hero('hp'), 10);
    await choose('hero');
});

await test('a refused value stays to be mended, and its message goes with it', async () => {
    await type('Unit.hp', '12x');
    await sees('.fault', 'whole number');
    assert.equal(await field('Unit.hp').inputValue(), '12x');
    await page.keyboard.press('End');
    await page.keyboard.press('Backspace');
    assert.equal(await page.locator('.fault:visible').count(), 0);
    await page.keyboard.press('Tab');
    await until(() => hero('hp'), 12);
});

await test('an edit of a text keeps the rest of it', async () => {
    await field('Unit.bio').press('Control+End');
    await page.keyboard.type('!');
    await page.keyboard.press('Enter');
    await until(() => hero('bio'), 'Press ↵\nto start!');
});

await test('a reference takes null, an index, and a name that looks like an id', async () => {
    const index = parseInt(await idOf('2v2')) - 1;
    for (const [text, value] of [['null', null], [`#${index}`, { index, generation: 1 }], ['2v2', '2v2']]) {
        await type('Unit.target', text);
        await until(() => hero('target'), value);
    }
});

await test('long labels and 64-bit values are shown whole', async () => {
    assert.equal(await field('Unit.seed').inputValue(), '18446744073709551615');
    assert.ok(await isWhole(field('Unit.seed')));
    assert.ok(await isWhole(page.locator('.field > span[title^=a_rather]')));
});

await test('pairs are edited, added and removed', async () => {
    const trust = async (name) => valueOf('hero', `Trusts?target=${await idOf(name)}`);
    const box = field('Trusts to dragon');
    await box.fill((await box.inputValue()).replace('1', '5'));
    await api(`entities/${await idOf('hero')}/Trusts?target=${await idOf('dragon')}`, { since: 9 }, 'PUT');
    await box.press('Enter');
    await until(() => trust('dragon'), { amount: 5, since: 9 });
    await type('Trusts to dragon', '{"since": 18446744073709551615}');
    await until(async () => (await api(`entities/${await idOf('hero')}`)).pairs[0].items[0].value.includes('18446744073709551615'), true);
    await field('Add a component').selectOption('Trusts');
    await button('Add').click();
    await type('Target', 'ada');
    await until(() => trust('ada'), { amount: 0, since: 0 });
    await button('Remove Trusts to dragon').click();
    await until(async () => 'error' in (await trust('dragon')), true);
});

await test('a list of referrers that is cut says so, and can be seen whole', async () => {
    await sees('#ties summary', /Linked from\s*50 · only the first 32/);
    await button('Show more').click();
    await sees('#ties', 'orc 49');
});

await test('an array grows and shrinks', async () => {
    const xs = async () => (await valueOf('patrol', 'Route?field=there')).map(({ x }) => x);
    await choose('patrol');
    await button('Add an item to Route.there').click();
    await type('Route.there[2].x', '8');
    await until(xs, [0, 1, 8]);
    await button('Remove Route.there[0]').click();
    await until(xs, [1, 8]);
});

await test('long arrays go by pages, and hide no field', async () => {
    await choose('voyage');
    assert.equal(await field('Route.laps').inputValue(), '7');
    await sees('.shape', '0–63 of 100 items');
    await page.locator('[aria-label="Later items of Route.back"]').click();
    assert.equal(await field('Route.back[99].x').inputValue(), '99');
});

await test('a colour has a swatch, which writes only the channels that move', async () => {
    await choose('lid');
    const before = await valueOf('lid', 'tkw.RenderTarget2D?field=tint');
    assert.equal(await field('RenderTarget2D.tint').inputValue(), '#ff8800');
    await field('RenderTarget2D.tint').fill('#ff88ff');
    await until(() => valueOf('lid', 'tkw.RenderTarget2D?field=tint'), { ...before, b: 1 });
});

await test("services, systems' states and parts are shown, and the first two edited", async () => {
    await tab('State');
    await field('Service, state or part').selectOption('tkw.service/Rules');
    await type('Rules.title', 'joust');
    await until(() => api('state/tkw.service/Rules?field=title'), 'joust');
    await field('Service, state or part').selectOption('tkw.state/poison');
    await type('Pulse.beats', '40');
    await until(() => api('state/tkw.state/poison?field=beats'), 40);
    await field('Service, state or part').selectOption('weather');
    await sees('#part-bytes', /d2 04 00.*1234/);
});
