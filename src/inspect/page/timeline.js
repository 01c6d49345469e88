// What is coming: deadlines and timers by source, action lanes by entity, and the soonest of all.
import { Refusal, get, poll } from './api.js';
import { chart, find, make, rows, setText } from './dom.js';
import { count, duration, shortName } from './format.js';
import { linkSlot, selected, state, whileRunning } from './state.js';

/**
 * @import {Reference} from './state.js'
 * @typedef {{kind: string, name: string, clock: string}} Cause
 * @typedef {Cause & {count: number, paused: number, buckets: number[]}} Source
 * @typedef {Cause & {left: number, period: number | null, paused: boolean,
 *            entity: Reference | null}} Due
 * @typedef {{kind: string, label: string | null, name: string | null, component: string | null,
 *            field: string | null, state: string, lanes: number, start: number | null,
 *            end: number | null}} Action
 * @typedef {{owner: Reference | null, actions: Action[]}} List
 * @typedef {{sources: Source[], soonest: Due[], lists: List[], list_count: number}} Outlook
 * @typedef {{action: Action, start: number, end: number, level: number}} Bar
 * @typedef {{owner: Reference | null, lanes: number, bars: Bar[]}} Lane
 */

const horizon = find('horizon', HTMLSelectElement);
const onlySelected = find('only-selected', HTMLInputElement);
const ticks = 5;

/** A loop that is asleep has not yet told the world how much time has passed. @param {number} time */
const fromNow = (time) => Math.max(time - (state.time?.slept ?? 0), 0);

/** @param {number} seconds */
const percent = (seconds) => `${(100 * seconds) / Number(horizon.value)}%`;

/** @param {Cause} cause */
const kindOf = ({ kind, clock }) => (clock === 'main' ? kind : `${kind}, ${clock} clock`);

const showAxis = rows(find('axis'), (/** @type {string} */ text) => text, (text) => ({ node: make('span', {}, text) }));

const showSources = rows(find('sources'), (/** @type {Source} */ s) => `${kindOf(s)}/${s.name}`, (first) => {
    const about = make('span', { className: 'quiet' });
    const { node: bars, draw } = chart('bars', first.buckets.length);
    const label = make('span', { title: `${first.name}: ${kindOf(first)}` }, shortName(first.name), about);
    const node = make('div', { className: `lane ${first.kind}` }, label, make('div', { className: 'track' }, bars));

    /** @param {Source} source */
    function update(source) {
        const most = Math.max(...source.buckets);
        setText(about, count(source.count) + (source.paused ? `, ${count(source.paused)} paused` : ''));
        draw(source.buckets.map((n) => (n ? 0.25 + (0.75 * n) / most : 0)));
        bars.style.marginLeft = percent(-(state.time?.slept ?? 0));
    }
    return { node, update };
});

/** @param {Action} action */
function titleOf({ kind, label, name, component, field }) {
    const subject = field ?? name ?? shortName(component ?? '');
    return label ?? (kind === 'call' ? subject : `${kind.replace('_', ' ')} ${subject}`.trim());
}

/** One for each set of lanes in use, with actions that overlap on levels of their own. @param {List} list */
function lanesOf({ owner, actions }) {
    const within = Number(horizon.value);
    /** @type {Map<number, Lane>} */
    const found = new Map();
    for (const action of actions) {
        const lane = found.get(action.lanes) ?? { owner, lanes: action.lanes, bars: [] };
        found.set(action.lanes, lane);
        if (action.start === null || fromNow(action.start) >= within) continue;
        const start = fromNow(action.start);
        const end = Math.min(fromNow(action.end ?? Infinity), within);
        const bar = { action, start, end, level: 0 };
        while (lane.bars.some((b) => b.level === bar.level && b.start < end - 1e-6 && start < b.end - 1e-6)) bar.level++;
        lane.bars.push(bar);
    }
    return [...found.values()].sort((a, b) => a.lanes - b.lanes);
}

