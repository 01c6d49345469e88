// The picture, and selecting what is under the pointer.
import { get, poll, request } from './api.js';
import { find, setText } from './dom.js';
import { notify, reasonOf, state, whileRunning } from './state.js';
import { select, view } from './view.js';

/** @import {Reference} from './state.js' */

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

// The picture is fitted into the middle of the canvas. A further click goes to what lies beneath.
canvas.addEventListener('click', async ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const scale = Math.min(width / canvas.width, height / canvas.height);
    const x = 0.5 + (clientX - left - width / 2) / (scale * canvas.width);
    const y = 0.5 + (clientY - top - height / 2) / (scale * canvas.height);
    if (x < 0 || x > 1 || y < 0 || y > 1) return;
    try {
        /** @type {{entities: Reference[]}} */
        const { entities } = await get('pick', { x: Math.round(x * 10000), y: Math.round(y * 10000) });
        const at = (entities.findIndex(({ id }) => id === view.entity) + 1) % entities.length;
        setText(find('pick-note'), entities.length > 1 ? `${at + 1} of ${entities.length} there; click again for the next` : entities.length ? '' : 'nothing is there');
        if (entities.length) select(entities[at].id);
    } catch (error) {
        notify(reasonOf(error));
    }
});
