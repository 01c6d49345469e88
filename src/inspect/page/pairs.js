// The selected entity's pairs, from it and to it.
import { find, make, rows, setText } from './dom.js';
import { count, shortName } from './format.js';
import { link, state } from './state.js';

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

/** @param {Pair} first */
function pairRow({ entity }) {
    const value = make('code');
    const remark = make('span', { className: 'remark' });
    const node = make('div', { className: 'field pair' }, make('span', {}, link(entity)), value, remark);

    /** @param {Pair} pair */
    function update(pair) {
        setText(value, pair.value ?? '');
        setText(remark, remarkOn(pair));
        remark.title = remarkOn(pair);
        node.classList.toggle('absent', pair.value === null);
        node.classList.toggle('changed', 'before' in pair);
        node.classList.toggle('differs', 'present' in pair);
    }
    return { node, update };
}

/** @param {PairList} first */
function listCard({ relation, direction }) {
    const note = make('span', { className: 'quiet' });
    const items = make('div');
    const summary = make('summary', { title: relation }, make('h3', {}, shortName(relation)), note);
    const showItems = rows(items, (/** @type {Pair} */ pair) => JSON.stringify(pair.entity), pairRow);

    /** @param {PairList} list */
    function update(list) {
        showItems(list.items);
        const shown = list.items.filter((pair) => pair.value !== null).length;
        const cut = shown < list.count ? `only the first ${shown} are shown` : list.partial && 'too large to show whole';
        setText(note, [`${headings[direction]} ${count(list.count)}`, list.local && 'local', cut].filter(Boolean).join(' · '));
    }
    return { node: make('details', { open: true }, summary, items), update };
}

export const showPairs = rows(find('pairs'), (/** @type {PairList} */ list) => `${list.direction} ${list.relation}`, listCard);