function barNode() {
    const node = make('span');
    /** @param {Bar} bar */
    function update({ action, start, end, level }) {
        const instant = action.start === action.end;
        const kind = instant ? 'instant' : action.kind.startsWith('wait') ? 'wait' : 'work';
        const length = action.end === null ? 'until something ends it' : `for ${duration(action.end - (action.start ?? 0))}`;
        node.className = `action ${kind} ${action.state}${action.end === null ? ' open' : ''}`;
        node.title = `${titleOf(action)}: ${action.state}${start ? `, in ${duration(start)}` : ''}${instant ? '' : `, ${length}`}`;
        node.style.left = percent(start);
        node.style.width = instant ? '' : percent(end - start);
        node.style.setProperty('--level', String(level));
        setText(node, end - start < Number(horizon.value) / 18 ? '' : titleOf(action));
    }
    return { node, update };
}

const showLanes = rows(find('lanes'), (/** @type {Lane} */ l) => `${l.owner?.id}/${l.lanes}`, ({ lanes }) => {
    const numbers = [...Array(32).keys()].filter((bit) => (lanes >>> bit) & 1).map((bit) => bit + 1);
    const words = numbers.length === 32 ? 'all lanes' : `lane ${numbers.join(', ')}`;
    const owner = linkSlot();
    const track = make('div', { className: 'track' });
    const showBars = rows(track, (/** @type {Bar} */ _, index) => index, barNode);
    const label = make('span', {}, owner.node, make('span', { className: 'quiet' }, words));

    /** @param {Lane} lane */
    function update(lane) {
        owner.show(lane.owner, 'the world');
        track.style.setProperty('--levels', String(Math.max(0, ...lane.bars.map((bar) => bar.level)) + 1));
        showBars(lane.bars);
    }
    return { node: make('div', { className: 'lane' }, label, track), update };
});

const showSoonest = rows(find('soonest'), (/** @type {Due} */ _, index) => index, () => {
    const left = make('td', { className: 'number time' });
    const name = make('td');
    const entity = linkSlot();
    const about = make('td', { className: 'quiet wide' });

    /** @param {Due} due */
    function update(due) {
        setText(left, duration(due.paused ? due.left : fromNow(due.left)));
        setText(name, shortName(due.name));
        entity.show(due.entity);
        const notes = [kindOf(due), due.period && `every ${duration(due.period)}`, due.paused && 'paused'];
        setText(about, notes.filter(Boolean).join(' · '));
    }
    return { node: make('tr', {}, left, name, make('td', {}, entity.node), about), update };
});

/** @param {Outlook} outlook */
function show({ sources, soonest, lists, list_count: listCount }) {
    const within = Number(horizon.value);
    const odd = state.time?.clocks.filter((clock) => clock.paused || clock.scale !== 1) ?? [];
    setText(find('clocks'), odd.map((c) => `${c.name} clock ${c.paused ? 'paused' : `at ${c.scale}×`}`).join(' · '));
    showAxis([...Array(ticks).keys()].map((tick) => (tick ? duration((within * tick) / ticks) : 'now')));
    showSources(sources);
    showLanes(lists.flatMap(lanesOf));
    showSoonest(soonest.slice(0, 12));
    find('soonest-table').hidden = !soonest.length;
    const more = listCount - lists.length;
    setText(find('timeline-note'),
        more ? `${count(more)} more entities have actions. Select one, and tick the box above.`
        : sources.length || lists.length ? '' : 'Nothing is due in this time.');
}

const refresh = poll('timeline', whileRunning(80), async () => {
    if (!state.time || find('timeline').hidden) return;
    const within = Number(horizon.value);
    try {
        show(await get('timeline', { within, entity: onlySelected.checked ? selected() : '' }));
    } catch (error) {
        if (!(error instanceof Refusal) || error.status !== 404) throw error;
        show({ sources: [], soonest: [], lists: [], list_count: 0 }); // the entity has died
    }
});

horizon.onchange = onlySelected.onchange = refresh;
