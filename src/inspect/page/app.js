// Starts the views, and looks after the tabs and the frame.
import { poll, refreshAll, request } from './api.js';
import './details.js';
import { find } from './dom.js';
import './memory.js';
import { state, whileRunning } from './state.js';
import './systems.js';
import './timeline.js';
import './transport.js';
import './tree.js';

const tabs = [...document.querySelectorAll('[role=tab]')];

/** @param {Element} chosen */
function choose(chosen) {
    for (const tab of tabs) {
        tab.ariaSelected = String(tab === chosen);
        find(tab.getAttribute('aria-controls') ?? '').hidden = tab !== chosen;
    }
    sessionStorage.setItem('tab', String(tabs.indexOf(chosen)));
    refreshAll();
}

for (const tab of tabs) tab.addEventListener('click', () => choose(tab));
choose(tabs[Number(sessionStorage.getItem('tab'))] ?? tabs[0]);
addEventListener('hashchange', refreshAll);

const picture = find('picture', HTMLDetailsElement);
const canvas = find('frame', HTMLCanvasElement);

picture.ontoggle = poll('frame', whileRunning(50), async () => {
    if (!state.time) return;
    picture.hidden = !state.time.frame;
    if (picture.hidden || !picture.open || document.hidden) return;
    const image = await createImageBitmap(await (await request('GET', 'frame')).blob());
    canvas.width = image.width;
    canvas.height = image.height;
    canvas.getContext('2d')?.drawImage(image, 0, 0);
    image.close();
});
