// The entities: a tree, or with a search or a filter a flat list, a page at a time.
import { Refusal, get, poll } from './api.js';
import { find, make, options, rows, setText } from './dom.js';
import { count, entityName, shortName } from './format.js';
import { selected, state, whileRunning } from './state.js';

/**
 * @typedef {{id: string, name: string | null, enabled: boolean, children: number,
 *            components: string[], local?: boolean}} Entry
 * @typedef {{entities: Entry[], next: number | null, total: number | null}} Page
 * @typedef {{key: string, depth: number, entry?: Entry, text?: string, act?: () => void}} Line
 */

const pageSize = 100;
const search = find('search', HTMLInputElement);
const filter = find('filter', HTMLSelectElement);
const previous = find('previous', HTMLButtonElement);
const next = find('next', HTMLButtonElement);
const tree = find('tree');
const showFilters = options(filter);

/** Where each page up to this one begins. */
let starts = [0];
/** @type {number | null} */
let nextStart = null;

/** The entities that are open, and the first child shown of each. @type {Map<string, number>} */
const opened = new Map();

const isFlat = () => Boolean(search.value || filter.value);

/** @param {string} id @param {number | null} from null closes it */
function open(id, from) {
    if (from === null) opened.delete(id);
    else opened.set(id, from);
    refresh();
}

/** @param {Entry} first */
function entryRow({ id }) {
    const toggle = make('button', { className: 'toggle', ariaLabel: 'Children', tabIndex: -1 });
    const name = make('span', { className: 'name' });
    const about = make('span', { className: 'quiet' });
    const anchor = make('a', { href: `#${id}` }, name, about);
    const node = make('div', { className: 'line' }, toggle, anchor);
    toggle.onclick = () => open(id, opened.has(id) ? null : 0);
    anchor.onkeydown = (event) => {
        if (event.key === 'ArrowRight' || event.key === 'ArrowLeft')
            open(id, event.key === 'ArrowRight' ? 0 : null);
    };

    /** @param {Line} line */
    function update({ entry, depth }) {
        if (!entry) return;
        const types = entry.components.map(shortName).join(', ');
        node.style.setProperty('--depth', String(depth));
        node.classList.toggle('selected', id === selected());
        node.classList.toggle('off', !entry.enabled);
        toggle.disabled = !entry.children || isFlat();
        toggle.ariaExpanded = String(opened.has(id));
        anchor.title = `${entityName(entry)}\n${types}`;
        setText(name, entityName(entry));
        const summary = entry.children ? `(${count(entry.children)}) ${types}` : types;
        setText(about, [entry.local && 'local', summary].filter(Boolean).join(' · '));
    }
    return { node, update };
}

function noteRow() {
    const node = make('button', { className: 'line more' });
    /** @param {Line} line */
    function update({ depth, text = '', act }) {
        node.style.setProperty('--depth', String(depth));
        node.onclick = act ?? null;
        node.disabled = !act;
        setText(node, text);
    }
    return { node, update };
}

const showLines = rows(tree, (/** @type {Line} */ line) => line.key, (line) =>
    line.entry ? entryRow(line.entry) : noteRow());

/** @param {Entry} entry @param {number} depth @returns {Promise<Line[]>} */
async function linesOf(entry, depth) {
    const { id } = entry;
    const from = opened.get(id);
    /** @type {Line[]} */
    const lines = [{ key: id, depth: depth++, entry }];
    if (from === undefined || !entry.children || isFlat()) return lines;
    try {
        /** @type {Page} */
        const page = await get('entities', { parent: id, from, limit: pageSize });
        const act = () => open(id, Math.max(from - pageSize, 0));
        if (from) lines.push({ key: `${id}<`, depth, text: `${count(from)} earlier…`, act });
        lines.push(...(await Promise.all(page.entities.map((e) => linesOf(e, depth)))).flat());
        if (page.next) {
            const text = `${count((page.total ?? 0) - page.next)} more…`;
            lines.push({ key: `${id}>`, depth, text, act: () => open(id, page.next) });
        }
    } catch (error) {
        if (!(error instanceof Refusal)) throw error; // or it has just died
    }
    return lines;
}

const refresh = poll('entities', whileRunning(500), async () => {
    if (!state.time) return;
    showFilters([['', 'All components'], ...state.types.map(
        (type) => /** @type {[string, string]} */ ([type, shortName(type)]))]);
    const narrowing = { search: search.value, component: filter.value, parent: isFlat() ? '' : 'none' };
    /** @type {Page} */
    const page = await get('entities', { ...narrowing, from: starts.at(-1) ?? 0, limit: pageSize });
    const lines = (await Promise.all(page.entities.map((entry) => linesOf(entry, 0)))).flat();
    showLines(lines.length ? lines : [{ key: '', depth: 0, text: isFlat() ? 'Nothing matches.' : 'No entities.' }]);

    const all = count(state.time?.entities ?? 0);
    const pages = page.total ? ` of ${count(Math.max(Math.ceil(page.total / pageSize), starts.length))}` : '';
    setText(find('entity-count'), isFlat() && page.total !== null ? `${count(page.total)} of ${all}` : all);
    setText(find('page'), `Page ${count(starts.length)}${pages}`);
    nextStart = page.next;
    previous.disabled = starts.length === 1;
    next.disabled = nextStart === null;
    find('pager').hidden = previous.disabled && next.disabled;
});

/** @param {number[]} pages */
function turnTo(pages) {
    starts = pages;
    nextStart = null;
    tree.scrollTop = 0;
    refresh();
}

/** @param {string} type */
export function filterBy(type) {
    filter.value = type;
    turnTo([0]);
}

search.oninput = filter.onchange = () => turnTo([0]);
previous.onclick = () => turnTo(starts.length > 1 ? starts.slice(0, -1) : starts);
next.onclick = () => nextStart !== null && turnTo([...starts, nextStart]);

find('entities').addEventListener('keydown', (event) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!way || event.target === filter) return;
    const anchors = [...tree.querySelectorAll('a')];
    const anchor = anchors[anchors.findIndex((a) => a === event.target) + way];
    event.preventDefault();
    anchor?.focus();
    if (anchor) location.replace(anchor.href);
});
