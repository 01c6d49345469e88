// Spawning, destroying and rearranging entities, and undoing that.
import assert from 'node:assert/strict';
import { api, button, choose, field, idOf, open, page, selected, sees, takeSteps, test, type, until, valueOf } from './harness.mjs';

await open('tiled lab');
const entity = async (name) => api(`entities/${await idOf(name)}`);

async function undo(what) {
    await page.locator(`#undo[title*="${what}"]`).waitFor();
    await page.keyboard.press('Control+z');
}

await test('an entity is spawned from a prefab by keyboard alone, once its name is free', async () => {
    await page.keyboard.press('n');
    await field('Its name').waitFor();
    await page.keyboard.type('hero');
    for (const key of ['Tab', 'ArrowDown', 'Tab']) await page.keyboard.press(key);
    await page.keyboard.type('shop\n');
    await sees('dialog .fault', 'hero');
    await type('Its name', 'pip');
    await sees('#entity-name', 'pip');
    assert.equal(await field('Unit.hp').inputValue(), '66');
    assert.equal((await entity('pip')).parent.name, 'shop');
});

await test('it is renamed, re-parented, disabled and put in a group, and all that is undone exactly', async () => {
    const before = await api('hash');
    await type('Name', 'pop');
    await sees('#entity-name', 'pop');
    await type('Parent', 'ada');
    await until(async () => (await entity('pop')).parent.name, 'ada');
    await field('Enabled').click();
    await sees('#entity-id', 'disabled');
    await type('Add to a group', 'scouts');
    await until(async () => (await entity('pop')).groups, ['scouts']);
    await button('Leave the group scouts').click();
    await until(async () => (await entity('pop')).groups, []);
    for (let left = 5; left; left--) assert.ok('step' in (await api('undo', {})));
    assert.deepEqual(await api('hash'), before);
});

await test('a cycle of parents is refused', async () => {
    await choose('skeleton');
    await type('Parent', 'bone 3');
    await sees('.fault', /ancestor|cycle|below/);
    assert.equal((await entity('skeleton')).parent, null);
});

await test('a copy has the whole tree', async () => {
    const [original, { entities }] = [selected(), await api('time')];
    await button('Copy').click();
    await until(() => selected() !== original, true);
    assert.equal((await api('time')).entities, entities + 25);
});

await test('a destroy warns of the children, and is undone exactly', async () => {
    const before = await api('hash');
    await choose('army');
    await button('Destroy').click();
    await sees('dialog', '250 children');
    await button('Destroy it').click();
    await sees('#no-entity', 'not alive');
    await undo('destroy army');
    await sees('#ties', 'orc 0');
    assert.deepEqual(await api('hash'), before);
});

await test('an edit is undone later without the steps since, and a destroy asks before it drops them', async () => {
    await choose('dragon');
    await type('Unit.hp', '1');
    await until(() => valueOf('dragon', 'Unit?field=hp'), 1);
    await takeSteps(3);
    await undo('set Unit.hp of dragon');
    await until(() => valueOf('dragon', 'Unit?field=hp'), 500);
    assert.equal((await api('time')).step, 3);

    await button('Destroy').click();
    await sees('#no-entity', 'not alive');
    await takeSteps(2);
    await undo('destroy dragon');
    await sees('dialog', 'drops the 2 steps');
    await button('Go back').click();
    await sees('#moment', 'Step 3 ');
    assert.equal((await entity('hero')).components[0].fields[5].target.name, 'dragon');
});

await test('a click on the picture selects what is on top, and another what is under that', async () => {
    await page.locator('#frame').click();
    await sees('#entity-name', 'lid');
    await page.locator('#frame').click();
    await sees('#entity-name', 'crate');
});

await test('tiles are selected by the picture too, but not their empty cells', async () => {
    const at = async (x, y) => (await api(`pick?x=${x}&y=${y}`)).entities.map(({ name }) => name);
    assert.deepEqual([await at(100, 100), await at(1000, 1000), await at(2000, 1000)], [['stone', 'lawn'], ['lawn'], []]);
});
