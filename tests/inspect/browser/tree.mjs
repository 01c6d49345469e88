// Finding entities: the tree, names, and searches.
import assert from 'node:assert/strict';
import { button, choose, field, idOf, isWhole, open, page, sees, tab, takeSteps, test, type, until } from './harness.mjs';

await open('lab');
const names = () => page.locator('#tree .name').allTextContents();
const selection = page.locator('#tree .selected');
const isInView = () => selection.evaluate((line) => {
    const [own, tree] = [line, line.parentElement].map((node) => node.getBoundingClientRect());
    return own.top >= tree.top - 1 && own.bottom <= tree.bottom + 1;
});

await test('the tree reveals the selection, and its name can be read at any depth', async () => {
    await choose('bone 24');
    await sees('#tree .selected', 'bone 24');
    assert.ok(await isInView());
    assert.ok(await isWhole(selection.locator('.name')));
    assert.ok((await selection.locator('.name').boundingBox()).height < 25);
    await choose('orc 170');
    await sees('#tree .selected', 'orc 170');
    await until(isInView, true);
});

await test('a reload keeps the branches, their pages, the scroll and the tab', async () => {
    await tab('Memory');
    await until(() => page.url().includes('scroll='), true);
    const look = async () => [await names(), await page.locator('#tree').evaluate((tree) => Math.round(tree.scrollTop))];
    const before = await look();
    await page.reload();
    await until(look, before);
    await sees('[aria-selected=true]', 'Memory');
});

await test('the arrows go through the tree', async () => {
    await selection.locator('a').press('ArrowUp');
    await sees('#entity-name', 'orc 169');
    await page.keyboard.press('ArrowLeft');
    await sees('#entity-name', 'army');
    await page.keyboard.press('ArrowLeft');
    await until(async () => (await names()).includes('orc 169'), false);
});

await test('a name is found whatever its case, accents and stray spaces, and so is an id', async () => {
    for (const [text, name] of [['éowyn', 'Éowyn'], ['dragon ', 'dragon'], ['EOWYN', 'Éowyn'], [await idOf('shop'), 'shop']]) {
        await field('Search').fill(text);
        await until(names, [name]);
    }
});

await test('a result leads to its children, and a reload keeps the search and the filter', async () => {
    await field('Search').fill('army');
    await until(names, ['army']);
    await page.locator('#tree').getByLabel('Children').click();
    await sees('#tree', 'orc 99');
    await field('Search').fill('orc 1');
    await field('Filter by component').selectOption('Unit');
    await sees('#entity-count', '11 of');
    await page.reload();
    await sees('#entity-count', '11 of');
    assert.equal(await field('Search').inputValue(), 'orc 1');
});

await test('a search in the query language gives a table of live fields, or says what is wrong', async () => {
    await field('Filter by component').selectOption('');
    await type('Search', 'Unit.hp < 102');
    await sees('#result-count', '3 solutions');
    await sees('#result-rows tr', /^hero10/);
    await takeSteps(5);
    await sees('#result-rows tr', /^hero7/);
    await type('Query', 'Unitt');
    await sees('#query-fault', '"Unit"');
});

await test('100,000 entities are counted, paged both ways and revealed', async () => {
    await open('crowd');
    await field('Search').fill('unit 9');
    await sees('#entity-count', '11,111 of 100,000');
    await type('Search', 'needle');
    await sees('#entity-name', 'needle');
    await button('In tree').click();
    await sees('#tree', 'unit 77778');
    await button('Previous').click();
    await until(async () => (await names()).at(-1), 'unit 77776');
    await page.reload();
    await until(async () => (await names()).at(-1), 'unit 77776');
});

await test('a search with too many combinations is cut, and says so', async () => {
    await tab('Search');
    await type('Query', 'Spot($a), Spot($b)');
    await sees('#result-count', /^At least .* the list is cut/);
});
