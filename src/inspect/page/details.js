// The selected entity.
import { showAddable } from './adding.js';
import { getIfThere, poll } from './api.js';
import { cardList } from './card.js';
import { find, setText } from './dom.js';
import { entityName, notes } from './format.js';
import { showIdentity } from './identity.js';
import { showPairs } from './pairs.js';
import { arrayPages } from './shapes.js';
import { showEntityTools } from './spawning.js';
import { state, whileRunning } from './state.js';
import { listed, showTies } from './ties.js';
import { navigate, view } from './view.js';

/**
 * @import {Value} from './card.js'
 * @import {PairList} from './pairs.js'
 * @import {Reference} from './state.js'
 * @import {Tie} from './ties.js'
 * @typedef {Reference & {enabled: boolean, local?: boolean, parent: Reference | null,
 *            owner: Reference | null, team: Reference | null, groups: string[], children: number,
 *            ties: Tie[], components: Value[], role: string | null, path: string | null,
 *            identity: string | null, pairs: PairList[]}} Entity
 */

const showCards = cardList(find('components'));

/** The selected entity as it was last seen alive. @type {Entity | null} */
let lastSeen = null;

/** @param {Entity} entity */
function showEntity(entity) {
    lastSeen = entity;
    setText(find('entity-name'), entityName(entity));
    setText(find('entity-id'), notes(entity.id, entity.identity && `identity ${entity.identity}`, !entity.name && entity.path, entity.local && 'local', !entity.enabled && 'disabled'));
    showIdentity(entity);
    const smallFirst = [...entity.components].sort((a, b) => a.size - b.size);
    showCards(smallFirst.map((value) => ({ path: `entities/${entity.id}/${encodeURIComponent(value.name)}`, value })));
    showPairs(entity.pairs);
    showTies(entity.ties);
    showAddable(entity);
    setText(find('no-entity'), '');
}

/** @param {string} id */
function showNothing(id) {
    setText(find('entity-name'), lastSeen?.id === id ? entityName(lastSeen) : 'Entity');
    setText(find('entity-id'), id);
    setText(find('no-entity'), id ? 'It is not alive at this step.' : 'Choose an entity, in the tree or in the picture, to see and edit its fields.');
}

/** A program that has been changed may give the selected entity another id, so it is found by its path. */
export async function findSelectedAgain() {
    const old = lastSeen;
    const found = old?.path && old.id === view.entity && (await getIfThere('find', { text: old.name ?? old.path }));
    if (found && found.id !== old.id) navigate({ entity: found.id, plot: view.plot.replace(`/${old.id}/`, `/${found.id}/`) });
}

poll('entities/', whileRunning(125), async () => {
    const id = view.entity;
    if (!state.time) return;
    /** @type {Entity | null} */
    const entity = id ? await getIfThere(`entities/${id}`, { from: arrayPages(), listed }) : null;
    if (id !== view.entity) return;
    if (entity) showEntity(entity);
    else showNothing(id);
    showEntityTools(entity);
    find('entity').hidden = !entity;
    find('entity-tools').hidden = !id;
    const hasPast = !state.time?.locked && !entity?.local;
    for (const tool of ['born', 'died']) find(tool, HTMLButtonElement).disabled = !hasPast;
});
