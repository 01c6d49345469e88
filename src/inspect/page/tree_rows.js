// The lines of the tree, and moving through them by keyboard.
import { find, make, rows, setText } from './dom.js';
import { count, entityName, notes, shortName } from './format.js';
import { navigate, view } from './view.js';

/**
 * @typedef {{id: string, name: string | null, role: string | null, enabled: boolean, children: number,
 *            components: string[], component_count: number, local?: boolean}} Entry
 * @typedef {{key: string, depth: number, entry?: Entry, isOpen?: boolean, text?: string,
 *            act?: () => void}} Line An entity, which `act` opens or closes, or else a button.
 */

/** Deeper lines are not indented further, so that their names stay readable. They show their depth. */
const deepestIndent = 6;

const tree = find('tree');

/** @param {Entry} entry */
function summaryOf({ role, local, children, components, component_count: all }) {
    const types = [...components.map(shortName), ...(all > components.length ? [`${all - components.length} more`] : [])].join(', ');
    return notes(local && 'local', role, children ? `(${count(children)}) ${types}` : types);
}

/** @param {Entry} first */
function entryRow({ id }) {
    const toggle = make('button', { className: 'toggle repeats', ariaLabel: 'Children', tabIndex: -1 });
    const level = make('span', { className: 'level', title: 'Levels deep' });
    const name = make('span', { className: 'name' });
    const about = make('span', { className: 'quiet' });
    const anchor = make('a', { href: `#${id}`, className: 'stop' }, name, about);
    const node = make('div', { className: 'line' }, level, toggle, anchor);

    /** @param {Line} line */
    function update({ entry, depth, isOpen = false, act }) {
        if (!entry) return;
        node.dataset.depth = String(depth);
        node.style.setProperty('--depth', String(Math.min(depth, deepestIndent)));
        node.classList.toggle('selected', id === view.entity);
        node.classList.toggle('off', !entry.enabled);
        toggle.disabled = !entry.children;
        toggle.ariaExpanded = String(isOpen);
        toggle.onclick = act ?? null;
        anchor.title = `${entityName(entry)}\n${summaryOf(entry)}`;
        anchor.ariaCurrent = String(id === view.entity);
        setText(level, depth > deepestIndent ? String(depth) : '');
        setText(name, entityName(entry));
        setText(about, summaryOf(entry));
    }
    return { node, update };
}

function noteRow() {
    const node = make('button', { className: 'line more stop' });
    /** @param {Line} line */
    function update({ depth, text = '', act }) {
        node.style.setProperty('--depth', String(Math.min(depth, deepestIndent)));
        node.onclick = act ?? null;
        node.disabled = !act;
        setText(node, text);
    }
    return { node, update };
}

const showRows = rows(tree, (/** @type {Line} */ line) => line.key, (line) => (line.entry ? entryRow(line.entry) : noteRow()));

const stops = () => /** @type {HTMLElement[]} */ ([...tree.querySelectorAll('.stop:not(:disabled)')]);

/** The tree is one stop for Tab, and the arrows move within it. @param {Line[]} lines */
export function showLines(lines) {
    showRows(lines);
    const all = stops();
    const current = all.find((stop) => stop === document.activeElement) ?? tree.querySelector('.selected a') ?? all[0];
    for (const stop of all) stop.tabIndex = stop === current ? 0 : -1;
}

/** @param {HTMLElement | null | undefined} stop */
function moveTo(stop) {
    stop?.focus();
    if (stop instanceof HTMLAnchorElement) navigate({ entity: stop.hash.slice(1) });
}

/** Right opens a branch. Left closes it, or else goes to its parent. @param {HTMLElement} line @param {boolean} opens */
function turn(line, opens) {
    const toggle = line.querySelector('button');
    if (toggle && !toggle.disabled && toggle.ariaExpanded !== String(opens)) return toggle.click();
    const above = stops().slice(0, stops().findIndex((stop) => line.contains(stop))).reverse();
    if (!opens) moveTo(above.find((stop) => Number(stop.parentElement?.dataset.depth) < Number(line.dataset.depth)));
}

find('entities').addEventListener('keydown', (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const inTree = tree.contains(target);
    if ((!inTree && target.id !== 'search') || event.altKey) return;
    const all = stops();
    const at = all.indexOf(target);
    const goal = { ArrowUp: at - 1, ArrowDown: at + 1, ...(inTree ? { Home: 0, End: all.length - 1 } : {}) }[event.key];
    const line = target.closest('div.line');
    if (goal !== undefined) moveTo(goal < 0 ? find('search') : all[goal]);
    else if (line instanceof HTMLElement && /^Arrow(Left|Right)$/.test(event.key)) turn(line, event.key === 'ArrowRight');
    else return;
    event.preventDefault();
});
