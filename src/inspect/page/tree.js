// The entities: a tree, or those that a name or a component picks out, a page at a time.
import { getIfThere, poll } from './api.js';
import { find, options, setText } from './dom.js';
import { count, shortName } from './format.js';
import { runSearch } from './search.js';
import { mayEdit, state, whileRunning } from './state.js';
import { showLines } from './tree_rows.js';
import { navigate, onNavigate, select, setView, view } from './view.js';

/**
 * @import {Entry, Line} from './tree_rows.js'
 * @typedef {{entities: Entry[], next: number | null, previous: number | null, total: number | null}} Page
 */

const pageSize = 100;
const longestName = 80; // that is searched for, so that it fits in a parameter
const search = find('search', HTMLInputElement);
const filter = find('filter', HTMLSelectElement);
const tree = find('tree');
const showFilters = options(filter);

/** What the next refresh should scroll to. @type {'' | 'saved' | 'selection'} */
let wanted = '';

/** Enter was pressed in the search box, and waits for the results. */
let entered = false;

const isNarrowed = () => Boolean(view.find.trim() || view.filter);

/** The entities that are open, each with the first of its children that is shown. */
const opened = () => new Map([...view.open.matchAll(/(\d+v\d+)-(\d+)/g)].map(([, id, from]) => [id, Number(from)]));

/** @param {string} id @param {number | null} from null closes it */
function setOpen(id, from) {
    const branches = opened();
    if (from === null) branches.delete(id);
    else branches.set(id, from);
    setView({ open: [...branches].map((branch) => branch.join('-')).join('.') });
}

/** @param {string} id @param {number | null} from */
const opener = (id, from) => () => {
    setOpen(id, from);
    refresh();
};

/** @param {Entry} entry @param {number} depth @param {Map<string, Page | null>} branches @param {string} above @returns {Line[]} */
function linesOf(entry, depth, branches, above) {
    const { id } = entry;
    const key = `${above}/${id}`;
    const page = entry.children ? branches.get(id) : null;
    /** @type {Line[]} */
    const lines = [{ key, depth: depth++, entry, isOpen: Boolean(page), act: opener(id, page ? null : 0) }];
    if (!page) return lines;
    const from = opened().get(id) ?? 0;
    if (from) lines.push({ key: `${key}<`, depth, text: `${count(from)} earlier…`, act: opener(id, page.previous ?? 0) });
    lines.push(...page.entities.flatMap((child) => linesOf(child, depth, branches, key)));
    if (page.next) lines.push({ key: `${key}>`, depth, text: `${count((page.total ?? 0) - page.next)} more…`, act: opener(id, page.next) });
    return lines;
}

async function fetchLines() {
    const narrowing = { search: view.find.slice(0, longestName), component: view.filter, parent: isNarrowed() ? '' : 'none' };
    const branches = Promise.all([...opened()].map(async ([parent, from]) =>
        /** @type {[string, Page | null]} */ ([parent, await getIfThere('entities', { parent, from, limit: pageSize })])));
    /** @type {[Page | null, [string, Page | null][]]} */
    const [top, pages] = await Promise.all([getIfThere('entities', { ...narrowing, from: view.from, limit: pageSize }), branches]);
    const page = top ?? { entities: [], next: null, previous: null, total: 0 };
    return { page, lines: page.entities.flatMap((entry) => linesOf(entry, 0, new Map(pages), '')) };
}

/** Opens the branches above the selected entity, and turns to the pages that have them. @param {Line[]} lines */
async function openWay(lines) {
    /** @type {{way: {id: string, place: number}[]} | null} */
    const found = await getIfThere('find', { id: view.entity });
    found?.way.forEach(({ id, place }, i) => {
        if (lines.some(({ entry }) => entry?.id === id)) return;
        const parent = found.way[i + 1];
        if (parent) setOpen(parent.id, place - (place % pageSize));
        else setView({ from: String(place) });
    });
}

/** @param {Page} page */
function showPager({ entities, next, previous, total }) {
    const all = count(state.time?.entities ?? 0);
    setText(find('entity-count'), isNarrowed() && total !== null ? `${count(total)} of ${all}` : all);
    setText(find('page'), entities.length ? `#${parseInt(entities[0].id)} on` : '');
    find('pager').hidden = next === null && previous === null;
    for (const [id, from] of Object.entries({ previous, next })) {
        find(id, HTMLButtonElement).disabled = from === null;
        find(id).onclick = () => narrow({ from: String(from) });
    }
}

/** @returns {Line[]} */
function linesForNothing() {
    const query = view.find.trim();
    return [{ key: '', depth: 0, text: query ? 'No name matches.' : isNarrowed() ? 'Nothing matches.' : 'No entities.' },
        ...(query ? [{ key: '?', depth: 0, text: 'Run it as a search (Enter)', act: () => runSearch(query) }] : [])];
}

/** @param {typeof wanted} goal */
function scrollTo(goal) {
    if (goal === 'saved') tree.scrollTop = Number(view.scroll);
    if (goal === 'selection') tree.querySelector('.selected')?.scrollIntoView({ block: 'nearest' });
}

const refresh = poll('entities', whileRunning(500), async () => {
    if (!state.time) return;
    const types = [...new Set([...state.types, view.filter || []].flat())];
    showFilters([['', 'All components'], ...types.map((type) => /** @type {[string, string]} */ ([type, shortName(type)]))]);
    if (filter.value !== view.filter) filter.value = view.filter;
    find('spawn', HTMLButtonElement).disabled = !mayEdit();

    const [goal, picks] = [wanted, entered];
    [wanted, entered] = ['', false];
    let { page, lines } = await fetchLines();
    if (goal === 'selection' && view.entity && !isNarrowed() && !lines.some(({ entry }) => entry?.id === view.entity)) {
        await openWay(lines);
        ({ page, lines } = await fetchLines());
    }
    showLines(lines.length ? lines : linesForNothing());
    showPager(page);
    scrollTo(goal);
    if (picks && page.entities.length) select(page.entities[0].id);
    else if (picks && view.find.trim()) runSearch(view.find.trim());
});

/** @param {Partial<typeof view>} changes */
function narrow(changes) {
    const was = isNarrowed();
    setView({ from: '', scroll: '', ...changes });
    wanted = was && !isNarrowed() ? 'selection' : 'saved';
    refresh();
}

/** @param {string} type */
export const filterBy = (type) => narrow({ filter: type });

search.oninput = () => narrow({ find: search.value });
search.addEventListener('keydown', ({ key }) => {
    entered = key === 'Enter';
    if (entered) refresh();
});
filter.onchange = () => filterBy(filter.value);
find('reveal').onclick = () => navigate({ entity: view.entity, find: '', filter: '', from: '' });
tree.addEventListener('scrollend', () => setView({ scroll: tree.scrollTop ? String(Math.round(tree.scrollTop)) : '' }));

let selected = view.entity;
let loaded = false;
onNavigate((bare) => {
    if (search.value !== view.find) search.value = view.find;
    if (bare || selected !== view.entity) wanted = 'selection';
    else if (!loaded) wanted = 'saved';
    [selected, loaded] = [view.entity, true];
});
