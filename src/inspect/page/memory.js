// Memory by component. The same request gives the other views their list of types.
import { get, poll, refreshAll } from './api.js';
import { find, make, rows, setText } from './dom.js';
import { bytes, count, notes, shortName } from './format.js';
import { state } from './state.js';
import { filterBy } from './tree.js';

/** @typedef {{name?: string, size?: number, count: number, used: number, reserved: number, local?: boolean,
 *            relation?: string[], pairs?: number, not_a_component?: boolean}} Footprint */

let largest = 1;

/** @param {Footprint} first */
function footprintRow({ name, local, relation }) {
    const title = name
        ? make('button', { className: 'link', title: 'List these entities', onclick: () => filterBy(name) }, shortName(name))
        : make('span', { className: 'quiet' }, 'the entities themselves');
    const cells = [0, 1, 2, 3].map(() => make('td', { className: 'number' }));
    const used = make('div');
    const reserved = make('div', { className: 'meter' }, used);
    const side = make('span', { className: 'quiet' }, notes(relation && 'relation', ...(relation ?? []), local && 'local'));
    const node = make('tr', {}, make('td', { className: 'wraps' }, title, ' ', side, reserved), ...cells);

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

/** @typedef {[string, number]} Total */
const showTotals = rows(find('memory-total'), (/** @type {Total} */ [name]) => name, ([name]) => {
    const size = make('strong');
    return { node: make('p', {}, size, make('span', { className: 'quiet' }, name)), update: ([, total]) => setText(size, bytes(total)) };
});

/**
 * @typedef {{entities: Footprint, components: (Footprint & {name: string})[], state: number, history: number,
 *            process: number | null}} Memory
 * @param {Memory} memory @param {Footprint[]} all
 */
function totalsOf(memory, all) {
    const reserved = all.reduce((sum, item) => sum + item.reserved, 0);
    /** @type {Total[]} */
    const totals = [['entities and components', reserved], ['services and parts', memory.state], ['history', memory.history]];
    const rest = (memory.process ?? 0) - reserved - memory.state - memory.history;
    if (memory.process !== null) totals.push(['all else', Math.max(rest, 0)], ['the whole process', memory.process]);
    return totals;
}

poll('components', () => (find('memory').hidden ? 3000 : 1000), async () => {
    if (!state.time) return;
    /** @type {Memory} */
    const memory = await get('components');
    const components = memory.components.filter((type) => !type.not_a_component);
    const names = components.map(({ name }) => name).sort((a, b) => shortName(a).localeCompare(shortName(b)));
    const differs = String(names) !== String(state.types);
    state.types = names;
    state.relations = new Set(components.filter(({ relation }) => relation).map(({ name }) => name));
    if (differs) refreshAll();

    const all = [memory.entities, ...components].sort((a, b) => b.reserved - a.reserved);
    largest = all[0].reserved || 1;
    showFootprints(all);
    showTotals(totalsOf(memory, all));
});
