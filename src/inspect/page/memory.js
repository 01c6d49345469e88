// Memory by component. The same request gives the other views their list of types.
import { get, poll, refreshAll } from './api.js';
import { find, make, rows, setText } from './dom.js';
import { bytes, count, shortName } from './format.js';
import { state } from './state.js';
import { filterBy } from './tree.js';

/** @typedef {{name?: string, size?: number, count: number, used: number, reserved: number, local?: boolean,
 *            relation?: string[], pairs?: number}} Footprint */

let largest = 1;

/** @param {Footprint} first */
function footprintRow({ name, local, relation }) {
    const title = name
        ? make('button', { className: 'link', title: 'List these entities', onclick: () => filterBy(name) }, shortName(name))
        : make('span', { className: 'quiet' }, 'the entities themselves');
    const cells = [0, 1, 2, 3].map(() => make('td', { className: 'number' }));
    const used = make('div');
    const reserved = make('div', { className: 'meter' }, used);
    const side = make('span', { className: 'quiet' }, [relation && 'relation', ...(relation ?? []), local && 'local'].filter(Boolean).join(' · '));
    const node = make('tr', {}, make('td', {}, title, side), ...cells, make('td', { className: 'wide' }, reserved));

    /** @param {Footprint} item */
    function update(item) {
        const each = item.size === undefined ? '' : item.size ? bytes(item.size) : 'tag';
        [count(item.pairs ?? item.count), each, bytes(item.used), bytes(item.reserved)].forEach((text, i) => setText(cells[i], text));
        node.classList.toggle('off', !item.reserved);
        reserved.style.width = `${(100 * item.reserved) / largest}%`;
        used.style.width = `${(100 * item.used) / (item.reserved || 1)}%`;
    }
    return { node, update };
}

const showFootprints = rows(find('footprints'), (/** @type {Footprint} */ f) => f.name ?? '', footprintRow);

poll('components', () => (find('memory').hidden ? 3000 : 1000), async () => {
    if (!state.time) return;
    /** @type {{entities: Footprint, components: (Footprint & {name: string})[]}} */
    const { entities, components } = await get('components');
    const grown = components.length !== state.types.length;
    state.types = components.map(({ name }) => name).sort((a, b) => shortName(a).localeCompare(shortName(b)));
    state.relations = new Set(components.filter(({ relation }) => relation).map(({ name }) => name));
    if (grown) refreshAll();

    const all = [entities, ...components].sort((a, b) => b.reserved - a.reserved);
    /** @param {'used' | 'reserved'} key */
    const total = (key) => bytes(all.reduce((sum, item) => sum + item[key], 0));
    largest = all[0].reserved || 1;
    showFootprints(all);
    setText(find('memory-total'), `${total('used')} used of ${total('reserved')} reserved, without the strings and arrays that values own`);
});
