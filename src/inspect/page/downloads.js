// Saving what the program sends as a file.
import { request } from './api.js';
import { ask } from './dialog.js';
import { find, make } from './dom.js';
import { count } from './format.js';
import { notify, reasonOf, state } from './state.js';

/** @param {string} path @param {string} name @param {import('./api.js').Parameters} [parameters] */
export async function download(path, name, parameters) {
    try {
        const href = URL.createObjectURL(await (await request('GET', path, parameters)).blob());
        make('a', { href, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60000);
        return true;
    } catch (error) {
        notify(reasonOf(error));
        return false;
    }
}

find('download').onclick = () => {
    const step = state.time?.paused ? `, as it is at step ${count(state.time.step)}` : '';
    ask(`Download the world${step}`, ['A save has all of its state. A scene has its entities, as text, and with its types it needs none of the program’s code.'], {
        Save: () => download('save', 'world.save'),
        Scene: () => download('scene', 'world.json'),
        'Scene with types': () => download('scene', 'world.json', { types: 1 }),
    });
};
