// The selected entity's pairs, from it and to it.
import { Verbatim, request } from './api.js';
import { button, find, make, rows, setText, smallButton } from './dom.js';
import { textBox } from './editors.js';
import { count, entityName, notes, shortName } from './format.js';
import { runSearch } from './search.js';
import { change, link, mayEdit, state } from './state.js';
import { view } from './view.js';

/**
 * A value is null at a moment that has no such pair.
 * @import {Reference} from './state.js'
 * @typedef {{entity: Reference, value: string | null, before?: string | null,
 *            present?: string | null}} Pair
 * @typedef {{relation: string, direction: 'to' | 'from' | 'both', count: number, partial: boolean,
 *            items: Pair[], local?: boolean}} PairList
 */

const headings = { to: '→ to', from: '← from', both: '↔ with' };

/** What it is at another moment: in the past, the present; otherwise the step before. @param {Pair} pair */
function remarkOn({ value, before, present }) {
    if (present === null) return 'now removed';
    if (present !== undefined) return value === null ? 'added later' : `now ${present}`;
    if (before === null) return 'just added';
    if (before === undefined) return '';
    if (value === null) return 'just removed';
    return state.time?.paused ? `was ${before}` : '';
}

/** An array or a reference can only be sent whole. @param {any} typed @param {any} original @returns {unknown} */
function difference(typed, original) {
    if (![typed, original].every((value) => value?.constructor === Object) || 'generation' in typed) return typed;
    const changed = Object.entries(typed).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(original[key]));
    return Object.fromEntries(changed.map(([key, value]) => [key, difference(value, original[key])]));
}

/**
 * The fields that the user has changed, as the world may have changed the others meanwhile.
 * @param {string} typed @param {string} original
 */
function editedPart(typed, original) {
    // A long integer goes as a string, from which the program reads it exactly.
    const parse = (/** @type {string} */ text) =>
        JSON.parse(text.replace(/"(?:[^"\\]|\\.)*"|[-+.\deE]+/g, (word) => (/^-?\d{16,}$/.test(word) ? `"${word}"` : word)));
    try {
        return difference(parse(typed), parse(original));
    } catch {
        return new Verbatim(typed); // the program says what is wrong with it
    }
}

/** @param {string} id the selected entity's @param {PairList} list @param {Pair} first */
function pairRow(id, { relation, direction, local }, { entity }) {
    const [source, target] = direction === 'from' ? [entity.id, id] : [id, entity.id];
    const path = `entities/${source}/${encodeURIComponent(relation)}`;
    const label = `${shortName(relation)} ${direction === 'from' ? 'from' : 'to'} ${entityName(entity)}`;
    const box = textBox(label, (text, original) => request('PUT', path, { target }, editedPart(text, original)), true);
    const remove = smallButton('×', `Remove ${label}`, () => change('DELETE', path, undefined, { target }));
    const remark = make('span', { className: 'remark' });
    const node = make('div', { className: 'field pair' }, make('span', {}, link(entity)),
        make('div', {}, box.node, remark), remove, box.fault);

    /** @param {Pair} pair */
    function update(pair) {
        box.show(pair.value ?? '');
        box.node.hidden = !pair.value;
        box.node.disabled = remove.disabled = !mayEdit(local) || pair.value === null;
        setText(remark, remarkOn(pair));
        node.classList.toggle('absent', pair.value === null);
        node.classList.toggle('changed', 'before' in pair);
        node.classList.toggle('differs', 'present' in pair);
    }
    return { node, update };
}

/** @param {PairList} first */
function listCard(first) {
    const { relation, direction } = first;
    const id = view.entity;
    const ends = direction === 'from' ? `$this, $e${id}` : `$e${id}, $this`;
    const all = button('List them all', () => runSearch(`${relation}(${ends})`), { className: 'link more' });
    const note = make('span', { className: 'quiet' });
    const items = make('div');
    const summary = make('summary', { title: relation }, make('h3', {}, shortName(relation)), note);
    const showItems = rows(items, (/** @type {Pair} */ pair) => JSON.stringify(pair.entity), (pair) => pairRow(id, first, pair));

    /** @param {PairList} list */
    function update(list) {
        showItems(list.items);
        const shown = list.items.filter((pair) => pair.value !== null).length;
        const cut = shown < list.count ? `only the first ${shown} are shown` : list.partial && 'too large to show whole';
        setText(note, notes(`${headings[direction]} ${count(list.count)}`, list.local && 'local', cut));
        all.hidden = shown >= list.count;
    }
    return { node: make('details', { open: true, className: 'card' }, summary, items, all), update };
}

export const showPairs = rows(find('pairs'), (/** @type {PairList} */ list) => `${view.entity} ${list.direction} ${list.relation}`, listCard);
