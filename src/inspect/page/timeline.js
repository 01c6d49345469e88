// What is coming: deadlines, timers and sleeping systems by source, and the soonest of all.
import { getIfThere, poll } from './api.js';
import { chart, find, make, rows, setText } from './dom.js';
import { count, countOf, duration, notes, shortName } from './format.js';
import { fromNow, percent, showLists } from './lanes.js';
import { linkSlot, slept, state, whileRunning } from './state.js';
import { onNavigate, setView, view } from './view.js';

/**
 * @import {Reference} from './state.js'
 * @import {List} from './lanes.js'
 * @typedef {{kind: string, name: string, clock: string, off?: boolean}} Cause
 * @typedef {Cause & {count: number, paused: number, buckets: number[]}} Source
 * @typedef {Cause & {left: number, in: number | null, period: number | null, paused: boolean,
 *            entity: Reference | null}} Due
 * @typedef {{sources: Source[], soonest: Due[], total: number, without_source: number, lists: List[],
 *            list_count: number}} Outlook
 */

const horizon = find('horizon', HTMLSelectElement);
const onlySelected = find('only-selected', HTMLInputElement);
const ticks = 5;

/** @param {Cause} cause */
const kindOf = ({ kind, clock }) => (clock === 'main' ? kind : `${kind}, ${clock} clock`);

/** @param {Due} due */
export const whenDue = (due) => (due.in === null ? 'held' : duration(fromNow(due.in)));

/** @param {Due} due */
export function aboutDue(due) {
    const cause = due.off ? 'switched off' : due.paused ? 'paused' : 'its clock is paused';
    return notes(kindOf(due), due.period && `every ${duration(due.period)}`,
        due.in === null && `${cause}, with ${duration(due.left)} left`);
}

const showAxis = rows(find('axis'), (/** @type {string} */ text) => text, (text) => ({ node: make('span', {}, text) }));

const showSources = rows(find('sources'), (/** @type {Source} */ s) => `${kindOf(s)}/${s.name}`, (first) => {
    const about = make('span', { className: 'quiet' });
    const { node: bars, draw } = chart('bars', first.buckets.length);
    const label = make('span', { title: `${first.name}: ${kindOf(first)}` }, shortName(first.name), about);
    const node = make('div', { className: `lane ${first.kind}` }, label, make('div', { className: 'track' }, bars));

    /** @param {Source} source */
    function update(source) {
        const most = Math.max(...source.buckets);
        setText(about, count(source.count) + (source.paused ? `, ${count(source.paused)} held` : ''));
        draw(source.buckets.map((n) => (n ? 0.25 + (0.75 * n) / most : 0)));
        bars.style.marginLeft = percent(-slept());
    }
    return { node, update };
});

const showSoonest = rows(find('soonest'), (/** @type {Due} */ _, index) => index, () => {
    const left = make('td', { className: 'number time' });
    const name = make('td');
    const entity = linkSlot();
    const about = make('td', { className: 'quiet wraps' });

    /** @param {Due} due */
    function update(due) {
        setText(left, whenDue(due));
        setText(name, shortName(due.name));
        entity.show(due.entity);
        setText(about, aboutDue(due));
    }
    return { node: make('tr', {}, left, name, make('td', {}, entity.node), about), update };
});

/** @param {Outlook} outlook */
function show({ sources, soonest, total, without_source: unlisted, lists, list_count: listCount }) {
    const within = Number(view.within);
    const odd = state.time?.clocks.filter((clock) => clock.paused || clock.scale !== 1) ?? [];
    setText(find('clocks'), odd.map((c) => `${c.name} clock ${c.paused ? 'paused' : `at ${c.scale}×`}`).join(' · '));
    showAxis([...Array(ticks).keys()].map((tick) => (tick ? duration((within * tick) / ticks) : 'now')));
    showSources(sources);
    showLists(lists);
    showSoonest(soonest);
    find('soonest-table').hidden = !soonest.length;
    setText(find('soonest-note'), total > soonest.length ? `The first ${soonest.length} of ${count(total)}.` : '');
    const more = listCount - lists.length;
    setText(find('timeline-note'), notes(
        more && `${count(more)} more entities have actions. Select one, and tick the box above.`,
        unlisted && `There is no room for the rows of ${countOf(unlisted, 'more deadline or timer', 'more deadlines and timers')}.`,
        state.time?.read_only ? 'In another program’s save, what needs that program’s code is missing here. State has its bytes.'
            : !sources.length && !lists.length && 'Nothing is due in this time.'));
}

const refresh = poll('timeline', whileRunning(80), async () => {
    if (!state.time || find('timeline').hidden) return;
    const outlook = await getIfThere('timeline', { within: view.within, entity: view.only ? view.entity : '' });
    show(outlook ?? { sources: [], soonest: [], total: 0, without_source: 0, lists: [], list_count: 0 });
});

horizon.onchange = onlySelected.onchange = () => {
    setView({ within: horizon.value, only: onlySelected.checked ? '1' : '' });
    refresh();
};

onNavigate(() => {
    horizon.value = view.within;
    onlySelected.checked = Boolean(view.only);
});
