// A search in the query language, as a table whose fields are live.
import { Refusal, get, poll } from './api.js';
import { find, make, rows, setText } from './dom.js';
import { textOf } from './field.js';
import { brief, count, countOf, notes, shortName } from './format.js';
import { linkSlot, state, whileRunning } from './state.js';
import { order } from './transport.js';
import { navigate, onNavigate, view } from './view.js';

/**
 * @import {Reference} from './state.js'
 * @typedef {{component: string, of: string | null, field: string, kind: string}} Column
 * @typedef {{entities: (Reference | null)[], values: unknown[]}} Solution
 * @typedef {{total: number, partial: boolean, variables: string[], columns: Column[], left_out: number, rows: Solution[] | null}} Table
 */

const pageSize = 50;
const box = find('query', HTMLInputElement);
const until = find('until', HTMLInputElement);

/** Shows a search in its tab. @param {string} query */
export const runSearch = (query) => navigate({ tab: 'results', query, row: '' });

/** @type {Column[]} */
let columns = [];

const showHeadings = rows(find('result-head'), (/** @type {string[]} */ texts, index) => `${index} ${texts}`, ([above, name]) => ({
    node: make('th', {}, make('div', {}, above), make('strong', {}, name)),
}));

/** @param {Solution} first */
function solutionRow(first) {
    const links = first.entities.map(linkSlot);
    const cells = first.values.map(() => make('td'));

    /** @param {Solution} solution */
    function update({ entities, values }) {
        links.forEach((slot, i) => slot.show(entities[i], '–'));
        cells.forEach((cell, i) => {
            setText(cell, values[i] === null ? '–' : textOf(columns[i].kind, brief(values[i])));
            cell.title = values[i] === null ? '' : textOf(columns[i].kind, values[i]);
        });
    }
    return { node: make('tr', {}, ...links.map(({ node }) => make('td', {}, node)), ...cells), update };
}

const showSolutions = rows(find('result-rows'),
    (/** @type {Solution} */ { entities, values }, index) => `${index} ${entities.length} ${values.length}`, solutionRow);

/** @param {Table | null} table */
function show(table) {
    const from = Number(view.row);
    const solutions = table?.rows ?? [];
    columns = table?.columns ?? [];
    showHeadings([...(table?.variables ?? []).map((name) => ['', `$${name}`]), ...columns.map(({ component, of, field }) =>
        [of === 'this' ? shortName(component) : `${shortName(component)} of ${of ?? '*'}`, field])]);
    showSolutions(solutions);
    find('result-pager').hidden = !table || (!from && solutions.length >= table.total) || !table.rows;
    find('result-previous', HTMLButtonElement).disabled = !from;
    find('result-next', HTMLButtonElement).disabled = from + pageSize >= (table?.total ?? 0);
    setText(find('result-count'), !table ? '' : notes(`${table.partial ? 'At least ' : ''}${countOf(table.total, 'solution')}`,
        table.partial && 'the list is cut, as variables that no pair joins have too many combinations',
        !table.rows && 'too many to list; add a term',
        solutions.length && solutions.length < table.total && `showing ${count(from + 1)}–${count(from + solutions.length)}`,
        table.left_out && `${countOf(table.left_out, 'array or field', 'arrays or fields')} left out`));
}

function showTripwire() {
    const wire = state.time?.until;
    until.checked = Boolean(wire) && wire?.matched === null;
    until.disabled = Boolean(state.time?.locked) || (!view.query && !until.checked);
    setText(find('until-note'), !wire ? '' : wire.matched === null ? `Waiting for ${wire.text}` : `${wire.text} matched in step ${count(wire.matched)}.`);
}

poll('search', whileRunning(200), async () => {
    if (!state.time || find('results').hidden) return;
    find('query-help').hidden = Boolean(view.query);
    showTripwire();
    try {
        show(view.query ? await get('search', { text: view.query, from: view.row, limit: pageSize }) : null);
        setText(find('query-fault'), '');
    } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        show(null);
        setText(find('query-fault'), error.message.replace(/^tkw_\w+: /, ''));
    }
});

// Only Enter runs it, since half of a search can be a very large one.
box.addEventListener('keydown', ({ key, isComposing }) => key === 'Enter' && !isComposing && runSearch(box.value.trim()));
until.onchange = () => order({ until: until.checked ? view.query : null });
find('result-previous').onclick = () => navigate({ row: String(Math.max(Number(view.row) - pageSize, 0)) });
find('result-next').onclick = () => navigate({ row: String(Number(view.row) + pageSize) });

let typed = '';
onNavigate(() => {
    if (typed !== view.query) box.value = typed = view.query;
});
