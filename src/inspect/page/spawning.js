// Making, copying and destroying entities.
import { get, refreshAll, request } from './api.js';
import { ask, labelled } from './dialog.js';
import { find, make } from './dom.js';
import { countOf, entityName } from './format.js';
import { idMeant } from './references.js';
import { change, mayEdit, notify, reasonOf } from './state.js';
import { select } from './view.js';

/** @import {Entity} from './details.js' */

/** The one that is shown, if it is alive. @type {Entity | null} */
let shown = null;

/** @param {Entity | null} entity */
export function showEntityTools(entity) {
    shown = entity;
    for (const id of ['add-child', 'copy', 'destroy']) find(id, HTMLButtonElement).disabled = !entity || !mayEdit(entity.local);
}

/** @param {string} parentText */
async function spawn(parentText) {
    /** @type {{prefabs: string[]}} */
    const { prefabs } = await get('prefabs').catch((error) => (notify(reasonOf(error)), { prefabs: [] }));
    const name = make('input', { type: 'text', placeholder: 'none' });
    const prefab = make('select', {}, new Option('none: an empty entity', ''), ...prefabs.map((each) => new Option(each)));
    const parent = make('input', { type: 'text', placeholder: 'none', value: parentText });
    ask('New entity', [labelled('Its name', name), labelled('Its prefab', prefab), labelled('Its parent', parent)], {
        async Spawn() {
            const entity = { name: name.value.trim() || null, prefab: prefab.value || null };
            const reply = await request('POST', 'entities', { parent: (await idMeant(parent.value)) ?? '' }, entity);
            select((await reply.json()).id);
            refreshAll();
        },
    });
}

/** @param {Entity} entity */
async function destroy(entity) {
    if ((await change('DELETE', `entities/${entity.id}`)) === undefined) return;
    notify(`Destroyed ${entityName(entity)}.${entity.local ? '' : ' Ctrl+Z undoes that.'}`, 'news');
}

find('spawn').onclick = () => spawn('');
find('add-child').onclick = () => shown && spawn(shown.name ?? `#${shown.id}`);

find('copy').onclick = async () => {
    const copy = shown && (await change('POST', 'entities', undefined, { copy: shown.id }));
    if (copy) select(copy.id);
};

find('destroy').onclick = () => {
    const entity = shown;
    if (!entity) return;
    if (!entity.children && !entity.local) return destroy(entity);
    const warnings = [entity.children ? `Its ${countOf(entity.children, 'child', 'children')}, and all below them, go with it. ` : '',
        entity.local ? 'It is local, so this cannot be undone.' : ''];
    ask(`Destroy ${entityName(entity)}?`, warnings, { 'Destroy it': () => destroy(entity) });
};
