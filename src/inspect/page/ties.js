// The entities that are tied to the selected one, and what is coming for it.
import { getIfThere, poll, refreshAll } from './api.js';
import { button, find, make, rows, setText } from './dom.js';
import { count, duration, notes, shortName } from './format.js';
import { fromNow, titleOf } from './lanes.js';
import { link, state, whileRunning } from './state.js';
import { aboutDue, whenDue } from './timeline.js';
import { onNavigate, view } from './view.js';

/**
 * @import {Reference} from './state.js'
 * @import {Action} from './lanes.js'
 * @import {Outlook} from './timeline.js'
 * @typedef {{name: string, count: number, items: Reference[]}} Tie
 */

const mostListed = 10000;
const mostActions = 8;

/** @type {Record<string, string>} */
const headings = { referrers: 'Linked from', children: 'Children', owned: 'Owns', members: 'Team members' };

/** How many entities of each list to ask for. */
export let listed = 32;
onNavigate(() => (listed = 32));

function listMore() {
    listed = Math.min(listed * 8, mostListed);
    refreshAll();
}

/** @param {Tie} first */
function tieCard({ name }) {
    const note = make('span', { className: 'quiet' });
    const links = make('p', { className: 'links' });
    const more = button('Show more', listMore, { className: 'link more' });
    const showLinks = rows(links, (/** @type {Reference} */ entity, index) => `${index} ${JSON.stringify(entity)}`, (entity) => ({ node: link(entity) }));

    /** @param {Tie} tie */
    function update(tie) {
        const cut = tie.items.length < tie.count;
        showLinks(tie.items);
        setText(note, notes(count(tie.count), cut && `only the first ${count(tie.items.length)} are shown`));
        more.hidden = !cut || listed === mostListed;
    }
    const summary = make('summary', {}, make('h3', {}, headings[name] ?? `List of ${shortName(name)}`), note);
    return { node: make('details', { open: true, className: 'card' }, summary, links, more), update };
}

export const showTies = rows(find('ties'), (/** @type {Tie} */ tie) => tie.name, tieCard);

const showComing = rows(find('coming-rows'), (/** @type {string[]} */ _, index) => index, () => {
    const cells = [make('span'), make('p')];
    return { node: make('div', { className: 'field' }, ...cells), update: (texts) => cells.forEach((cell, i) => setText(cell, texts[i])) };
});

/** @param {Action} action */
const aboutAction = ({ state: stage, start, end }) =>
    notes(`action, ${stage}`, start && `starts in ${duration(fromNow(start))}`, end && end !== start && `ends in ${duration(fromNow(end))}`);

poll('timeline', whileRunning(250), async () => {
    if (!state.time || !view.entity) return;
    /** @type {Outlook | null} */
    const outlook = await getIfThere('timeline', { entity: view.entity, within: '3650d' });
    const [dues, list] = [outlook?.soonest ?? [], outlook?.lists[0]];
    const cut = (outlook?.total ?? 0) > dues.length || list?.partial || (list?.actions.length ?? 0) > mostActions;
    const lines = [
        ...dues.map((due) => [shortName(due.name), notes(whenDue(due), aboutDue(due))]),
        ...(list?.actions.slice(0, mostActions) ?? []).map((action) => [titleOf(action), aboutAction(action)]),
    ];
    showComing(lines);
    setText(find('coming-note'), cut ? 'only the first are shown' : '');
    find('coming').hidden = !lines.length;
});
