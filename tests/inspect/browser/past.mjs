// Using the history: plots, who changed what, branches, and pausing at a match.
import assert from 'node:assert/strict';
import { api, button, choose, field, open, page, sees, stepBy, tab, takeSteps, test, type, until, valueOf } from './harness.mjs';

await open('lab');

async function backToThePresent() {
    await button('Back to the present').click();
    await sees('#status', 'Paused');
}

await test('the world pauses in the step in which a search first matches', async () => {
    await tab('Search');
    await type('Query', 'Unit.hp < 10');
    await sees('#result-count', '0 solutions');
    await page.locator('#until').click();
    await sees('#until-note', 'Waiting');
    await button('Resume').click();
    await until(async () => (await api('time')).until.matched, 5);
    await until(async () => /matched in step 5/.test(await page.locator('#notice').textContent()), true); // it may have faded
    await sees('#moment', 'Step 5 ');
});

await test("an entity's birth and death are found, with the systems that did them", async () => {
    await takeSteps(5);
    await choose('mayfly');
    await takeSteps(10);
    const present = await api('hash');
    await button('Death').click();
    await sees('#verdict', 'Destroyed in step 12, by the system “reap”.');
    await button('Birth').click();
    await sees('#verdict', 'Spawned in step 8, by the system “poison”.');
    await sees('#moment', 'Step 8 ');
    await backToThePresent();
    assert.deepEqual(await api('hash'), present);
});

await test('a field is plotted, and each of its changes is found in turn', async () => {
    await choose('hero');
    await button('History of Unit.hp').click();
    await sees('#plot-range', '4 to 10, in steps 0–20');
    await button('Last change').click();
    await sees('#verdict', 'Changed in step 15, by the system “poison”.');
    await sees('#moment', 'Step 15 ');
    await button('Last change').click();
    await sees('#verdict', 'in step 5,');
    await sees('#moment', 'Step 5 ');
});

await test('resuming in the past asks from where', async () => {
    await button('Resume').click();
    await sees('dialog', '15 steps before the present');
    await page.keyboard.press('Escape');
    assert.equal((await api('time')).step, 5);
});

await test('a branch says how much it drops, and is undone', async () => {
    await button('Branch here').click();
    await sees('dialog', 'the 15 steps after it');
    await button('Branch').click();
    await sees('#status', 'Paused');
    await button('Undo').click();
    await sees('#moment', 'Step 20 ');
    await field('History').fill('12');
    await sees('#moment', 'Step 12 ');
    await backToThePresent();
});

await test('an edit is in the history at its own step, and is not blamed on a system', async () => {
    await type('Unit.hp', '77');
    await until(() => valueOf('hero', 'Unit?field=hp'), 77);
    await takeSteps(2);
    await button('Last change').click();
    await sees('#verdict', /in step 20.*outside the step/);
    await api('time', { at: 20, branch: true });
    assert.equal(await valueOf('hero', 'Unit?field=hp'), 77);
});

await test('Space pauses and resumes, whatever was clicked last', async () => {
    await button('Step').click();
    await sees('#moment', 'Step 21 ');
    await page.keyboard.press('Space');
    await sees('#status', 'Running');
    await page.keyboard.press('Space');
    await sees('#status', 'Paused');
    assert.ok(await field('Unit.hp').isEnabled());
});

await test('over its budget the history drops only its oldest steps, and Memory counts it', async () => {
    await open('growing');
    for (let round = 0; round < 8; round++) {
        const { step, oldest } = await stepBy(6);
        assert.ok(step - oldest >= 3 && (round < 7 || oldest > 0), `${oldest} to ${step}`);
    }
    await tab('Memory');
    await sees('#memory-total p', /^(1\.\d+|2(\.\d+)?) MBhistory/);
});
