// Each entity's actions, as bars in their lanes.
import { find, make, rows, setText } from './dom.js';
import { duration, shortName } from './format.js';
import { linkSlot, slept } from './state.js';
import { view } from './view.js';

/**
 * @import {Reference} from './state.js'
 * @typedef {{kind: string, label: string | null, name: string | null, component: string | null,
 *            field: string | null, state: string, lanes: number, start: number | null,
 *            end: number | null}} Action
 * @typedef {{owner: Reference | null, actions: Action[], partial: boolean, known_until: number | null}} List
 * @typedef {{action: Action, start: number, end: number, level: number}} Bar
 * @typedef {{owner: Reference | null, lanes: number, bars: Bar[], knownUntil: number | null}} Lane
 */

/** A loop that is asleep has not yet told the world how much time has passed. @param {number} time */
export const fromNow = (time) => Math.max(time - slept(), 0);

/** @param {number} seconds */
export const percent = (seconds) => `${(100 * seconds) / Number(view.within)}%`;

/** @param {Action} action */
export function titleOf({ kind, label, name, component, field }) {
    const subject = field ?? name ?? shortName(component ?? '');
    return label ?? (kind === 'call' ? subject : `${kind.replace('_', ' ')} ${subject}`.trim());
}

/** One for each set of lanes in use, with actions that overlap on levels of their own. @param {List} list */
function lanesOf({ owner, actions, known_until: knownUntil }) {
    const within = Number(view.within);
    /** @type {Map<number, Lane>} */
    const found = new Map();
    for (const action of actions) {
        const lane = found.get(action.lanes) ?? { owner, lanes: action.lanes, bars: [], knownUntil };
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
        setText(node, end - start < Number(view.within) / 18 ? '' : titleOf(action));
    }
    return { node, update };
}

const showLanes = rows(find('lanes'), (/** @type {Lane} */ l) => `${l.owner?.id}/${l.lanes}`, ({ lanes }) => {
    const numbers = [...Array(32).keys()].filter((bit) => (lanes >>> bit) & 1).map((bit) => bit + 1);
    const words = numbers.length === 32 ? 'all lanes' : `lane ${numbers.join(', ')}`;
    const owner = linkSlot();
    const track = make('div', { className: 'track' });
    const bars = make('div');
    const unknown = make('span', { className: 'unknown', title: 'There are too many actions to forecast them all' }, 'more, not forecast');
    track.append(unknown, bars);
    const showBars = rows(bars, (/** @type {Bar} */ _, index) => index, barNode);
    const label = make('span', {}, owner.node, make('span', { className: 'quiet' }, words));

    /** @param {Lane} lane */
    function update(lane) {
        owner.show(lane.owner, 'the world');
        track.style.setProperty('--levels', String(Math.max(0, ...lane.bars.map((bar) => bar.level)) + 1));
        showBars(lane.bars);
        unknown.hidden = lane.knownUntil === null;
        unknown.style.left = `min(${percent(fromNow(lane.knownUntil ?? 0))}, 100%)`;
    }
    return { node: make('div', { className: 'lane' }, label, track), update };
});

/** @param {List[]} lists */
export const showLists = (lists) => showLanes(lists.flatMap(lanesOf));
